"""From a symptom to its line by clicks: labels, States, Waits, Origin, and going back by a time."""

import re

import harness
from harness import starting

PROGRAMS = harness.SOURCE_DIR / "tests/window/programs"


class Explaining(harness.WindowTest):
    def run_to_end(self, module, function="main"):
        app = self.launch(PROGRAMS / f"{module}.erl", "--call", f"{module}:{function}()")
        app.click("Continue", "label")
        return app

    def test_a_wrong_counter(self):
        app = self.run_to_end("tally")
        app.find("5 and 2 make 8", within="Console")
        app.click(starting("tally"), within="Processes")
        app.click("States", "tab")
        app.find(starting("total: 5 → 6 — cast visit ← main"), within="States")
        app.click(app.widgets("Where Did the New Value Come From?", "button", "States")[1])
        app.click(starting("5 + 1 = 6"), "label", within="Origin")
        app.find("5 + 1", within="Code")
        app.click(starting("0 + 5 = 5"), "label", within="Origin")
        app.find("0 + 5", within="Code")
        app.key("F7", "F7", "F7")
        app.find("New = State, but total: 0 → 5", within="Bindings")

        app.click("Where Did 0 Come From?", within="Origin")
        app.find(starting("Where 0 "), "label", within="Origin")
        app.find("tally.erl:13", within="Origin")

    def test_a_pid_is_a_link_and_a_record_says_what_changed(self):
        app = self.run_to_end("tally")
        app.click(starting("tally"), within="Processes")
        app.click(re.compile("^State = #state{total = 8"), within="Bindings")
        app.key("Right")
        app.right_click(re.compile("owner.*<main>$"), within="Bindings")
        app.click("Go to main")
        app.find(starting("call total → tally"), within="History")
        app.click("Trace", "tab")
        app.key("ctrl+f")
        app.type("tally")
        app.find("reply 8 ← tally", within="Trace")
        self.assertEqual([row for row in app.rows("Trace") if re.search("whereis|monitor", row)],
                         [])

    def test_going_back_by_a_time(self):
        app = self.run_to_end("tally")
        app.find("5 and 2 make 8", within="Console")
        app.click("Main Menu")
        app.click("Go Back by a Time…")
        app.type("1500ms\n")
        app.gone("5 and 2 make 8", within="Console")
        app.click(starting("tally"), within="Processes")
        app.find(starting("State = #state{total = 6"), within="Bindings")
        app.click("Main Menu")
        app.click("Go Forward by a Time…")
        app.type("1min\n")
        app.find("5 and 2 make 8", within="Console")

    def test_two_servers_that_call_each_other(self):
        for function in "main", "impatient":
            app = self.run_to_end("ledger", function)
            app.click("Who Waits?")
            app.find(re.compile("stock waits for billing, which waits for stock"), "label",
                     within="Waits")
            app.click(starting("billing waits for stock"), "list item", within="Waits")
            app.find("billing", "label", within="Code")
            app.find(starting("handle_call({charge,apple}"), within="Stack")
            self.assertNotIn("$gen_call", str(app.rows("Stack") + app.rows("Mailbox")))


if __name__ == "__main__":
    harness.main()
