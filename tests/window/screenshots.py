"""Take the pictures of the manual by using the real window. Run it with ./dev screenshots."""

import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import harness
from harness import App, example, starting

IMAGES = harness.SOURCE_DIR / "docs/images"
BROKEN = """\
-module(bank).
-export([main/0]).

main() ->
    Account = spawn(fun() -> account(100) end),
    Acount ! {withdraw, 30}.

account(Balance) ->
    receive {withdraw, Amount} -> account(Balance - Amount) end.
"""


def save(app, name):
    harness.xdotool("mousemove", 0, 0)
    time.sleep(1)  # for the highlight under the pointer to fade
    picture = app.screenshot(IMAGES / name)
    subprocess.run(["mogrify", "-strip", "+dither", "-colors", "255", picture], check=True)


def rollback():
    with closing(App(*example("airline"))) as app:
        app.click("Replay All")
        app.find("Agent2 done!")
        app.click(starting("main"), within="Processes")
        app.click(starting("Roll back send"), within="History")
        app.find(starting("Undid"))
        save(app, "window")


def crash():
    with closing(App(*example("pool"))) as app:
        app.click("Continue")
        app.find("Go to Just Before")
        save(app, "crash")


def breakpoints():
    with closing(App(*example("airline"), env={"ADW_DEBUG_COLOR_SCHEME": "prefer-dark"})) as app:
        app.find("Source")
        app.key("ctrl+f")
        app.type("Agent ! {booked")
        app.find("1 of 1")
        app.key("Escape", "F9", "ctrl+F9")
        app.click("Go to hit 3")
        save(app, "breakpoints")


def why():
    with closing(App(*example("purchase"))) as app:
        app.click("Replay All")
        app.click("Why?", "button")
        app.click(starting("The result is true because"), "label", within="Why")
        app.click("Diagram", "tab")
        save(app, "why")


def tests():
    with closing(App(harness.SOURCE_DIR / "data/examples/cloakroom")) as app:
        app.click("Explore All")
        app.find(starting("1 test passed"))
        app.resize(1100, 400)
        save(app, "tests")
        app.resize(1366, 768)
        app.click(starting("Go to the failure"))
        app.find(starting("Coats"), within="Bindings")
        save(app, "flaky")


def lesson():
    with closing(App(harness.SOURCE_DIR / "data/examples/airline/2-airline.lesson")) as app:
        for page in "2 of 5", "3 of 5":
            app.click("Next Page")
            app.find(page)
        app.click("Show Me")
        app.find("Done, with Help")
        save(app, "lesson")


def error():
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "bank.erl")
        source.write_text(BROKEN)
        with closing(App(source)) as app:
            app.find("Source of the Error")
            app.resize(1024, 560)
            save(app, "error")


if __name__ == "__main__":
    harness.use_private_display()
    for take in rollback, crash, breakpoints, why, tests, lesson, error:
        take()
