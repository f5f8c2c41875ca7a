"""tonefall devices."""
import json

import pytest

from desk import frozen
from program import run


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


def test_a_bare_machine_is_no_error_and_makes_no_chatter(stopped_sound, tmp_path, monkeypatch):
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
