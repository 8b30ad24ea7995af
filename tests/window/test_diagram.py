"""The space-time diagram, with a real pointer and keys."""

import json
import re
import subprocess
from xml.etree import ElementTree

import harness

GALLERY = harness.SOURCE_DIR / "tests/diagram/programs/gallery.erl"
POOL = GALLERY.with_name("pool.erl")
VIEW = "Space-Time Diagram"
HEADER = 46
ROW = 28


class Diagram(harness.WindowTest):
    def open(self, call="crowd(2)"):
        """Run the call, and learn from the terminal program where the marks must be."""
        arguments = [GALLERY, "--call", f"gallery:{call}"]
        replies = subprocess.check_output(
            [harness.UNSEND.with_name("unsend-cli"), "debug", *arguments, "--json"],
            input="continue\nshow diagram\n", text=True)
        self.scene = json.loads(replies.splitlines()[-1])
        self.app = self.launch(*arguments)
        self.app.click("Continue")
        self.app.find(re.compile(r"^exit, returning"), within="History")
        self.app.key("alt+0")
        self.stretch = self.app.find(VIEW).box.width / self.scene["width"]
        self.assertTrue(0.8 <= self.stretch <= 2)

    def point(self, x, y):
        return round(x * self.stretch), round(y + HEADER)

    def mark(self, text):
        mark = next(mark for mark in self.scene["marks"] if mark.get("text") == text)
        return self.point(mark["x"], mark["y"])

    def name_of_lane(self, process):
        return self.point(self.scene["lanes"][process]["x"], -HEADER / 2)

    def assert_selected(self, text):
        self.app.wait(lambda: self.app.description(VIEW) == text, f"{text} to be selected")

    def test_traffic_is_rolled_back_by_its_send(self):
        self.open("talk()")
        app = self.app
        app.click(VIEW, at=self.mark('send <<"ping">> → #Port<0.1001>'))
        self.assert_selected('send <<"ping">> → #Port<0.1001>')
        app.screenshot("traffic")
        app.click(re.compile("^Roll back transmit"), within="Diagram")
        app.find(re.compile(r"^Undid \d+ events in 2 processes"))

    def test_pointer(self):
        self.open()
        app = self.app
        hello = self.mark("{hello,1}")
        app.wait(lambda: app.colour_at(VIEW, hello) == (0xc6, 0x46, 0x00), "the mark in its colour")

        app.click(VIEW, at=hello)
        self.assert_selected("send {hello,1} → crowd")
        app.find(re.compile(r"undo 5 events"))
        app.click("Roll back send 0", within="Diagram")
        app.find(re.compile(r"^Undid 5 events"))
        app.wait(lambda: min(app.colour_at(VIEW, hello)) > 0x80, "the mark to be dimmed")

        app.click(VIEW, at=hello, times=2)
        app.find(re.compile(r"^(Did|Redid|Replayed) 1 event"))

        app.right_click(VIEW, at=self.mark("{hello,2}"))
        app.click("Go to the Receiver")
        self.assert_selected("receive {hello,2} ← fun in crowd 2")

    def test_drag_now(self):
        self.open()
        app = self.app
        lane = self.scene["lanes"][2]
        line = self.point(lane["x"], lane["now"])
        above_send = self.mark("{hello,2}")[1] - ROW // 2
        app.wait(lambda: min(app.colour_at(VIEW, (line[0] + 30, line[1]))) < 0xa0, "the line")

        app.drag(VIEW, at=line, by=(0, above_send - line[1]))
        app.click(VIEW, at=self.name_of_lane(0))
        app.click("History", role="label")
        app.find("Replay receive 1")
        app.find("Roll back receive 0")

    def test_keyboard(self):
        self.open()
        app = self.app
        app.click(VIEW, at=self.name_of_lane(1))
        for key, text in (("Up", "exit, returning {hello,1}"), ("Up", "send {hello,1} → crowd"),
                          ("Right", "send {hello,2} → crowd"),
                          ("g", "receive {hello,2} ← fun in crowd 2")):
            app.key(key)
            self.assert_selected(text)
        app.key("BackSpace")
        app.find(re.compile(r"^Undid 2 events"))

        app.key("h")
        app.find("Show 1 Hidden Lane", role="button")
        app.key("a")
        app.gone("Show 1 Hidden Lane")

    def test_lanes_filter_and_export(self):
        self.open()
        app = self.app
        app.right_click(VIEW, at=self.name_of_lane(2))
        app.click("Hide Lane")
        app.find("Show 1 Hidden Lane", role="button")

        app.click("Filter Messages")
        app.find("Message Pattern")
        app.type("{bye")
        app.find(re.compile("syntax"), within="Diagram")
        app.type("}")
        app.find("No message matches")
        app.key("ctrl+a")
        app.type("{hello, _}")
        app.gone("No message matches")

        app.click("Diagram Menu")
        app.click("Export as SVG…")
        app.find("Export", role="label")
        app.key("ctrl+a")
        app.type(f"{self.scratch}/it's a run.svg\n")
        app.find(re.compile("^Exported the diagram"))
        labels = [text.text for text in ElementTree.parse(self.scratch / "it's a run.svg").iter(
            "{http://www.w3.org/2000/svg}text")]
        self.assertIn("{hello,1}", labels)
        self.assertIn("receive {hello,2} ← fun in crowd 2", labels)
        self.assertFalse([label for label in labels if label.startswith("spawn")])

    def test_zoom_pan_and_fold(self):
        self.open()
        app = self.app
        x, y = self.mark("{hello,2}")
        app.click(VIEW, at=self.name_of_lane(1), times=2)
        folded = self.scene["width"] - 120 + 36
        stretch = min(2, app.find(VIEW).box.width / folded)
        moved = round((self.scene["lanes"][2]["x"] - 120 + 36) * stretch), y
        app.wait(lambda: app.colour_at(VIEW, moved) == (0x1a, 0x8a, 0x55), "lane 2 to move left")

        app.key("a", *["plus"] * 6)
        for _ in range(3):
            app.drag(VIEW, at=(60, 150), by=(300, 200))
        spawn = self.scene["marks"][0]
        app.click(VIEW, at=(spawn["x"] * 3, spawn["y"] * 3 + HEADER))
        app.wait(lambda: app.description(VIEW) == "spawn fun in crowd 1", "the spawn")

        app.key("0")
        app.wait(lambda: app.colour_at(VIEW, (x, y)) == (0x1a, 0x8a, 0x55), "the usual size")


def find_now(app, x):
    """The height of the lowest dark pixel at x: at the end of a run, that is on the line."""
    box = app.find(VIEW).box
    column = app.colours_from(VIEW, (x, 0), box.height)
    return max((y for y in range(HEADER, box.height) if max(column[y]) < 0x80), default=None)


class Many(harness.WindowTest):
    def test_like_workers_share_a_lane_that_opens(self):
        app = self.launch(POOL, "--call", "pool:work(2000)")
        app.click("Continue")
        app.find(re.compile("^The call returned"))
        app.screenshot("2000-grouped")
        group = (round(app.find(VIEW).box.width * 344 / 492), HEADER // 2)
        line = app.wait(lambda: find_now(app, group[0] + 40), "the line")
        app.drag(VIEW, at=(group[0] + 40, line), by=(0, HEADER + ROW - line))
        app.find(re.compile(r"^23,?\d\d\d / "), "label")
        app.right_click(VIEW, at=group)
        app.click("Give Each Its Own Lane")
        app.click(VIEW, at=(60, HEADER // 2))
        app.key(*["minus"] * 6)
        app.right_click(VIEW, at=(app.find(VIEW).box.width - 60, HEADER // 2))
        app.find("Fold Like Processes Into One Lane")
        app.key("Escape")
        app.screenshot("2000-apart")

    def test_a_failure_opens_with_only_what_led_to_it(self):
        app = self.launch(POOL, "--call", "pool:lose_update(45)")
        app.click("Explore", "label")
        app.click("Start", "label")
        app.find("Crash Found")
        app.key("Return")
        app.find(re.compile("^Only what led to the end of lose_update. The deciding race: tally"))
        app.wait(lambda: len(app.rows("Processes")) == 4, "four processes")
        app.click("Go to the Race")
        app.find("The Deciding Race", within="History")
        app.screenshot("only-failure")
        app.key("ctrl+s")
        app.find("Save the Session")
        app.key("ctrl+a")
        app.type(f"{self.scratch}/run.unsend\n")
        saved = app.wait(lambda: next(self.scratch.glob("*.unsend"), None), "the file")

        app.close()
        app = self.launch(saved)
        app.find(re.compile("^Only what led to the end of lose_update"))
        app.click("Show Everything")
        app.find(re.compile("bystander 1"), within="Processes")
        app.right_click(re.compile("^receive done"), within="History")
        app.click("Only What Led to This")
        app.find(re.compile("^Only what led to “receive done"))
        app.gone(re.compile("bystander 1"), within="Processes")
        app.click(re.compile("^spawn tally"), within="History")
        app.key("c")
        app.find(re.compile("^Only what led to “spawn tally"))


if __name__ == "__main__":
    harness.main()
