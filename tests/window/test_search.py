"""Explore, Why, races, branches and origins, by pointing."""

import re
import sys

import harness
from harness import example, starting

sys.path.append(str(harness.SOURCE_DIR / "tests/search"))
import bugs  # noqa: E402


class Bugs(harness.WindowTest):
    def test_explore_finds_each_and_why_names_its_race(self):
        for name, bug in bugs.BUGS.items():
            arguments = bugs.prepare(name, self.scratch)
            app = self.launch(*arguments)
            app.click("Explore", "label")
            app.click("Start", "label")
            app.find(f"{bug.verdict.title()} Found")
            app.click(starting("_Why?"), "button")
            app.find(re.compile(bug.race), "label", within="Why")

            for source in bugs.sources(bugs.prepare(name, self.scratch, fixed=True)):
                source.replace(bugs.sources(arguments)[0].with_name(source.name))
            app.key("ctrl+r")
            app.gone("Why", "tab")
            app.key("ctrl+shift+e")
            app.click("Start", "label")
            app.find("No Schedule Fails")
            app.key("Escape", "ctrl+q")
            app.process.wait(harness.PATIENCE_S)


class Stalls(harness.WindowTest):
    def test_none_can_be_asked_for(self):
        call = "Me = self(), spawn(fun() -> Me ! a end), X = receive a -> a after 900 -> b end, " \
               "receive _ -> ok after 0 -> ok end, a = X"
        app = self.launch(harness.SOURCE_DIR / "tests/search/choices.erl", "--call", call)
        app.click("Explore", "label")
        app.click("Start", "label")
        app.find("Crash Found")
        app.key("Escape")
        app.gone("Crash Found")
        app.click("Explore", "label")
        app.click("Stalls", "label")
        app.key("Down")
        app.click("Start", "label")
        app.find("No Schedule Fails")


class Purchase(harness.WindowTest):
    def test_races_why_branches_and_origin(self):
        app = self.launch(*example("purchase"))
        app.click("Replay All")
        app.click("item: true", within="Console")
        app.key("y")
        app.find(re.compile("prints “item: true” in every schedule"), "label", within="Why")
        app.click("Why?", "button")
        app.find(starting("The result is true because collect took"), "label", within="Why")
        app.click("Open the Other Run")
        app.find("The call returned false")

        app.key("ctrl+shift+k")
        app.click("Compare with branch 1")
        app.find(starting("They part in collect: “receive true"))
        app.click("Show Where They Part")
        app.click("Branches")
        app.click("Branch 1: returned true", "label")
        app.find("The call returned true")

        app.click("Races", "tab")
        app.wait(lambda: len(app.rows("Races")) == 3, "three races")
        app.click(app.widgets(re.compile("instead$"), "button", "Races")[-1])
        app.find("The call returned false")

        app.click(starting("main"), within="Processes")
        app.click("Verdict = false", within="Bindings")
        app.key("o")
        app.click(starting("a constant in"), "label", within="Origin")
        app.find("<main> ! false", within="Code")

    def test_another_random_number_is_drawn(self):
        app = self.launch(harness.SOURCE_DIR / "tests/search/varying.erl", "--call",
                          "varying:dice()")
        app.click("Continue", "label")
        app.find("The call returned true")
        app.click("Races", "tab")
        app.click("Draw 3 instead", "button", within="Races")
        app.click("Why?", "button")
        app.find(re.compile(r"drew 3 from rand:uniform\(6\)"), "label", within="Why")

    def test_each_finding_opens(self):
        app = self.launch(harness.SOURCE_DIR / "tests/search/choices.erl", "--call",
                          "spawn_monitor(fun() -> error(told) end), receive _ -> fine end")
        app.click("Explore", "label")
        app.click("Start", "label")
        app.find("No Schedule Fails")
        app.click("call:1, absorbed in 1 run", "label")
        app.find(starting("fun crashed at"))

    def test_a_long_search_shows_progress_and_stops(self):
        app = self.launch(harness.SOURCE_DIR / "tests/search/choices.erl",
                          "--call", "length(choices:senders(14))")
        app.click("Explore", "label")
        app.click("Start", "label")
        app.wait(lambda: app.widgets(starting("Runs: ")), "progress")
        app.click("Stop", "label")
        app.find(re.compile("not complete: the search was stopped early"))
        app.key("Escape")
        app.gone("Options")
        app.click("Races", "tab")
        app.find(starting("No races"))


if __name__ == "__main__":
    harness.main()
