"""Elixir in the window: a race is found and explained by clicks."""

import re

import harness

ROOMS = harness.SOURCE_DIR / "data/examples/rooms/rooms.exs"


class Elixir(harness.WindowTest):
    def test_the_race_of_the_example(self):
        app = self.launch(ROOMS)
        app.click("Continue", "label")
        app.find(re.compile(r"^join 2 crashed at rooms.exs:38: \(MatchError\)"), "label")
        app.click("Why?", "button")
        app.find(re.compile("the call into Registry at rooms.exs:33"), "label", within="Why")
        app.screenshot("elixir")
        app.click(re.compile("depends on the schedule"), "label", within="Why", button=5, times=9)
        app.click("Open the Other Run")
        app.find("The call returned [1, 2]")


if __name__ == "__main__":
    harness.main()
