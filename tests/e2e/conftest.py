import re
from pathlib import Path

import pytest

from desk import screen, sound, stopped_sound  # noqa: F401 (fixtures)


@pytest.fixture(autouse=True)
def private_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Runs each test in its own folder, away from the user's settings and display."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture(autouse=True)
def no_sanitizer_reports(tmp_path_factory, monkeypatch):
    """Fails a test whose program drew a report, even if the test killed it or ignored its end."""
    folder = tmp_path_factory.mktemp("sanitizers")
    for variable in "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS":
        monkeypatch.setenv(variable, f"log_path={folder}/report", prepend=":")
    yield
    for report in map(Path.read_text, folder.iterdir()):
        if re.search("ERROR|FATAL|SUMMARY|runtime error", report):
            pytest.fail(report, pytrace=False)
