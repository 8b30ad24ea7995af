"""The Files and Commands panes."""

import re

import harness
from harness import starting

NOTES = harness.TOUR.with_name("notes.erl")


class Disk(harness.WindowTest):
    def test_a_file_is_shown_as_of_now_with_its_history(self):
        app = self.launch(NOTES)
        app.click("Continue")
        app.click("Files")
        app.expect_rows("Files", "spool/", 'spool/<b>&note <<"one two">>')
        app.click(starting("spool/<b>"), within="Files", times=2)
        app.find(starting("file:open("), within="Files")
        app.click("Roll back the last change of spool/<b>&note")
        app.find('spool/<b>&note <<"one">>', within="Files")
        app.click(starting("file:open("), within="Files")
        app.key("BackSpace")
        app.expect_rows("Files", "spool/")

    def test_a_command_is_answered(self):
        app = self.launch(NOTES)
        app.click("Continue")
        app.find(re.compile("uname: not found"), within="Console")
        app.click("Commands")
        app.click("Answer uname -s")
        app.find("Answer a Command")
        app.key("End")
        app.type("Plan9\n")
        app.expect_rows("Commands", "uname -s => Plan9")
        app.click("Continue")
        app.find("Plan9", within="Console")
        app.click("Forget the answer to uname -s")
        app.gone("Plan9", within="Console")


if __name__ == "__main__":
    harness.main()
