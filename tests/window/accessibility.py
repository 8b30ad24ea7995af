"""Read a GTK 4 application's widgets over the accessibility bus.

The bus is used directly, with all the calls for one level of the tree in flight together: one
call at a time, as libatspi makes them, takes many seconds on a busy machine.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from gi.repository import Gio, GLib

ATSPI = "org.a11y.atspi."
ROOT = "/org/a11y/atspi/accessible/root"
WINDOW_COORDINATES = 1  # asking for screen coordinates makes GTK warn
STATES = {"checked": 4, "expanded": 10, "focused": 12, "pressed": 20, "selected": 23,
          "sensitive": 24}
LEAVES = {"image", "label", "scroll bar", "separator", "slider"}

CONTAINERS = {"group", "widget"}
NO_NAME = re.compile(r"((Gtk|Adw|Us)[A-Z]\w+)?")  # GTK may use the type's name instead

Call = tuple[str, str, str, Any]  # object path, interface, method, arguments


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[int, int]:
        return self.left + self.width // 2, self.top + self.height // 2

    def clip(self, other: Box) -> Box:
        return Box(max(self.left, other.left), max(self.top, other.top),
                   min(self.right, other.right), min(self.bottom, other.bottom))


@dataclass
class Widget:
    """A widget as it was when the tree was read."""

    path: str
    parent: Widget | None = field(repr=False)
    name: str = ""
    role: str = ""
    extents: Box = Box(0, 0, 0, 0)
    box: Box = Box(0, 0, 0, 0)  # the part that is in view
    surface: Box | None = None  # the window or popover that holds it
    children: list[Widget] = field(default_factory=list, repr=False)

    @property
    def window(self) -> Widget:
        return self.parent.window if self.parent and self.parent.parent else self

    def descendants(self) -> Iterator[Widget]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def dump(self, depth: int = 0) -> str:
        line = f"{'  ' * depth}{self.role} {self.name!r} {tuple(self.box)}\n"
        return line + "".join(child.dump(depth + 1) for child in self.children)


@cache
def _arguments(signature: str, *values: object) -> Any:
    """Building a variant in Python takes longer than the call that it goes into."""
    return GLib.Variant(signature, values)


def _unpack(reply: Any) -> Any:
    """The first value of a reply. The common kinds avoid Variant.unpack, which is as slow."""
    value = reply.get_child_value(0)
    if value.get_type_string() == "v":
        value = value.get_variant()
    match value.get_type_string():
        case "s":
            return value.get_string()
        case "b":
            return value.get_boolean()
        case "(iiii)":
            return struct.unpack("4i", value.get_data_as_bytes().get_data())
        case "a(so)":
            return re.findall(r"'([^']*)', (?:objectpath )?'([^']*)'", value.print_(False))
    return value.unpack()


def _property(path: str, name: str, interface: str = "Accessible") -> Call:
    arguments = _arguments("(ss)", ATSPI + interface, name)
    return path, "org.freedesktop.DBus.Properties", "Get", arguments


def _extents(path: str) -> Call:
    return path, ATSPI + "Component", "GetExtents", _arguments("(u)", WINDOW_COORDINATES)


def _contains(widget: Widget) -> Call:
    arguments = _arguments("(iiu)", *widget.extents.centre, WINDOW_COORDINATES)
    return widget.path, ATSPI + "Component", "Contains", arguments


def _box(extents: tuple[int, int, int, int]) -> Box:
    x, y, width, height = extents
    return Box(x, y, x + width, y + height)


def _connect() -> Gio.DBusConnection:
    session = Gio.bus_get_sync(Gio.BusType.SESSION)
    (address,) = session.call_sync("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress",
                                   None, None, Gio.DBusCallFlags.NONE, -1)
    flags = Gio.DBusConnectionFlags
    return Gio.DBusConnection.new_for_address_sync(
        address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION)


class Tree:
    """The widgets of the application with the given process id."""

    def __init__(self, pid: int) -> None:
        self._bus = _connect()
        self._pid = pid
        self._peer: str | None = None
        self._roles: dict[str, str | None] = {}
        self._wrappers: dict[str, str] = {}  # containers with no name, which need fewer questions

    def windows(self) -> list[Widget]:
        """Return the windows, the newest first, with nothing inside them."""
        self._peer = self._peer or self._find_peer()
        return self._read_children([Widget(ROOT, None)])[::-1] if self._peer else []

    def read(self) -> Widget:
        """Return all that is in view, the newest window first."""
        root = Widget(ROOT, None, children=self.windows())
        self.fill(root.children)
        return root

    def fill(self, level: list[Widget]) -> None:
        """Read all that is inside these widgets."""
        while level := [widget for widget in level if widget.role not in LEAVES]:
            level = self._read_children(level)

    def read_again(self, widget: Widget) -> Widget | None:
        """Return the widget as it is now, with all inside it; None if it has moved or gone.

        This costs a tenth of reading the whole tree.
        """
        if not self.is_unchanged(widget) or self._ask([_contains(widget)])[0] is not True:
            return None
        fresh = replace(widget, children=[])
        self.fill([fresh])
        return fresh

    def is_unchanged(self, widget: Widget) -> bool:
        name, extents = self._ask([_property(widget.path, "Name"), _extents(widget.path)])
        return bool(extents) and (name, _box(extents)) == (widget.name, widget.extents)

    def text(self, widget: Widget) -> str:
        (length,) = self._ask([_property(widget.path, "CharacterCount", "Text")])
        arguments = GLib.Variant("(ii)", (0, length or 0))
        return str(self._ask([(widget.path, ATSPI + "Text", "GetText", arguments)])[0] or "")

    def description(self, widget: Widget) -> str:
        return str(self._ask([_property(widget.path, "Description")])[0] or "")

    def states(self, widget: Widget) -> set[str]:
        (words,) = self._ask([(widget.path, ATSPI + "Accessible", "GetState", None)])
        return {name for name, bit in STATES.items() if words and words[0] >> bit & 1}

    def _find_peer(self) -> str | None:
        (found,) = self._ask([(ROOT, ATSPI + "Accessible", "GetChildren", None)],
                             ATSPI + "Registry")
        peers = [peer for peer, _ in found or []]
        pids = self._ask([("/", "org.freedesktop.DBus", "GetConnectionUnixProcessID",
                           GLib.Variant("(s)", (peer,))) for peer in peers], "org.freedesktop.DBus")
        return dict(zip(pids, peers)).get(self._pid)

    def _read_children(self, level: list[Widget]) -> list[Widget]:
        children = self._ask([(w.path, ATSPI + "Accessible", "GetChildren", None) for w in level])
        return self._keep_visible([Widget(path, parent) for parent, found in zip(level, children)
                                   for _, path in found or []])

    def _keep_visible(self, level: list[Widget]) -> list[Widget]:
        """Fill in the widgets that are in view, and attach them to their parents."""
        placed = []
        for widget, extents in zip(level, self._ask([_extents(w.path) for w in level])):
            assert widget.parent is not None
            # A stack's page has no extents of its own.
            widget.extents = _box(extents) if extents else widget.parent.extents
            if widget.extents.width > 0 and widget.extents.height > 0:
                placed.append(widget)
        # Hidden pages and rows that are scrolled away keep stale extents, but contain no point.
        asked = [widget for widget in placed if widget.path not in self._wrappers]
        answers = self._ask([call for w in asked
                             for call in (_contains(w), _property(w.path, "Name"))])
        hidden = {w.path for w, inside in zip(asked, answers[::2]) if inside is False}
        names = self._wrappers | {w.path: name or "" for w, name in zip(asked, answers[1::2])}
        shown = [widget for widget in placed if widget.path not in hidden]
        new = [widget.path for widget in shown if widget.path not in self._roles]
        roles = self._ask([(path, ATSPI + "Accessible", "GetRoleName", None) for path in new])
        self._roles.update(zip(new, roles))
        for widget in shown:
            widget.name, widget.role = names[widget.path], self._roles[widget.path] or ""
            if widget.role in CONTAINERS and NO_NAME.fullmatch(widget.name):
                self._wrappers[widget.path] = widget.name
        return [widget for widget in shown if self._attach(widget)]

    @staticmethod
    def _attach(widget: Widget) -> bool:
        parent = widget.parent
        assert parent is not None
        if parent.surface is None or widget.role == "menu" or widget.name == "GtkPopover":
            widget.box = widget.surface = widget.extents
        else:
            widget.box, widget.surface = widget.extents.clip(parent.box), parent.surface
        if widget.box.width <= 0 or widget.box.height <= 0:
            return False
        parent.children.append(widget)
        return True

    def _ask(self, calls: list[Call], peer: str | None = None) -> list[Any]:
        """Make the calls together. An answer is None where the widget has gone or lacks it."""
        answers: dict[int, Any] = {}

        def answered(bus: Gio.DBusConnection, result: Gio.AsyncResult, index: int) -> None:
            try:
                answers[index] = _unpack(bus.call_finish(result))
            except GLib.Error:
                answers[index] = None

        for index, call in enumerate(calls):
            self._bus.call(peer or self._peer, *call, None, Gio.DBusCallFlags.NONE, -1, None,
                           answered, index)
        while len(answers) < len(calls):
            GLib.MainContext.default().iteration(True)
        return [answers[index] for index in range(len(calls))]
