"""Drive the real window with a real pointer and keys, on a private display.

    class Airline(harness.WindowTest):
        def test_replay(self):
            app = self.launch(*harness.example("airline"))
            app.click("Replay All")
            app.wait(lambda: "Seat sold!" in app.names(within="Console"))

    if __name__ == "__main__":
        harness.main()

Widgets are known by their accessible names: a string, or a compiled pattern that is searched for.
Everything waits for what it needs, so tests never sleep. A failed test leaves a screenshot and a
list of the widgets in $UNSEND_SCREENSHOTS (by default `screenshots` in the build folder).
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from accessibility import Box, Tree, Widget

SOURCE_DIR = Path(__file__).resolve().parents[2]
UNSEND = Path(os.environ.get("UNSEND", SOURCE_DIR / "build/app/unsend"))
SCREENSHOTS = Path(os.environ.get("UNSEND_SCREENSHOTS", UNSEND.parents[1] / "screenshots"))
TOUR = SOURCE_DIR / "tests/window/programs/tour.erl"
TIMED_OUT = "timed out waiting for"
PATIENCE_S = int(os.environ.get("UNSEND_PATIENCE", 60))
WIDEST_BORDER = 80  # between an X window and what it holds, across and down together

T = TypeVar("T")
Name = str | re.Pattern[str]
Target = Name | Widget
Point = tuple[int, int]


def example(name: str) -> list[str]:
    """The arguments that open one of the examples."""
    folder = SOURCE_DIR / "data/examples" / name
    log = ["--log", str(folder / "trace")] if (folder / "trace").is_dir() else []
    return [str(folder / f"{name}.erl"), *log]


def tour(call: str) -> list[str]:
    """The arguments that open a function of programs/tour.erl."""
    return [str(TOUR), "--call", f"tour:{call}"]


def starting(text: str) -> re.Pattern[str]:
    return re.compile("^" + re.escape(text))


def xdotool(*words: object) -> str:
    return subprocess.check_output(["xdotool", *map(str, words)], text=True, timeout=PATIENCE_S)


def _is_called(widget: Widget, name: Name) -> bool:
    return widget.name == name if isinstance(name, str) else bool(name.search(widget.name))


def _point_in(widget: Widget, at: Point | None) -> Point:
    return (widget.box.left + at[0], widget.box.top + at[1]) if at else widget.box.centre


def _is_running(pid: int) -> bool:
    """Whether any thread of the process has work to do."""
    try:
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/stat", "rb", buffering=0) as stat:
                if stat.read().rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return True
    except OSError:  # it has just ended
        pass
    return False


class App:
    """A running window. `within` names the widget to look in, and `role` is an AT-SPI role."""

    def __init__(self, *arguments: object, env: dict[str, str] | None = None) -> None:
        environment = {**os.environ, "G_DEBUG": "fatal-warnings", **(env or {})}
        self.process = subprocess.Popen([UNSEND, *map(str, arguments)], env=environment)
        self.tree = Tree(self.process.pid)
        self._seen: list[Widget] = []
        self._clicked: Widget | None = None
        self._clicks: Counter[Point] = Counter()

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()

    def wait(self, probe: Callable[[], T | None], what: str = "the condition") -> T:
        """Return the probe's first true answer."""
        deadline = time.monotonic() + PATIENCE_S
        pause = 0.03
        while True:
            self._let_settle()
            had_ended = self.process.poll() is not None
            if answer := probe():
                return answer
            if had_ended:
                raise AssertionError(f"the window ended with status {self.process.returncode}")
            if time.monotonic() > deadline:
                raise AssertionError(f"{TIMED_OUT} {what}")
            time.sleep(pause)
            pause = min(2 * pause, 0.5)
            if pause > 0.1:  # what was seen may have been clipped by a pane that has since grown
                self._seen = []

    def is_idle(self) -> bool:
        """Whether the main loop has come to rest, and does not draw frame after frame."""
        status = Path(f"/proc/{self.process.pid}/status")
        before = re.findall(r"ctxt_switches:.*", status.read_text(encoding="utf-8"))
        time.sleep(0.25)
        return before == re.findall(r"ctxt_switches:.*", status.read_text(encoding="utf-8"))

    def has_surface(self, widget: Widget) -> bool:
        """Whether the dialog or the popover that it was seen in is still there."""
        self._let_settle()
        return widget.surface is not None and self._nearest_window(widget.surface) is not None

    def widgets(self, name: Name | None = None, role: str | None = None,
                within: Name | None = None) -> list[Widget]:
        """The widgets in view at this moment, in the order of the tree."""
        found = self._read_all() if within is None else self._read_inside(within)
        return [w for w in found
                if (name is None or _is_called(w, name)) and role in (None, w.role)]

    def names(self, role: str | None = "label", within: Name | None = None) -> list[str]:
        return [w.name for w in self.widgets(None, role, within) if w.name]

    def find(self, target: Target, role: str | None = None, within: Name | None = None) -> Widget:
        """Wait until the widget is in view and has stopped moving."""
        if isinstance(target, Widget):
            return target
        name = target

        # Most widgets are still where they were last seen.
        self._let_settle()
        for old in self._seen if within is None else []:
            if _is_called(old, name) and role in (None, old.role):
                if fresh := self.tree.read_again(old):
                    return fresh
                break

        def settled() -> Widget | None:
            found = (self.widgets(name, role, within) if within
                     else self._search_popover(name, role) or self._search(name, role))
            return found[0] if found and self.tree.is_unchanged(found[0]) else None

        return self.wait(settled, f"a {role or 'widget'} named {target!r}")

    def rows(self, pane: str) -> list[str]:
        """The text of each row in view."""
        return self.names("list item", pane)

    def expect_rows(self, pane: str, *rows: str) -> None:
        try:
            self.wait(lambda: self.rows(pane) == list(rows), f"{pane} to show {rows}")
        except AssertionError as error:
            raise AssertionError(f"{error}; it shows {self.rows(pane)}") from None

    def gone(self, name: Name, role: str | None = None, within: Name | None = None) -> None:
        if any(w is w.window and _is_called(w, name) for w in self._seen):
            self.wait(lambda: not any(_is_called(w, name) for w in self.tree.windows()),
                      f"the window {name!r} to close")
        else:
            self.wait(lambda: not self.widgets(name, role, within), f"{name!r} to go")

    def text(self, target: Target, role: str | None = None, within: Name | None = None) -> str:
        """The contents of an entry, a text view or a label."""
        return self.tree.text(self.find(target, role, within))

    def description(self, target: Target, role: str | None = None) -> str:
        return self.tree.description(self.find(target, role))

    def states(self, target: Target, role: str | None = None) -> set[str]:
        """Those of accessibility.STATES that the widget has."""
        return self.tree.states(self.find(target, role))

    def hover(self, target: Target, role: str | None = None, within: Name | None = None,
              at: Point | None = None) -> None:
        """Put the pointer on the widget's centre, or `at` a point from its top left corner."""
        widget = self.find(target, role, within)
        self._move_pointer(widget, _point_in(widget, at))

    def click(self, target: Target, role: str | None = None, within: Name | None = None,
              at: Point | None = None, button: int = 1, times: int = 1) -> None:
        """Buttons 4 and 5 turn the wheel up and down, and 6 and 7 left and right."""
        widget = self.find(target, role, within)
        if widget.role == "button" and widget is not target \
                and "sensitive" not in self.tree.states(widget):
            self.wait(lambda: "sensitive" in self.tree.states(widget), f"{target!r} to be enabled")
        # On this display, clicks on the same pixel are a double click however far apart in time.
        x, y = _point_in(widget, at)
        self._move_pointer(widget, (x + self._clicks[x, y] % 3, y))
        self._clicks[x, y] += 1
        self._clicked = widget
        xdotool("click", "--repeat", times, "--delay", 1, button)

    def right_click(self, target: Target, role: str | None = None, within: Name | None = None,
                    at: Point | None = None) -> None:
        self.click(target, role, within, at, button=3)

    def drag(self, target: Target, by: Point, at: Point | None = None,
             role: str | None = None) -> None:
        self.hover(target, role, at=at)
        xdotool("mousedown", 1)
        for dx, dy in (by[0] // 2, by[1] // 2), (by[0] - by[0] // 2, by[1] - by[1] // 2):
            xdotool("mousemove_relative", "--", dx, dy)
        xdotool("mouseup", 1)

    def key(self, *keys: str) -> None:
        """Press keys in turn, named as xdotool names them: "F5", "ctrl+o", "Return"."""
        self._await_keyboard()
        xdotool("key", *keys)

    def type(self, text: str) -> None:
        """A newline is the Return key."""
        self._await_keyboard()
        xdotool("type", "--", text.replace("\n", "\r"))

    def resize(self, width: int, height: int) -> None:
        """Give the main window this size, and move it to the screen's corner."""
        window = self._main_window()
        xid, border = self._window_of(window)
        xdotool("windowmove", xid, 0, 0,
                "windowsize", xid, width + 2 * border[0], height + 2 * border[1])
        self.wait(lambda: self._main_window().box[2:] == (width, height),
                  f"the window to be {width}×{height}")
        self._seen = []

    def colour_at(self, target: Target, at: Point, role: str | None = None) -> tuple[int, ...]:
        """The screen's red, green and blue at a point from the widget's top left corner."""
        return self.colours_from(target, at, 1, role)[0]

    def colours_from(self, target: Target, at: Point, height: int,
                     role: str | None = None) -> list[tuple[int, ...]]:
        """The same for that many pixels, from the point downwards."""
        self.hover(target, role, at=(0, 0))
        place = dict(re.findall(r"(\w+)=(\d+)", xdotool("getmouselocation", "--shell")))
        crop = f"1x{height}+{int(place['X']) + at[0]}+{int(place['Y']) + at[1]}"
        pixels = subprocess.check_output(["import", "-silent", "-window", "root", "-crop", crop,
                                          "-depth", "8", "rgb:-"])
        return [tuple(pixels[start:start + 3]) for start in range(0, len(pixels), 3)]

    def screenshot(self, name: str | Path) -> Path:
        """Save what is on the screen, cut to the windows, as a PNG file."""
        path = (SCREENSHOTS / name).with_suffix(".png")
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["import", "-silent", "-window", "root", "-trim", "+repage", path],
                       check=True)
        return path

    def _let_settle(self) -> None:
        """Give the window a moment to finish its work: watching that costs less than reading it."""
        deadline = time.monotonic() + 1.5
        quiet = 0
        while quiet < 2 and time.monotonic() < deadline:
            time.sleep(0.04 if quiet == 0 else 0.02)
            quiet = 0 if _is_running(self.process.pid) else quiet + 1

    def _await_keyboard(self) -> None:
        """When a dialog closes, keys go nowhere until the window manager has moved the focus."""
        def has_focus() -> bool:
            owner = subprocess.run(["xdotool", "getwindowfocus", "getwindowpid"],
                                   capture_output=True, text=True, check=False).stdout
            return owner.strip() == str(self.process.pid) or self.process.poll() is not None

        self.wait(has_focus, "the keyboard's focus")

    def _move_pointer(self, widget: Widget, to: Point) -> None:
        assert widget.surface is not None
        xid, border = self._window_of(widget)
        xdotool("mousemove", "--window", xid,
                to[0] - widget.surface.left + border[0], to[1] - widget.surface.top + border[1])

    def _search_popover(self, name: Name, role: str | None) -> list[Widget]:
        """The matches in a popover that the last click opened, from a menu button or a list."""
        holder = self._clicked
        while holder and holder.role not in ("button", "list"):
            holder = holder.parent
        fresh = self.tree.read_again(holder) if holder else None
        return [w for w in fresh.descendants() if w.surface != fresh.surface
                and _is_called(w, name) and role in (None, w.role)] if fresh else []

    def _search(self, name: Name, role: str | None) -> list[Widget]:
        """The matches in the newest window that has any, so a dialog spares reading the rest."""
        windows = self.tree.windows()
        seen: list[Widget] = []
        for window in windows:
            self.tree.fill([window])
            seen += [window, *window.descendants()]
            if found := [w for w in seen if _is_called(w, name) and role in (None, w.role)]:
                unread = {w.path for w in windows} - {w.path for w in seen}
                self._seen = seen + [w for w in self._seen if w.window.path in unread]
                return found
        self._seen = seen
        return []

    def _read_all(self) -> list[Widget]:
        self._seen = list(self.tree.read().descendants())
        return self._seen

    def _read_inside(self, name: Name) -> list[Widget]:
        panes = [w for w in self._seen if w.role == "group" and _is_called(w, name)]
        pane = self.tree.read_again(panes[0]) if len(panes) == 1 else None
        holders = [pane] if pane else [w for w in self._read_all() if _is_called(w, name)]
        return list({d.path: d for holder in holders for d in holder.descendants()}.values())

    def _main_window(self) -> Widget:
        return self.wait(self.tree.windows, "a window")[-1]

    def _nearest_window(self, surface: Box) -> tuple[str, Point] | None:
        """None until the window manager shows it, or if a tooltip went away during the search."""
        search = subprocess.run(["xdotool", "search", "--all", "--onlyvisible", "--pid",
                                 str(self.process.pid), "--name", "", "getwindowgeometry", "%@",
                                 "getwindowfocus"], capture_output=True, text=True, check=False)
        active = search.stdout.split()[-1:]
        candidates = []
        for xid, width, height in re.findall(r"Window (\d+).*?Geometry: (\d+)x(\d+)",
                                             search.stdout, re.DOTALL):
            dx, dy = int(width) - surface.width, int(height) - surface.height
            if abs(dx) + abs(dy) <= WIDEST_BORDER:
                candidates.append((abs(dx) + abs(dy), xid not in active, xid, (dx // 2, dy // 2)))
        return min(candidates)[2:] if candidates and search.returncode == 0 else None

    def _window_of(self, widget: Widget) -> tuple[str, Point]:
        """The X window nearest in size to the widget's surface, and the border between them."""
        surface = widget.surface
        assert surface is not None
        probe = partial(self._nearest_window, surface)
        return probe() or self.wait(probe, f"the window of {widget.name!r}")


class WindowTest(unittest.TestCase):
    """Each test has a scratch folder, which also holds the window's settings and recent files."""

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def launch(self, *arguments: object, env: dict[str, str] | None = None) -> App:
        folders = {f"XDG_{kind}_HOME": str(self.scratch / kind.lower())
                   for kind in ("CONFIG", "DATA", "STATE")}
        app = App(*arguments, env={**folders, **(env or {})})
        self.addCleanup(self._finish, app, _Result.problems)
        return app

    def _finish(self, app: App, problems_before: int) -> None:
        status = app.process.poll()
        if status is None and _Result.problems > problems_before:
            picture = app.screenshot(f"failed-{self.id().replace('.', '-')}")
            picture.with_suffix(".txt").write_text(app.tree.read().dump())
            print(f"\nsee {picture}, and the widgets in the .txt beside it", file=sys.stderr)
        app.close()
        self.assertIn(status, (None, 0), "the window crashed or warned")


class _Result(unittest.TextTestResult):
    """Counts problems as they happen, so that a clean-up knows whether its test has failed."""

    problems = 0

    def addFailure(self, *arguments):  # type: ignore[no-untyped-def]
        _Result.problems += 1
        super().addFailure(*arguments)

    def addError(self, *arguments):  # type: ignore[no-untyped-def]
        _Result.problems += 1
        super().addError(*arguments)


class _Runner(unittest.TextTestRunner):
    resultclass = _Result

    def run(self, test):  # type: ignore[no-untyped-def]
        """On a busy machine a click can miss a pane that is moving, so a wait that ran out gets
        one more try. A wrong value, a crash or a warning gets none."""
        result = super().run(test)
        if result.errors or not result.failures \
                or any(TIMED_OUT not in trace for _, trace in result.failures):
            return result
        names = {getattr(case, "test_case", case).id() for case, _ in result.failures}
        return super().run(unittest.defaultTestLoader.loadTestsFromNames(sorted(names)))


def use_private_display() -> None:
    """Start this script again on a display of its own, unless it already has one."""
    if "UNSEND_PRIVATE_DISPLAY" not in os.environ:
        os.environ["UNSEND_PRIVATE_DISPLAY"] = "1"
        os.environ.pop("G_DEBUG", None)  # only the window's warnings are fatal
        script = Path(__file__).with_name("with-display")
        os.execv(script, [str(script), sys.executable, *sys.argv])


def main() -> None:
    use_private_display()
    unittest.main(testRunner=_Runner, verbosity=2)
