"""Drops files on a window as a file manager does, by the XDND protocol: drop_files.py WINDOW FILE..."""

import ctypes
import struct
import sys
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p
from pathlib import Path

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
EVENT_SIZE = 24 * ctypes.sizeof(c_long)
# The fields of an event that come before its own: its type, its serial number, who sent it, and its display.
HEAD = "iLiP"

xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = c_void_p
for function in (xlib.XInternAtom, xlib.XDefaultRootWindow, xlib.XCreateSimpleWindow):
    function.restype = c_ulong
display = c_void_p(xlib.XOpenDisplay(None))
target = int(sys.argv[1])
source = xlib.XCreateSimpleWindow(
    display, c_ulong(xlib.XDefaultRootWindow(display)), 0, 0, 1, 1, 0, c_ulong(), c_ulong()
)


def atom(name: str) -> int:
    return int(xlib.XInternAtom(display, name.encode(), 0))


def send(kind: int, layout: str, *fields: int) -> None:
    event = struct.pack(HEAD + layout, kind, 0, 0, 0, *fields).ljust(EVENT_SIZE, b"\0")
    xlib.XSendEvent(display, c_ulong(target), 0, c_long(), c_char_p(event))


def tell(message: str, *data: int) -> None:
    send(CLIENT_MESSAGE, "LLi5l", target, atom(message), 32, source, *data)


xlib.XSetSelectionOwner(display, c_ulong(atom("XdndSelection")), c_ulong(source), c_ulong())
tell("XdndEnter", 5 << 24, atom("text/uri-list"), 0, 0)
tell("XdndPosition", 0, 100 << 16 | 100, 0, atom("XdndActionCopy"))
tell("XdndDrop", 0, 0, 0, 0)
names = "".join(Path(name).absolute().as_uri() + "\r\n" for name in sys.argv[2:]).encode()
received = ctypes.create_string_buffer(EVENT_SIZE)
while True:
    xlib.XNextEvent(display, received)
    kind, *_, first, requestor, selection, form, place, time = struct.unpack_from(HEAD + "6L", received.raw)
    if kind == SELECTION_REQUEST:
        xlib.XChangeProperty(display, c_ulong(requestor), c_ulong(place), c_ulong(form), 8, 0, names, c_int(len(names)))
        send(SELECTION_NOTIFY, "5L", requestor, selection, form, place, time)
    elif kind == CLIENT_MESSAGE and requestor == atom("XdndFinished"):
        break
