"""Drops a file on an X window as a file manager does, which xdotool cannot."""
import ctypes
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p

from desk import wait_for

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
XDND_VERSION = 5

# An XEvent is 24 longs, and on 64-bit systems each field used here has one to itself.
Event = c_long * 24


def xlib():
    library = ctypes.CDLL("libX11.so.6")
    library.XOpenDisplay.restype = c_void_p
    for name in "XInternAtom", "XDefaultRootWindow", "XCreateSimpleWindow":
        getattr(library, name).restype = c_ulong
    library.XChangeProperty.argtypes = [c_void_p, *[c_ulong] * 3, c_int, c_int, c_char_p, c_int]
    return library


def drop(window_id, path):
    x = xlib()
    display = c_void_p(x.XOpenDisplay(None))
    target = int(window_id)

    def atom(name):
        return x.XInternAtom(display, name.encode(), False)

    def send(kind, *fields):
        x.XSendEvent(display, c_ulong(target), False, c_long(0), Event(kind, 0, 0, 0, *fields))
        x.XSync(display, False)

    root = c_ulong(x.XDefaultRootWindow(display))
    source = x.XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, c_ulong(0), c_ulong(0))
    uris = atom("text/uri-list")
    x.XSetSelectionOwner(display, c_ulong(atom("XdndSelection")), c_ulong(source), c_ulong(0))
    send(CLIENT_MESSAGE, target, atom("XdndEnter"), 32, source, XDND_VERSION << 24, uris)
    send(CLIENT_MESSAGE, target, atom("XdndDrop"), 32, source)

    request = Event()
    wait_for(lambda: x.XCheckTypedEvent(display, SELECTION_REQUEST, request), "a request for data")
    requestor, selection, kind, place, time = request[5:10]
    text = path.resolve().as_uri().encode() + b"\r\n"
    x.XChangeProperty(display, requestor, place, kind, 8, 0, text, len(text))
    send(SELECTION_NOTIFY, requestor, selection, kind, place, time)
    wait_for(lambda: x.XCheckTypedEvent(display, CLIENT_MESSAGE, Event()), "XdndFinished")
    x.XCloseDisplay(display)
