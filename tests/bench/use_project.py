"""Work in the project of large_project.py, and print the longest turns of the main loop.

Usage: use_project.py LOOP_METER ARGUMENTS_OF_UNSEND...
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import harness
from harness import xdotool
from turns import Turns


class User(Turns):
    def __init__(self, app: harness.App, log: Path) -> None:
        super().__init__(log)
        self.app = app

    def look_for(self, keys: str, text: str) -> None:
        self.app.key(keys)
        self.app.find("Search For")
        xdotool("type", "--delay", 120, text)
        self.settle()
        self.app.key("Return")
        self.app.gone("Search For")

    def run(self) -> None:
        self.app.key("F5")
        self.app.find(re.compile("returned"), within="Code")

    def find(self) -> None:
        self.look_for("ctrl+k", "store_77:restock_3")
        self.look_for("ctrl+shift+g", "full 39")

    def read(self) -> None:
        self.look_for("ctrl+k", "store_1:restock_499")
        self.app.hover("Source")
        xdotool("click", "--repeat", 40, "--delay", 30, 4)
        self.look_for("ctrl+shift+l", "restock_25")

    def choose_call(self) -> None:
        self.look_for("ctrl+shift+p", "entry call")
        self.app.find("large:main/0", "label")
        self.app.key("Escape")


def main() -> None:
    harness.use_private_display()
    with tempfile.NamedTemporaryFile() as log:
        app = harness.App(*sys.argv[2:],
                          env={"LD_PRELOAD": sys.argv[1], "UNSEND_LOOP_LOG": log.name})
        app.resize(1900, 1060)
        app.find("large.erl", "label")
        user = User(app, Path(log.name))
        figures = {"searching": user.measure(user.find), "running": user.measure(user.run),
                   "reading a file of 5,000 lines": user.measure(user.read),
                   "choosing a call": user.measure(user.choose_call)}
        app.close()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
