"""Devices and engines, kept between calls."""
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Optional, Union

from ._library import BACKEND_AUTO, BACKEND_CPU, BACKEND_OPENCL, DeviceOptions, Params, call

Device = Union[str, int, None]

_MOST_IDLE_ENGINES = 8


class Settings(NamedTuple):
    """The fields of cqt_params, in order."""
    sample_rate: float
    fmin_hz: float
    fmax_hz: float
    bins: int
    bins_per_octave: int
    hop_samples: int
    gamma_hz: float
    filter_scale: float


class Engine:
    """A plan made ready on a device, for one thread at a time."""

    def __init__(self, settings: Settings, device_name: Optional[str]) -> None:
        self.key = settings, device_name
        self.plan: int = call("plan_create", Params(*settings))
        try:
            self.device = _state.open_device(device_name)
            self.handle: int = call("engine_create", self.device, self.plan)
        except BaseException:
            call("plan_destroy", self.plan)
            raise
        self.bins: int = call("plan_params", self.plan).contents.bins
        # Not at exit, when a driver may be gone or an interrupted call still running.
        weakref.finalize(self, _destroy, self.handle, self.plan, os.getpid()).atexit = False


def _destroy(engine: int, plan: int, owner: int) -> None:
    if os.getpid() == owner:
        call("engine_destroy", engine)
        call("plan_destroy", plan)


class _State:
    def __init__(self, forked: bool = False, inherited_opencl: bool = False) -> None:
        self.forked, self.inherited_opencl = forked, inherited_opencl
        self.started_opencl = inherited_opencl
        self.lock = threading.Lock()
        self.devices: dict[Optional[str], int] = {}
        self.idle: list[Engine] = []

    def device_options(self, name: Optional[str]) -> DeviceOptions:
        # A driver's threads do not survive a fork, and CUDA's state in it does not either.
        if name == "cpu" or (name is None and self.forked):
            return DeviceOptions(BACKEND_CPU)
        if self.inherited_opencl:
            raise RuntimeError("OpenCL cannot be used in a process that was forked after it "
                               "started; use device='cpu', or start processes with 'spawn'")
        if name is None:
            # Work with an end loads OpenCL only on a machine that may have a GPU.
            return DeviceOptions(BACKEND_AUTO, expected_flop=sys.float_info.max)
        self.started_opencl = True
        return DeviceOptions(BACKEND_OPENCL, None if name == "opencl" else name.encode())

    def open_device(self, name: Optional[str]) -> int:
        with self.lock:
            if name not in self.devices:
                self.devices[name] = call("device_open", self.device_options(name))
                self.started_opencl |= call("device_backend", self.devices[name]) != BACKEND_CPU
            return self.devices[name]


def _forget_parent() -> None:
    global _state
    _state = _State(forked=True, inherited_opencl=_state.started_opencl)


_state = _State()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_parent)


@contextmanager
def borrowed(settings: Settings, device: Device) -> Iterator[Engine]:
    """An engine that no other thread has, which is kept for a later call."""
    if not isinstance(device, (str, int, type(None))):
        raise TypeError(f"device must be a name, an index or None, not {device!r}")
    name = None if device in (None, "auto") else str(device)
    state = _state
    with state.lock:
        engine = next((idle for idle in state.idle if idle.key == (settings, name)), None)
        if engine:
            state.idle.remove(engine)
    engine = engine or Engine(settings, name)
    try:
        yield engine
    finally:
        with state.lock:
            state.idle.insert(0, engine)
            del state.idle[_MOST_IDLE_ENGINES:]
