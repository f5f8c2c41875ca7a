"""The installed library, as another program uses it."""
import platform
import re
import shlex

import pytest

from program import BUILD, ROOT, TONEFALL, output_of, unsanitized

pytestmark = unsanitized

EXAMPLES = ROOT / "docs" / "examples"
EXPECTED = "440.0 Hz at 0.500\n" * 2


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BUILD, "--prefix", prefix)
    return prefix, next(prefix.rglob("libtonefall.so"))


def test_the_example_builds_with_pkg_config(library, monkeypatch):
    folder = library[1].parent
    monkeypatch.setenv("PKG_CONFIG_PATH", str(folder / "pkgconfig"))
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "tonefall"))
    output_of("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", EXAMPLES / "loudest.c", *flags,
              "-lm", f"-Wl,-rpath,{folder}", "-o", "loudest")
    assert output_of("./loudest") == EXPECTED


def test_the_example_builds_with_cmake(library):
    output_of("cmake", "-G", "Ninja", "-S", EXAMPLES, "-B", ".",
              f"-DCMAKE_PREFIX_PATH={library[0]}")
    output_of("cmake", "--build", ".")
    assert output_of("./loudest") == EXPECTED


def test_it_needs_only_libc_and_exports_exactly_its_headers(library):
    prefix, shared = library
    needed = re.findall(r"NEEDED +lib(\w+)", output_of("objdump", "-p", shared))
    assert set(needed) <= {"m", "c", "gcc_s"}
    exported = set(re.findall(r" T (\w+)", output_of("nm", "-D", shared)))
    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    inline = set(re.findall(r"static inline \w+ (\w+)", headers))
    assert exported == set(re.findall(r"\b(cqt_\w+)\(", headers)) - inline


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 build")
def test_it_runs_on_a_processor_without_avx2():
    report = output_of("qemu-x86_64", "-cpu", "Nehalem", TONEFALL, "selftest", "--backend", "cpu")
    assert "128-bit" in report and "WRONG" not in report
