"""Choosing and checking devices, the kernel cache, and faulty GPUs. The runtime is always real."""
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from desk import wait_for
from program import BUILD, preloaded, refusal, run, sine, unsanitized, write_wav


def faulty(fault):
    return preloaded("faulty_gpu", fault)


def errors_db(report):
    return [float(number) for number in re.findall(r"error +(\S+) dB", report)]


def test_selftest_prints_every_check_of_every_device():
    report = run("selftest").stdout
    assert re.findall(r"^(cpu|opencl):", report, re.MULTILINE)[:2] == ["cpu", "opencl"]
    assert len(errors_db(report)) >= 10 and max(errors_db(report)) <= -80


def test_without_a_runtime_only_asking_for_opencl_fails(tmp_path):
    bare = {"OCL_ICD_VENDORS": str(tmp_path)}
    write_wav("a.wav", sine(440, 0.2))
    run("export", "a.wav", "-o", "a.npy", env=bare)
    assert "opencl" not in run("selftest", env=bare).stdout
    assert "no OpenCL device" in refusal("selftest", "--backend", "opencl", env=bare)


def test_an_unknown_device_is_named():
    assert "'abacus'" in refusal("selftest", "--device", "abacus")
    assert "'99'" in refusal("selftest", "--device", 99)


def test_bench_has_one_row_per_setting_and_device():
    write_wav("a.wav", sine(440, 1, 22050), 22050)  # Too low a rate for fine: timed as 44100 Hz.
    rows = json.loads(run("bench", "a.wav", "--json").stdout)
    keys = [(row["setting"], row["backend"], row["device"]) for row in rows]
    assert len(set(keys)) == len(keys)
    assert {(setting, backend) for setting, backend, _ in keys} >= {
        (setting, backend) for setting in ("mir", "fine") for backend in ("cpu", "opencl")}
    for row in rows:
        assert row["times_real_time"] == pytest.approx(0.5 / row["seconds"], rel=1e-4)
        assert sum(row.get("kernel_seconds", {}).values()) <= row["seconds"] * 1.001


@unsanitized
def test_the_kernel_cache_is_private_and_mends_itself(tmp_path):
    env = {"XDG_CACHE_HOME": str(tmp_path / "cache"),
           "POCL_CACHE_DIR": os.environ.get("XDG_CACHE_HOME", str(tmp_path)) + "/pocl/kcache"}
    run("selftest", "--device", 0, env=env)
    [binary] = (tmp_path / "cache" / "tonefall").iterdir()
    assert (binary.stat().st_mode | binary.parent.stat().st_mode) & 0o077 == 0
    sound, inode = binary.read_bytes(), binary.stat().st_ino
    run("selftest", "--device", 0, env=env)
    assert binary.stat().st_ino == inode
    for damaged in sound[:len(sound) // 2], sound[:100] + b"\xff" * 64 + sound[164:], b"":
        binary.write_bytes(damaged)
        assert max(errors_db(run("selftest", "--device", 0, env=env).stdout)) <= -80
        assert binary.read_bytes() != damaged


@unsanitized
@pytest.mark.parametrize("limits", [
    [],
    ["--max-wgsize", "16"],
    ["--local-mem-size", "4096", "--global-mem-size", "1000000"],
], ids=["tiled", "small work-groups", "little memory"])
def test_kernels_are_clean_under_oclgrind(limits, tmp_path):
    result = subprocess.run(
        ["oclgrind", "--data-races", "--check-api", *limits, "--log", "found",
         BUILD / "tests" / "test_small_work"], capture_output=True, text=True,
        env={**os.environ, "XDG_CACHE_HOME": str(tmp_path)})
    assert result.returncode == 0, result.stderr
    assert Path("found").read_text() == ""


@unsanitized
def test_a_failed_build_shows_device_options_and_log(tmp_path):
    env = {**faulty("build"), "XDG_CACHE_HOME": str(tmp_path)}
    said = run("selftest", "--device", 0, status=1, env=env).stderr
    assert re.search(r"OpenCL on .+CL_BUILD_PROGRAM_FAILURE.+-cl-std=CL1\.2", said)
    assert re.search(r"broken\.cl:7.+colour", said)


@unsanitized
def test_a_named_device_that_fails_is_an_error():
    write_wav("a.wav", sine(440, 0.2))
    Path("broken").touch()
    line = refusal("export", "a.wav", "-o", "a.npy", "--backend", "opencl", env=faulty("late"))
    assert "clEnqueueReadBuffer failed with CL_OUT_OF_RESOURCES" in line
    assert not Path("a.npy").exists()


@unsanitized
def test_auto_passes_over_a_gpu_that_computes_wrong_values(screen):
    assert "WRONG" in run("selftest", status=1, env=faulty("wrong")).stdout
    window = screen.open("--demo", "--size", "320x200", "--stats", "s.json",
                         env={**os.environ, **faulty("wrong")})
    window.wait_for_message("computes wrong values")
    window.quit()
    assert json.loads(Path("s.json").read_text())["backend"] == "cpu"


@unsanitized
def test_auto_carries_on_when_its_gpu_fails(screen):
    window = screen.open("--demo", "--bare", "--size", "320x200", "--stats", "s.json", "--verbose",
                         env={**os.environ, **faulty("late")})
    window.wait_for_message("computing on")
    Path("broken").touch()
    window.wait_for_message("carrying on with the CPU back end")
    before = window.pixels()
    wait_for(lambda: not np.array_equal(window.pixels(), before), "the picture to move on")
    window.quit()
    assert json.loads(Path("s.json").read_text())["backend"] == "cpu"
