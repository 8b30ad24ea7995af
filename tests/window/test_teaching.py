"""A lesson in the window, and editing a program."""

import re

import harness
from harness import starting

EXAMPLES = harness.SOURCE_DIR / "data/examples"
PURCHASE = EXAMPLES / "purchase"
LATIN_1 = b"%% coding: latin-1\r\n-module(p).\r\n-export([main/0]).\r\nmain() -> \"\xe9\".\r\n"


class Teaching(harness.WindowTest):
    def test_a_lesson_from_the_empty_window_to_the_fix(self):
        original = (PURCHASE / "purchase.erl").read_text()
        app = self.launch()
        app.click("The Purchase")
        app.find("Your Turn", within="Lesson")
        app.click("Hint")
        app.find(starting("Press Replay All"), within="Lesson")
        app.click("Replay All")
        app.find("Done", within="Lesson")

        app.click("Next Page")
        app.find("2 of 4", within="Lesson")
        app.click("Show Me")
        app.find("Done, with Help", within="Lesson")
        app.click("Next Page")
        app.find("3 of 4", within="Lesson")
        app.click("Next Page")
        app.click("Check")
        app.find(starting("In some run it"), within="Lesson")

        app.click("Edit This File")
        app.find("Editor")
        app.key("ctrl+f")
        app.type("2, Buyer")
        app.find("1 of 1")
        app.key("Escape")
        app.type("3, Buyer")
        app.click("Save and Reload")
        app.find(starting("The run is kept as far as it still fits"))
        app.click("Check")
        app.find(re.compile(r"^It holds in all \d+ runs"), within="Lesson")
        copy = self.scratch / "data/unsend/copies/purchase-1/purchase.erl"
        self.assertEqual(copy.read_text(), original.replace("collect(2", "collect(3"))
        self.assertEqual((PURCHASE / "purchase.erl").read_text(), original)

        app.key("ctrl+w")
        self.assertEqual(app.process.wait(harness.PATIENCE_S), 0)

        app = self.launch(PURCHASE / "4-purchase.lesson")
        app.find("You have met 3 of 4 goals, 1 with help.", within="Lesson")
        app.key("ctrl+shift+Return")
        app.find(re.compile(r"^It holds in all \d+ runs"), within="Lesson")
        app.screenshot("lesson-summary")

    def test_saved_work_reopens_on_its_page_and_can_be_edited(self):
        home = self.scratch / "home"
        home.mkdir()
        app = self.launch(EXAMPLES / "echo/first-message.lesson", env={"HOME": str(home)})
        app.find("1 of 4", within="Lesson")
        for page in 2, 3, 4:
            app.key("alt+Next")
            app.find(f"{page} of 4", within="Lesson")
        app.key("ctrl+s")
        app.click("Save", "label", within="Save the Session")
        app.wait((home / "echo.unsend").exists, "the file in the home folder")
        app.key("ctrl+w")
        app.process.wait(harness.PATIENCE_S)

        app = self.launch(home / "echo.unsend")
        app.find("4 of 4", within="Lesson")
        app.click("Edit This File")
        app.find("Editor")
        app.key("ctrl+f")
        app.type("say, goodbye")
        app.find("1 of 1")
        app.key("Escape")
        app.type("say, self(), goodbye")
        app.click("Save and Reload")
        app.gone("Editor")
        app.click("Check")
        app.find("Done", within="Lesson")

    def test_links_and_large_text(self):
        lesson = self.scratch / "l.lesson"
        lesson.write_text(f"@lesson L\n@program {EXAMPLES}/ring/ring.erl\n@markdown\n@page P\n"
                          "[Look at the races of this run](pane:races)\n\n"
                          "[Look at this line of the code](ring.erl:25)\n")
        app = self.launch(lesson)
        app.click("Look at the races of this run", at=(30, 8))
        app.wait(lambda: "selected" in app.states("Races", "tab"), "the pane to come to the front")
        app.click("Look at this line of the code", at=(30, 8))
        app.key("F9", "ctrl+F9")
        app.find("ring.erl:26", within="Breakpoints")
        height = app.find("P", within="Lesson").box.height
        app.key(*["ctrl+plus"] * 5)
        app.wait(lambda: app.find("P", within="Lesson").box.height > 1.3 * height, "larger text")

    def test_every_branch_is_marked(self):
        app = self.launch(EXAMPLES / "seats/3-shared-memory.lesson")
        app.find("1 of 4", within="Lesson")
        app.key("alt+Next")
        app.find("2 of 4", within="Lesson")
        app.key("ctrl+shift+m")
        app.find(re.compile("1 is at line 8.*1 has line 12 open.*2 has line 20 open"))
        app.screenshot("lesson-branches")

    def test_a_lesson_on_a_small_screen(self):
        app = self.launch(EXAMPLES / "airline/2-airline.lesson")
        app.find("Replay All")
        app.resize(1024, 600)
        paragraph = app.find(starting("Only the desk"), within="Lesson")
        self.assertLess(paragraph.box.bottom, app.find("Your Turn", within="Lesson").box.top)

        self.assertNotIn("Races", app.names("tab"))
        app.click("More Panes")
        app.click("Races", role="label")
        app.wait(lambda: "selected" in app.states("Races", "tab"), "the tab to be in front")

    def test_edits_survive_and_keep_the_form_of_the_file(self):
        real, link = self.scratch / "real", self.scratch / "p.erl"
        real.write_bytes(LATIN_1)
        real.chmod(0o640)
        link.symlink_to(real)
        app = self.launch(link)
        app.click("Edit This File")
        app.find("Editor")
        app.key("ctrl+End")
        app.type("f() -> one\n")
        app.find("p.erl, not saved")

        real.write_bytes(LATIN_1 + b"% from elsewhere\r\n")
        app.key("ctrl+r", "ctrl+w")
        app.click("Cancel", within="Save Your Changes?")
        app.gone("Save Your Changes?")
        app.click("Save and Reload")
        app.click("Replace")
        app.wait(lambda: any(name.startswith("p.erl:") for name in app.names()), "the error")
        self.assertEqual(real.read_bytes(), LATIN_1 + b"f() -> one\r\n")

        app.click("Editor")
        app.key("ctrl+End", "period", "ctrl+w")
        app.click("Save", within="Save Your Changes?")
        self.assertEqual(app.process.wait(harness.PATIENCE_S), 0)
        self.assertEqual(real.read_bytes(), LATIN_1 + b"f() -> one\r\n.")
        self.assertTrue(link.is_symlink())
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)


if __name__ == "__main__":
    harness.main()
