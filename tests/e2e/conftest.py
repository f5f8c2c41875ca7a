import pytest

from desk import screen, sound, stopped_sound  # noqa: F401 (fixtures)


@pytest.fixture(autouse=True)
def private_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Runs each test in its own folder, away from the user's settings and display."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture(autouse=True)
def no_sanitizer_reports(tmp_path_factory, monkeypatch):
    """Fails a test whose program drew a report, even if the test killed it or ignored its end."""
    folder = tmp_path_factory.mktemp("sanitizers")
    for variable in "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS":
        monkeypatch.setenv(variable, f"log_path={folder}/report", prepend=":")
    yield
    reports = [path.read_text() for path in folder.iterdir()]
    assert not any("SUMMARY" in text or "runtime error" in text for text in reports), reports[0]
