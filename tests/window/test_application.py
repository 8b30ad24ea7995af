"""Opening programs, errors, preferences, and what is remembered."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import harness
from harness import example, starting, xdotool

GOOD = "-module(hello).\n-export([main/0]).\n\nmain() ->\n    Word = {},\n    io:format(Word).\n"


def first_row(app):
    return app.wait(lambda: app.widgets(role="list item", within="Processes"))[0].box


class Opening(harness.WindowTest):
    def test_welcome_log_and_entry(self):
        folder = self.scratch / "año <1> & 2"
        shutil.copytree(Path(example("barber")[0]).parent, folder)
        app = self.launch()
        app.click("Purchase")
        app.find("purchase:main()", role="label")
        app.find("Log “trace”")

        self.drop(app, folder / "barber.erl")
        app.find("Round-robin scheduler")
        app.click("Follow the Log")
        app.find("Log “trace”")

        app.key("ctrl+n")
        app.find(str(folder), within="Recent")
        app.click("Open a Program…")
        app.find("Open a Program")
        app.key("ctrl+l")
        app.type(str(harness.TOUR))
        app.wait(lambda: app.key("Return") or app.widgets("Where to Start"), "the entry dialog")
        app.wait(lambda: app.text("Entry Call").startswith("tour:area("), "a call to fill in")
        app.type("[1,")
        app.find(re.compile("syntax error"))
        self.assertNotIn("sensitive", app.states(starting("_Start"), "button"))
        app.key("BackSpace", "BackSpace", "BackSpace")
        app.type("7\n")
        app.find("tour:area(7)", role="label")
        app.expect_rows("Bindings", "Side = 7")
        app.key("ctrl+w")
        app.gone("tour:area(7)")
        app.find("barber:main()", role="label")

    def drop(self, app, path):
        script, said = Path(__file__).with_name("drag_source.py"), self.scratch / "said"
        source = subprocess.Popen([sys.executable, script, path],
                                  stdout=self.enterContext(said.open("w")),
                                  env={**os.environ, "GTK_A11Y": "none"})
        self.addCleanup(source.wait)
        self.addCleanup(source.terminate)
        xid = xdotool("search", "--sync", "--onlyvisible", "--name", "^drag source$").strip()
        xdotool("windowmove", xid, 0, 0)
        app.wait(lambda: "X=0\n" in xdotool("getwindowgeometry", "--shell", xid))
        xdotool("mousemove", "--window", xid, 5, 5, "mousedown", 1)

        def wiggle_until(word):
            xdotool("mousemove_relative", 40, 40, "sleep", 0.1,
                    "mousemove_relative", "--", -40, -40)
            return word in said.read_text()

        app.wait(lambda: wiggle_until("dragging"), "the drag to begin")
        app.hover("Source")
        app.wait(lambda: wiggle_until("accepted"), "the window to accept the file")
        xdotool("mouseup", 1)
        app.find(re.compile(r"^barber:main\(\)"))
        source.terminate()
        app.click("Source")

    def test_error_and_reload(self):
        source = self.scratch / "hello.erl"
        source.write_text(GOOD.format("Missing"))
        app = self.launch(source)
        app.find(re.compile("^hello.erl:5: .*Missing.* unbound"))
        self.assertIn("Word = Missing", app.text("Source of the Error"))

        source.write_text(GOOD.format('"one"'))
        app.click("Try Again")
        app.click("Continue")
        app.expect_rows("Console", "one")

        source.write_text(GOOD.format('"two" +'))
        app.click("Reload")
        app.find(starting("hello.erl:5: syntax error"))
        app.expect_rows("Console", "one")

        source.write_text(GOOD.format('"two"'))
        app.click("Reload")
        app.gone(starting("hello.erl:5"))
        app.click("Continue")
        app.expect_rows("Console", "two")


class Preferences(harness.WindowTest):
    def test_system_numbers(self):
        settings = self.scratch / "config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text("[org/unsend/Unsend]\nsystem=true\n")
        app = self.launch(harness.TOUR, "--call", "timer:apply_after(10, erlang, self, [])",
                          env={"GSETTINGS_BACKEND": "keyfile"})
        app.click("Continue")
        app.find(re.compile(r"^Roll back spawn s\d+$"), within="Processes")
        take = re.compile(r"^Take message s\d+$")
        app.wait(lambda: app.widgets(take, within="Mailbox") or app.key("ctrl+b"), "a message")
        app.find(re.compile(r"^Roll back send s\d+$"), within="Mailbox")

    def test_remembered(self):
        kept = {"GSETTINGS_BACKEND": "keyfile"}
        app = self.launch(*example("pool"), env=kept)
        row_height = first_row(app).height
        app.key("ctrl+comma")
        app.click("Dark")
        app.click("Step Into OTP", role="label")
        app.wait(lambda: "checked" in app.states("Step Into OTP", "switch"))
        app.click("Show System Processes", role="label")
        app.wait(lambda: "checked" in app.states("Show System Processes", "switch"))
        app.key("Escape")
        app.gone("Dark")
        app.key("F8")
        app.find("supervisor.erl", role="label")
        app.find(re.compile(r"^s\d+$"), "label", within="Processes")

        app.key("ctrl+plus", "ctrl+plus")
        app.wait(lambda: first_row(app).height > row_height, "larger text")
        app.click("History", "tab")
        history = app.find("History", "list").box
        app.drag("History", by=(-50, 0), at=(-1, 60), role="list")
        app.wait(lambda: app.find("History", "list").box.left < history.left - 40, "a wider pane")
        history = app.find("History", "list").box

        app.key("alt+2", "F11")
        app.gone("Mailbox")
        app.key("F11", "ctrl+question")
        app.find("Continue Backwards", role="label")
        app.key("Escape")
        app.click("Main Menu")
        app.click("About Unsend")
        app.find("Details", within="About")
        app.key("Escape")
        app.gone("About")
        app.key("ctrl+q")
        self.assertEqual(app.process.wait(harness.PATIENCE_S), 0)

        app = self.launch(*example("pool"), env=kept)
        app.click("History", "tab")
        self.assertEqual(app.find("History", "list").box, history)
        self.assertLess(max(app.colour_at("History", (20, 100), role="list")), 80)


if __name__ == "__main__":
    harness.main()
