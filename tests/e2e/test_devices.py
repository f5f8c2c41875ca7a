"""tonefall devices."""
import json
import os

import pytest

from desk import frozen
from program import preloaded, refusal, run, sine, unsanitized, write_wav


def test_lists_audio_devices_and_monitors(sound):
    sound.add_sink("phone", 16000, 1)
    result = run("devices", "--json")
    audio = json.loads(result.stdout)["audio"]
    assert [d["host_api"] for d in audio["inputs"] if d["default"]] == ["ALSA"]
    monitor, = (d for d in audio["inputs"] if d.get("id") == "phone.monitor")
    assert (monitor["monitor"], monitor["sample_rate"], monitor["channels"]) == (True, 16000, 1)
    assert {"speaker", "phone"} <= {d["name"] for d in audio["outputs"]}
    assert result.stderr == ""
    assert f"{monitor['index']}  Monitor of phone\n" in run("devices").stdout


def test_lists_opencl_platforms_and_devices(stopped_sound):
    platform = json.loads(run("devices", "--json").stdout)["opencl"]["platforms"][0]
    device = platform["devices"][0]
    text = run("devices").stdout
    for fact in (platform["name"], platform["vendor"], platform["version"], platform["profile"],
                 device["name"], device["type"], *device["extensions"],
                 f"{device['compute_units']} compute units", f"{device['max_work_group_size']}\n"):
        assert fact in text
    assert device["memory_bytes"] > device["local_memory_bytes"] > 0


def test_a_bare_machine_is_no_error_and_prints_nothing(stopped_sound, tmp_path, monkeypatch):
    bare = {"OCL_ICD_VENDORS": str(tmp_path)}
    result = run("devices", "--json", env=bare)
    assert json.loads(result.stdout) == {"audio": {"inputs": [], "outputs": []},
                                         "opencl": {"platforms": []}}
    assert result.stderr == ""
    assert "ALSA lib" in run("devices", "--verbose", env=bare).stderr
    monkeypatch.delenv("PULSE_SERVER")
    homeless = {"HOME": "/proc/none", "PULSE_RUNTIME_PATH": "/proc/none"}
    assert run("devices", env={**bare, **homeless}).stderr == ""
    assert "secure directory" in run("devices", "--verbose", env={**bare, **homeless}).stderr


@pytest.mark.parametrize("text, status", [(None, 0), ("", 0), ("pcm.void { type null }", 0),
                                          ("pcm.default {", 1), ("pcm 3", 1)])
def test_it_survives_any_alsa_configuration(stopped_sound, tmp_path, text, status):
    if text is not None:
        (tmp_path / "alsa.conf").write_text(text)
    result = run("devices", status=status, env={"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")})
    assert "OpenCL platform" in result.stdout
    assert result.stderr.count("\n") == result.stderr.count("ALSA's configuration") == status


def test_a_frozen_server_does_not_hold_it_up(sound):
    with frozen(sound.process):
        result = run("devices", status=1, timeout=25)
    assert "OpenCL platform" in result.stdout
    assert result.stderr.count("\n") == 1 and "not answering" in result.stderr


@unsanitized
def test_a_device_below_opencl_c_1_2_is_passed_over_with_the_reason(screen):
    old, reason = preloaded("faulty_gpu", "old"), "has OpenCL C 1.1, and 1.2 is needed"
    assert reason in run("devices", env=old).stdout
    platform = json.loads(run("devices", "--json", env=old).stdout)["opencl"]["platforms"][0]
    assert reason in platform["devices"][0]["unusable"]
    assert f"{reason}; skipping it" in run("selftest", env=old).stderr
    assert reason in refusal("selftest", "--backend", "opencl", env=old)
    write_wav("a.wav", sine(440, 0.2))
    assert reason in refusal("export", "a.wav", "-o", "a.npy", "--backend", "opencl", env=old)
    window = screen.open("--demo", "--size", "320x200", env={**os.environ, **old})
    window.wait_for_message(f"{reason}; using the CPU back end")
    window.quit()
