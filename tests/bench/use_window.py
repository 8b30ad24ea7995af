"""Use the diagram of a large run, and print the longest turns of the window's main loop.

Usage: use_window.py LOOP_METER ARGUMENTS_OF_UNSEND...
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import harness
from harness import xdotool
from turns import Turns

VIEW = "Space-Time Diagram"
UNGROUP = "Give Each Its Own Lane"
HEADER = 46
EVENTS_DONE = re.compile(r"^[0-9,]+ / [0-9,]+$")


def sweep(dx: int, dy: int) -> None:
    """Drag from where the pointer is, at about the pace of a hand."""
    xdotool("mousedown", 1, *["mousemove_relative", "--", dx, dy, "sleep", 0.03] * 40,
            "mouseup", 1)


class User(Turns):
    def __init__(self, app: harness.App, log: Path) -> None:
        super().__init__(log)
        self.app = app
        self.view = app.find(VIEW)
        self.width, self.height = self.view.box.width, self.view.box.height

    def point_at(self, x: int, y: int) -> None:
        self.app.hover(self.view, at=(x, y))

    def ungroup(self) -> None:
        """A lane for each process is the most to draw."""
        for x in 650, 450:
            self.app.right_click(self.view, at=(x, HEADER // 2))
            self.settle()
            if self.app.widgets(UNGROUP):
                self.app.click(UNGROUP)
            else:
                self.app.key("Escape")
            self.settle()

    def scroll(self) -> None:
        self.point_at(self.width // 2, self.height // 2)
        for wheel in 4, 7, 5, 6:
            xdotool("click", "--repeat", 25, "--delay", 30, wheel)
        self.point_at(self.width - 5, self.height - 30)
        sweep(0, -self.height // 45)

    def select(self) -> None:
        self.point_at(self.width // 2, 20)
        xdotool("click", 1)
        self.settle()
        xdotool("key", "--delay", 100, *["Up"] * 10, *["Right", "Up"] * 10, *["Left"] * 5)
        for step in range(30):
            self.point_at(self.width // 2 + (step - 15) * 12, self.height // 2)
            xdotool("click", 1, "sleep", 0.3 if step % 5 == 0 else 0.05)

    def drag_now(self) -> None:
        sweep(0, -14)

    def zoom_out(self) -> None:
        xdotool("key", "--delay", 150, *["minus"] * 11)
        self.scroll()

    def point_at_now(self) -> None:
        """Roll back, scroll away, and come back to "now", which is then in the middle."""
        self.app.key("n")
        self.settle()
        xdotool("key", "--delay", 200, "Up", *["Right"] * 12, *["Up"] * 3, "BackSpace")
        self.settle()
        for wheel in 4, 7:
            xdotool("click", "--repeat", 60, "--delay", 10, wheel)
        self.settle()
        self.app.key("n")
        self.settle()
        self.point_at(self.width // 2, (self.height + HEADER) // 2)


def main() -> None:
    harness.use_private_display()
    with tempfile.NamedTemporaryFile() as log:
        app = harness.App(*sys.argv[2:],
                          env={"LD_PRELOAD": sys.argv[1], "UNSEND_LOOP_LOG": log.name})
        app.resize(1900, 1060)
        app.click("Continue")
        app.find(re.compile("returned"))
        app.key("alt+0")
        app.find(VIEW)
        app.click(VIEW, at=(2, 2))
        app.key("F11")
        app.wait(lambda: app.find(VIEW).box.width > 1800, "the diagram to fill the window")
        user = User(app, Path(log.name))
        user.ungroup()
        figures = {"scrolling": user.measure(user.scroll), "selecting": user.measure(user.select)}
        user.point_at_now()
        done = app.find(EVENTS_DONE).name
        figures["dragging “now”"] = user.measure(user.drag_now)
        app.wait(lambda: app.find(EVENTS_DONE).name != done, "the drag to have moved the line")
        figures["zooming out and scrolling"] = user.measure(user.zoom_out)
        app.close()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
