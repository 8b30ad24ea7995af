"""The Tests page: from a project's folder to a failed assertion, by clicks."""

import re
import shutil
from xml.etree import ElementTree

import harness

PROJECT = harness.SOURCE_DIR / "data/examples/cloakroom"
FLAKY = "cloakroom_tests:two_guests_test"
DIARY = """-module(diary_tests).
-export([kept_test/0, plain_test/0]).
kept_test() ->
    _ = file:write_file("diary", "x"),
    receive after 1 -> ok end,
    {ok, <<"x">>} = file:read_file("diary").
plain_test() -> ok.
"""


class Tests(harness.WindowTest):
    def test_a_flaky_test_is_found_opened_and_fixed(self):
        project = shutil.copytree(PROJECT, self.scratch / "cloak <b>& room")
        app = self.launch(project)
        app.resize(1366, 768)
        app.find("2 tests", "label")
        app.click("Run All")
        app.find("2 tests passed, 0 failed.", "label")

        app.click("Explore All")
        app.find(harness.starting("1 test passed, 1 failed (1 is flaky)"), "label")
        app.find(re.compile("ets:info"), "label", within="Failures")
        app.screenshot("tests")
        app.click("Only Failed")
        app.wait(lambda: len(app.rows("Tests")) == 2, "a unit and its failed test")
        app.click("Only Failed")

        app.click(f"Go to the failure of {FLAKY}")
        app.find(FLAKY, "label")
        app.wait(lambda: any(re.search(r"Coats.*\[(\w+), ?\1\]", row)
                             for row in app.rows("Bindings")), "one coat, twice")
        app.click("Trace", "tab")
        app.wait(lambda: any("ets:lookup_element" in row for row in app.rows("Trace")), "the trace")
        self.assertEqual([row for row in app.rows("Trace") if "unsend_" in row], [])
        app.screenshot("tests-failure")

        source = project / "src/cloakroom.erl"
        source.write_text(source.read_text().replace(
            "ets:info(Pegs, size) + 1", "ets:update_counter(Pegs, last, 1, {last, 0})"))
        app.click("Tests", "button")
        app.hover(harness.starting("two_guests_test"), within="Tests")
        app.click(f"Explore {FLAKY}")
        app.find(harness.starting("1 test passed, 0 failed."), "label")
        app.find("No Failures", "label")

        source.write_text(source.read_text().replace("Ticket, 2)", "Ticket, 1)"))
        app.click("Run All")
        app.click("Go to the failure of cloakroom_tests:one_guest_test")
        app.find(re.compile("one_guest_test failed: .*expected raincoat, got 1"), "label")

    def test_faults_are_tried_and_the_results_exported(self):
        project = self.scratch / "diary"
        (project / "test").mkdir(parents=True)
        (project / "rebar.config").touch()
        (project / "test/diary_tests.erl").write_text(DIARY)
        app = self.launch(project)
        app.click("Seconds to Explore Each Test", at=(10, 10))
        app.key("ctrl+a")
        app.type("600\t")
        app.click("Explore All")
        app.find(harness.starting("2 tests passed"), "label")
        app.click("Options", "label")
        app.click("Write", "label")
        app.key("Escape")
        app.hover(harness.starting("kept_test"), within="Tests")
        app.click("Explore diary_tests:kept_test")
        app.find(re.compile("write that fails"), "label", within="Failures")

        report = self.scratch / "a <b> & c.xml"
        app.click("Export…")
        app.find("Name:", "label")
        app.key("ctrl+a")
        app.type(f"{report}\n")
        app.find(f"Wrote 2 results to “{report.name}”", "label")
        suite, = ElementTree.parse(report).getroot()
        self.assertEqual({case.get("name"): [part.tag for part in case] for case in suite},
                         {"kept_test": ["failure"], "plain_test": []})

    def test_a_test_is_debugged_by_keys_and_a_call_can_be_chosen(self):
        app = self.launch(PROJECT)
        app.click("Filter the Tests")
        app.type("one_")
        app.wait(lambda: len(app.rows("Tests")) == 2, "a unit and one test")
        app.click(harness.starting("one_guest_test"), within="Tests")
        app.key("Return")
        app.find("cloakroom_tests:one_guest_test", "label")
        app.key("ctrl+shift+t")
        app.click("Start From a Call…")
        app.find("Entry Call")


if __name__ == "__main__":
    harness.main()
