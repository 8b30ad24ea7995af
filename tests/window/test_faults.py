"""Injecting faults by pointing, and having Explore try them."""

import re

import harness
from harness import example, starting

CUT = "a partition between north@nohost and south@nohost"


class Keepers(harness.WindowTest):
    def test_explore_finds_the_split_brain_and_a_click_undoes_and_redoes_it(self):
        app = self.launch(*example("keepers"))
        app.click("Explore", "label")
        app.click("Partition", "label")
        app.click("Start", "label")
        app.find("Crash Found")
        app.find(re.compile("It takes a partition between"), "label")
        app.click(starting("_Why?"), "button")
        app.find(re.compile("because there was a partition between .*; without it"), "label",
                 within="Why")

        app.click("Faults", "tab")
        app.click(starting("Roll back a partition"), within="Faults")
        app.find("rolled back", within="Faults")
        app.click(starting("Replay a partition"), within="Faults")
        app.find("injected", within="Faults")
        app.click(starting("Roll back a partition"), within="Faults")
        app.find("rolled back", within="Faults")

    def test_a_click_cuts_the_link(self):
        app = self.launch(*example("keepers"))
        app.key("F5")
        app.find(starting("The call returned"))
        app.click(starting("main"), within="Processes")
        app.click(app.widgets(starting("Roll back timeout"), "button", "History")[0])
        app.click("Faults", "tab")
        app.click(f"Inject {CUT}", within="Faults")
        app.find("injected", within="Faults")
        app.key("F5")
        app.find(re.compile("split_brain"))


if __name__ == "__main__":
    harness.main()
