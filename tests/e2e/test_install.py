"""What `cmake --install` and the Debian package put on a system."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import BUILD, ROOT, output_of, run, sine, unsanitized, write_wav

pytestmark = unsanitized


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation, moved from where it was made."""
    folder = tmp_path_factory.mktemp("install")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_the_installed_program_runs_from_anywhere(prefix):
    program = prefix / "bin" / "tonefall"
    write_wav("a.wav", sine(440, 1))
    output_of(program, "render", "a.wav", "-o", "a.png", "--backend", "opencl", "--bare",
              "--size", "64x25", "--fmin", "A3", "--bins", 25, "--bins-per-octave", 12,
              "--colormap", "gray")
    assert np.asarray(Image.open("a.png").convert("L"))[:, 32].argmax() == 12
    assert f"{ROOT}/".encode() not in program.read_bytes()


def test_the_man_page_is_clean_and_has_every_option(prefix):
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou",
                           prefix / "share/man/man1/tonefall.1"], capture_output=True, text=True)
    assert page.stderr == ""
    assert all(flag in page.stdout for flag in re.findall(r"--\w[\w-]+", run("--help").stdout))


@pytest.mark.parametrize("words, offered", [
    ("ren", ["render"]),
    ("render --com", ["--compare"]),
    ("export --co", ["--complex", "--config"]),
    ("--colormap v", ["viridis"]),
    ("--layout =", ["across", "down"]),
    ("render --hop ''", []),
])
def test_bash_completes(prefix, words, offered):
    script = f"""source "$0"; COMP_WORDS=(tonefall {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                 _tonefall; echo "${{COMPREPLY[@]}}" """
    completion = prefix / "share/bash-completion/completions/tonefall"
    assert output_of("bash", "-c", script, completion).split() == offered


def test_zsh_completes(prefix):
    Path(".zshrc").write_text(f"fpath=('{prefix}/share/zsh/site-functions' $fpath)\n"
                              "autoload compinit; compinit -uD\n"
                              "tonefall() { print -r -- $@ >>typed }\n")
    script = r"""zmodload zsh/zpty; zpty shell zsh -di
                 zpty -w shell $'tonefall ren\t--colorm\tvir\t--no-sh\t'
                 zpty -w shell exit; zpty -r shell"""
    output_of("zsh", "-fc", script, env={**os.environ, "ZDOTDIR": os.getcwd()}, timeout=60)
    assert Path("typed").read_text() == "render --colormap=viridis --no-sharpen\n"


def test_the_desktop_entry_is_valid_and_has_its_icon(prefix):
    entry = prefix / "share/applications/tonefall.desktop"
    assert output_of("desktop-file-validate", entry) == ""
    icon = re.search("^Icon=(.*)", entry.read_text(), re.MULTILINE)[1]
    assert (prefix / f"share/icons/hicolor/scalable/apps/{icon}.svg").is_file()


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not a Debian system")
def test_the_package_has_its_files_and_dependencies():
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", os.getcwd())
    package, = Path().glob("tonefall_*.deb")
    contents = output_of("dpkg-deb", "--contents", package)
    for name in ["bin/tonefall", "libtonefall.so", "include/tonefall.h", "man1/tonefall.1.gz",
                 "vendor-completions/_tonefall", "doc/tonefall/copyright",
                 "python3/dist-packages/tonefall/_libtonefall.so"]:
        assert name in contents
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    for name in ["libavformat", "libglfw3", "libportaudio2", "fonts-", "libasound2-plugins"]:
        assert name in depends
    assert "-dev" not in depends
    if shutil.which("lintian"):
        output_of("lintian", "--fail-on", "error", package)
