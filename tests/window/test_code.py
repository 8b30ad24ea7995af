"""Stepping, variables, breakpoints, and the panes for what a program shares."""

import re

import harness
from harness import example, starting, tour

SIDE = 141, 102  # where that variable is in the source view


class Stepping(harness.WindowTest):
    def test_steps_and_variables(self):
        app = self.launch(*tour("area(3)"))
        app.click("Step")
        app.expect_rows("Stack", "double(3)", "area(3)")
        app.click("area(3)", within="Stack")
        app.expect_rows("Bindings", "Side = 3")
        app.hover("Source")
        app.hover("Source", at=SIDE)
        app.wait(lambda: len(app.widgets("Side = 3", "label")) == 2, "the value in a tooltip")
        app.key("F7", "F7")
        app.expect_rows("Bindings", "N = 3", "Twice = 6")
        app.key("ctrl+shift+F8")
        app.expect_rows("Stack", "area(3)")
        app.key("F8", "shift+F8", "F7")
        box = "Box = #box{width = 3, height = 6}"
        app.click(starting("Box = "), within="Bindings", times=2)
        app.expect_rows("Bindings", box, "width = 3", "height = 6", "Side = 3")

        app.key("ctrl+c", "ctrl+e", "ctrl+v")
        app.wait(lambda: "3" in app.text("Expression"), "the term to be pasted")
        app.key("ctrl+a")
        app.type("Side + Nothing\n")
        app.find(re.compile("Nothing.*unbound"), within="Evaluate")
        app.key("ctrl+a")
        app.type("Side * 100\n")
        app.expect_rows("Evaluate", "300")

        app.click("Bindings")
        app.click("Roll back variable Box")
        app.expect_rows("Bindings", "Side = 3")
        app.key("ctrl+shift+F5")
        app.click("Back")
        app.click("Edit Side")
        app.find("Edit Variable")
        app.type("2 +\n")
        app.find(re.compile("syntax error"))
        app.key("ctrl+a")
        app.type("2 + 3\n")
        app.expect_rows("Bindings", "Side = 5")
        app.click("Continue")
        app.find("The call returned {area,50}")

    def test_breakpoints(self):
        app = self.launch(*example("airline"))
        app.find("Source")
        app.key("ctrl+f")
        app.type("Agent ! ")
        app.find("1 of 2")
        app.key("Return")
        app.find("2 of 2")
        app.key("Escape", "F4")
        app.find("<ask 1> ! {seats,3}", within="Code")

        app.key("shift+F9")
        app.find("Conditional Breakpoint")
        app.type("Free =:= 1\n")
        app.gone("Conditional Breakpoint")
        app.click("Continue")
        app.find("<ask 1> ! {seats,1}", within="Code")
        app.key("F5")
        app.find("<ask 2> ! {seats,1}", within="Code")
        app.key("ctrl+F5")
        app.find("<ask 1> ! {seats,1}", within="Code")
        app.find(starting("Go back in main"), within="Roll Log")
        app.click("Breakpoints", "tab")
        app.click("Go to hit 2")
        app.find("<ask 2> ! {seats,1}", within="Code")
        app.key("F9")
        app.expect_rows("Breakpoints")
        app.key("ctrl+F4")
        app.find("<ask 1> ! {seats,1}", within="Code")

        app.click("Source", at=(10, 70))
        app.find(starting("airline.erl:"), within="Breakpoints")
        app.click("Source", at=(10, 70))
        app.expect_rows("Breakpoints")

        app.click("Add Breakpoint")
        app.click("At a Message…")
        app.find("Stop at a Message")
        app.type("{booked, 0}\n")
        app.find("Go to hit 2")
        self.assertEqual(app.rows("Breakpoints")[1:],
                         ["send {booked,0} → ask 2", "receive {booked,0} ← main"])
        app.click(starting("Remove breakpoint"))
        app.expect_rows("Breakpoints")


class Programs(harness.WindowTest):
    def start(self, app, call):
        app.click("Examples and Recent Programs")
        app.click("Change the Entry Call…")
        app.find("Entry Call")
        app.key("ctrl+a")
        app.type(f"tour:{call}\n")
        app.gone("Entry Call")
        app.find(f"tour:{call}", role="label")

    def test_input_pause_and_limits(self):
        app = self.launch(*tour("greet()"))
        app.click("Continue")
        app.find("Input", within="Console")
        app.type("Ada\n")
        app.find(re.compile("Hello, Ada!$"), within="Console")

        self.start(app, "ask()")
        app.click("Continue")
        app.click("End the Input", within="Console")
        app.find("The call returned eof")

        self.start(app, "spin()")
        app.click("Continue")
        app.wait(lambda: app.widgets(starting("Working… steps: "), within="Status"), "progress")
        app.click("Pause")
        app.find("Continue")
        app.expect_rows("Stack", "spin()")

        self.start(app, "port()")
        app.click("Continue")
        app.find(re.compile("^tour.erl:42: .*open_port/2 .fd. is not supported"))

        self.start(app, "picky()")
        app.click("Continue")
        app.expect_rows("Mailbox", "{order,tea} → picky — clause 1 wants coffee, not tea")

        self.start(app, "odd_text()")
        app.click("Continue")
        app.expect_rows("Console", "<i>1 < 2</i> &amp;")
        app.right_click(re.compile("<b>a_b & c</b>"), within="Map Info")
        app.find(re.compile("^Roll back register '?<b>a_b & c</b>"), role="menu item")

    def add_breakpoint(self, app, item, answer=None):
        """Add it from the pane's menu, and return its hits."""
        app.click("Add Breakpoint")
        app.click(item)
        if answer:
            app.find(starting("_Add"), "button")
            app.type(answer + "\n")
        app.find("Go to hit 1", within="Breakpoints")
        hits = app.rows("Breakpoints")[1:]
        app.click(starting("Remove breakpoint"), within="Breakpoints")
        app.expect_rows("Breakpoints")
        return hits

    def test_kinds_of_breakpoint(self):
        app = self.launch(*tour("doomed()"))
        app.click("Continue")
        app.click("Breakpoints", "tab")
        for item, answer, hit in (("In a Function…", "tour:double/1", "double(2)"),
                                  ("At Any Crash", None, "too_big"),
                                  ("When a Name Changes…", "keeper", "register(keeper"),
                                  ("When a Table’s Key Changes…", "apples", "apples"),
                                  ("When a Variable Changes…", "Twice", "double(2)")):
            self.assertIn(hit, self.add_breakpoint(app, item, answer)[0])

    def test_tables_nodes_timers_and_signals(self):
        app = self.launch(*tour("shared()"))
        app.click("Continue")
        app.click(starting("shared"), within="Processes")
        app.click(re.compile(r"^(start_timer|send_after)"), within="History")
        app.key("BackSpace")
        app.click("Tables")
        app.click("stock", within="Tables", times=2)
        app.find(re.compile("{apples,3}"), within="Tables")

        app.key("F7", "F7", "F7", "F7")
        app.click("Signals")
        app.click("Deliver Now")
        app.find(re.compile("crashed at .*: wake"))
        app.click("Timers")
        app.click("Fire Now")
        app.click("Mailbox")
        app.expect_rows("Mailbox", "ring → shared")

        app.click("Nodes")
        app.click("Roll back start branch@localhost")
        app.expect_rows("Nodes", "nonode@nohost")
        app.click("Tables")
        app.click("Roll back ets:new stock")
        app.expect_rows("Tables")


if __name__ == "__main__":
    harness.main()
