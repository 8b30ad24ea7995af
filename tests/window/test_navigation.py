"""Working in a project: finding code, breakpoints that last, watches, processes and help."""
import re
import shutil
import tempfile
from pathlib import Path

import harness
from harness import App, starting, xdotool

DEPOT = Path(__file__).resolve().parent.parent / "session" / "programs" / "depot"
CRASH_CLERK = (150, 101)  # that name, on line 7 of depot.erl


class Navigation(harness.WindowTest):
    def open_depot(self, n_spare_files: int = 0) -> App:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.depot = Path(shutil.copytree(DEPOT, Path(folder.name) / "depot"))
        for number in range(n_spare_files):
            (self.depot / f"spare_{number:02}.erl").write_text(f"-module(spare_{number:02}).\n")
        return self.start()

    def start(self, call: str = "depot:main()") -> App:
        app = self.launch(self.depot, "--call", call, env={"GSETTINGS_BACKEND": "keyfile"})
        app.find("depot.erl", "label")
        return app

    def look_for(self, app: App, keys: str, text: str, row: str) -> None:
        app.key(keys)
        app.find("Search For")
        app.type(text)
        app.find(row, "label", within="Results")
        app.key("Return")
        app.gone("Search For")

    def expect_row(self, app: App, pane: str, text: str) -> None:
        app.wait(lambda: any(text in row for row in app.rows(pane)), f"{text} in {pane}")

    def test_find_code_and_help(self) -> None:
        app = self.open_depot(n_spare_files=70)
        app.hover("Source", at=CRASH_CLERK)
        xdotool("keydown", "ctrl", "click", 1, "keyup", "ctrl")
        app.key("F9", "ctrl+F9")
        app.find(starting("depot.erl:23"), within="Breakpoints")
        app.click("Remove breakpoint 1")
        app.click("depot.erl", "label")
        app.click("All 74 Files…")
        app.click("Next", "label")
        app.click("spare_57", "label", within="Results")
        app.find("spare_57.erl", "label")
        self.look_for(app, "ctrl+k", "recou", "depot_audit:recount/1")
        app.find("depot_audit.erl", "label")
        self.look_for(app, "ctrl+shift+g", "[item", "handle_call({add, Item}, _, Items) -> "
                      "{reply, ok, [Item | Items]}.")
        self.look_for(app, "ctrl+shift+l", "add", "depot_clerk:add/1")
        app.key(*["Right"] * 27, "F12")
        app.find("gen_server.erl", "label")
        self.look_for(app, "ctrl+shift+p", "contin", "Continue")
        self.expect_row(app, "Console", "depot_audit.erl:5")
        app.key("alt+8", "ctrl+f")
        app.find("Search the Output")
        app.type("audit")
        app.wait(lambda: len(app.rows("Console")) == 1)
        app.click("see depot_audit.erl:5", "label")
        app.find("depot_audit.erl", "label")
        self.look_for(app, "ctrl+shift+p", "exception", "Add Breakpoint: At an Exception…")
        app.find("Stop at an Exception")
        app.type("{badmatch, _}\n")
        app.gone("Stop at an Exception")
        app.key("ctrl+F5")
        app.find(starting("weigh(#crate"), within="Stack")
        app.key("F1")
        self.assertIn("from a flaky test to its fix", app.text("Manual Text"))
        app.screenshot("manual")

    def test_breakpoints_stack_and_watches(self) -> None:
        app = self.open_depot()
        self.look_for(app, "ctrl+l", "14", "depot.erl:14")
        app.key("F9", "F5", "F5", "F5", "ctrl+F9")
        app.click("Print at Each Hit")
        app.type("Count * 7\n")
        self.expect_row(app, "Breakpoints", "14 fill(2)")
        app.click("Disable breakpoint 1")
        self.expect_row(app, "Breakpoints", "disabled")
        app.click(starting("depot.erl:14"), "list item", within="Breakpoints")
        app.key("space")
        app.gone(re.compile("disabled"), within="Breakpoints")
        app.key("F2")
        app.find("Edit Breakpoint")
        app.type("Count > 1\n")
        app.wait(lambda: len(app.rows("Breakpoints")) == 2, "one hit")
        app.key("alt+5")
        app.click("Show Tail Calls")
        self.expect_row(app, "Stack", "× 2")
        app.key("ctrl+e")
        app.click("Expression")
        app.type("?LIMIT - Count")
        app.click("Add Watch")
        self.expect_row(app, "Evaluate", "?LIMIT - Count = 1")
        app.type("sys:get_state(depot_clerk)")
        app.click("Ask the Running System")
        self.expect_row(app, "Evaluate", "[1,0]")
        app.click("Supervision Tree")
        self.expect_row(app, "Processes", "restarted 2 times")
        app.screenshot("navigation")
        app.click(starting("depot "), "list item", within="Processes")
        app.key("Left")
        app.wait(lambda: not any("clerk" in row for row in app.rows("Processes")), "a fold")
        app.click("Supervision Tree")
        app.wait(lambda: len(app.rows("Processes")) == 5, "all five")
        app.click("Only Living Processes")
        app.wait(lambda: len(app.rows("Processes")) == 3, "the living")
        app.click(starting("main"), "list item", within="Processes")
        app.key("ctrl+f")
        app.type("clerk")
        app.wait(lambda: [row[:13] for row in app.rows("Processes")] == ["depot_clerk 3"], "one")
        app.key("alt+2", "ctrl+shift+p")
        app.type("visits\n")
        app.click(re.compile("visit 1,.*"))
        self.expect_row(app, "Evaluate", "?LIMIT - Count = 3")

    def test_breakpoints_outlast_edits_and_openings(self) -> None:
        app = self.open_depot()
        self.look_for(app, "ctrl+l", "14", "depot.erl:14")
        app.key("F9")
        app.click("Edit This File")
        app.key("Up")
        app.type("fill(x) -> ,\n")
        app.key("ctrl+s")
        app.find(re.compile("depot.erl:13: .*"))
        app.key("End", "BackSpace")
        app.type("x;")
        app.key("ctrl+s")
        app.find("Edit This File")
        app.key("ctrl+F9")
        self.expect_row(app, "Breakpoints", "depot.erl:15")
        self.look_for(app, "ctrl+shift+p", "entry", "Change the Entry Call…")
        app.find("Recent Calls")
        app.click("Macros", "text box")
        app.type("QUICK\n")
        app.gone("Recent Calls")
        app.key("F5")
        app.find("depot_clerk:add(0)", "label")

        app.click(starting("depot_clerk 3"), within="Processes")
        source = self.depot / "depot.erl"
        source.write_text("%% A new first line.\n" + source.read_text())
        app.click("Reload", "button")
        self.expect_row(app, "Breakpoints", "depot.erl:16")
        app.find("depot_clerk 3", "label", within="Code")
        source.write_text(source.read_text().replace("exit(whereis(depot_clerk), kill)",
                                                     "gen_server:call(depot_clerk, x)"))
        app.key("ctrl+r")
        app.find(re.compile("no longer sent. Just before, main was at depot.erl:25"))
        app.close()

        source.write_text("%% And another.\n" + source.read_text())
        app = self.start()
        app.key("ctrl+F9")
        self.expect_row(app, "Breakpoints", "depot.erl:17")

    def test_configuration_include_folders_and_the_mailbox(self) -> None:
        (self.scratch / "my headers").mkdir()
        (self.scratch / "my headers/words.hrl").write_text("-define(WORD, early).\n")
        (self.scratch / "sys.config").write_text("[{kernel, [{greeting, hello}]}].\n")
        (self.scratch / "m.erl").write_text("""-module(m).
-export([main/0]).
-ifdef(WORDS). -include("words.hrl"). -else. -define(WORD, none). -endif.
main() ->
    [Gone, Waiting] = [spawn(timer, sleep, [Time]) || Time <- [1, infinity]],
    Gone ! left_over, Waiting ! ?WORD, self() ! application:get_env(kernel, greeting),
    timer:sleep(infinity).
""")
        app = self.launch(self.scratch / "m.erl")
        app.find("m.erl", "label")
        self.look_for(app, "ctrl+shift+p", "entry", "Change the Entry Call…")
        app.click("Macros", "text box")
        app.type("WORDS")
        app.click("Include Folders", "text box")
        app.type("'my headers'")
        app.click("Configuration Files", "text box")
        app.type("sys.config\n")
        app.gone("Entry Call")
        app.key("F5")
        orders = {"main": ["{ok,hello}", "early"], "timer 2": ["early", "{ok,hello}"]}
        for process, order in orders.items():
            app.click(starting(process), within="Processes")
            app.wait(lambda: [row.split()[0] for row in app.rows("Mailbox")]
                     == [*order, "left_over"], f"{order} first")


if __name__ == "__main__":
    harness.main()
