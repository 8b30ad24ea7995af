"""Rollback and replay by pointing, on the examples."""

import re

import harness
from harness import example, starting

SOLD = "Seat sold!"


class Airline(harness.WindowTest):
    def replay(self):
        app = self.launch(*example("airline"))
        app.click("Replay All")
        app.expect_rows("Console", SOLD, SOLD, SOLD, SOLD, "Agent1 done!", "Agent2 done!")
        return app

    def test_send_and_spawn(self):
        app = self.replay()
        app.find("Nothing can move: 1 process waits for a message")
        app.click(starting("main"), within="Processes")
        app.hover("Roll back send 15")
        app.find("Would undo 13 events in 3 processes", within="Status")
        app.click("Roll back send 15")
        app.find("Undid 13 events in 3 processes", within="Status")
        app.find("<ask 2> ! {booked,0}", within="Code")
        app.expect_rows("Bindings", "Agent = <ask 2>", "Free = 0")
        app.expect_rows("Stack", "desk(0)")
        app.expect_rows("Mailbox", "{numOfSeats,<ask 1>} → main")
        app.expect_rows("Console", SOLD, SOLD, SOLD, SOLD)
        app.find("receive {booked,0} ← main — its message is unsent", within="Roll Log")

        app.click("Replay receive 16", within="History")
        app.find("Roll back receive 16", within="History")
        app.expect_rows("Mailbox", "{booked,0} → ask 2")

        app.click("Roll back spawn 2", within="Processes")
        app.wait(lambda: len(app.rows("Processes")) == 2, "one agent to be left")
        app.expect_rows("Console")
        app.click("Replay all that it undid")
        app.expect_rows("Console", SOLD, SOLD, SOLD, SOLD)

        app.key("alt+Left")
        app.expect_rows("Console")
        app.key("alt+Right")
        app.expect_rows("Console", SOLD, SOLD, SOLD, SOLD)
        app.click("Go back to the call that printed it")
        app.expect_rows("Bindings", "Agent = <ask 1>", "Free = 3")
        app.click("Roll Back All")
        app.expect_rows("Processes", "main")

    def test_keyboard_and_other_choice(self):
        app = self.replay()
        app.key("alt+1", "Home")
        app.find("receive {numOfSeats,<ask 2>} ← ask 2", within="History")
        app.key("alt+3", "Home")
        app.find("Roll back spawn 1", within="History")
        app.key("Down", "Down")
        app.find("Would undo 46 events in 3 processes", within="Status")
        app.key("BackSpace")
        app.expect_rows("Mailbox", "{numOfSeats,<ask 1>} → main",
                        "{numOfSeats,<ask 2>} → main")

        app.click("Take message 1")
        app.expect_rows("Bindings", "Agent = <ask 2>", "Free = 3")
        app.click("Only the Selected Process")
        app.expect_rows("Mailbox", "{numOfSeats,<ask 1>}")

        app.right_click("receive {numOfSeats,<ask 2>} ← ask 2", within="History")
        app.click("Go to the Sender")
        sent = "send {numOfSeats,<ask 2>} → main"
        app.wait(lambda: "selected" in app.states(sent, "list item"))
        app.key("alt+3", "Home", "g")
        app.find("Roll back spawn 1", within="History")

    def test_slider_search_bookmark_and_play(self):
        app = self.replay()
        app.key("ctrl+d")
        app.find("Add Bookmark")
        app.type("<sold out>\n")
        app.gone("Add Bookmark")

        slider = app.find("Position in the Run")
        width, height = slider.box.width, slider.box.height
        app.drag(slider, by=(-width, 0), at=(width - 2, height // 2))
        app.find("0 / 50", within="Status")

        app.key("ctrl+shift+f")
        app.type("seats,1")
        app.expect_rows("Trace", "now", "send {seats,1} → ask 1", "receive {seats,1} ← main",
                        "send {seats,1} → ask 2", "receive {seats,1} ← main")
        app.key("ctrl+a")
        app.type("{booked, N} when N < 1")
        app.click("Pattern")
        app.expect_rows("Trace", "now", "send {booked,0} → ask 2", "receive {booked,0} ← main")

        app.click("Speed and Scheduler")
        app.click("Random, with seed")
        app.find("Events per Second", role="slider")
        app.key("shift+Tab", "End", "Escape")
        app.gone("Round robin")
        app.key("ctrl+p")
        app.find(SOLD, within="Console")
        app.key("F6", "ctrl+shift+F5")
        app.find("0 / 50", within="Status")
        app.click("Bookmarks")
        app.expect_rows("Bookmarks", "<sold out>")
        app.right_click("<sold out>", within="Bookmarks")
        app.click("Edit the Note…")
        app.find("Edit Bookmark")
        app.key("End")
        app.type(", and one more\n")
        app.expect_rows("Bookmarks", "<sold out>, and one more")
        app.click("Go to bookmark 1")
        app.find("50 / 50", within="Status")
        app.click("Remove bookmark 1")
        app.expect_rows("Bookmarks")


class Calculator(harness.WindowTest):
    def test_register(self):
        app = self.launch(*example("calculator"))
        app.click("Continue")
        app.expect_rows("Map Info", "server", "log", "square", "adder")
        app.find("{100,0}", within="Console")
        app.click("Roll back register log", within="Map Info")
        app.expect_rows("Map Info", "server")
        app.expect_rows("Console")
        app.find("register(log, <log>)", within="Code")
        app.click("Replay register log", within="History")
        app.expect_rows("Map Info", "server", "log")


class WorkerPool(harness.WindowTest):
    def test_from_the_crash_to_its_cause(self):
        app = self.launch(*example("pool"))
        app.click("Continue")
        app.find(re.compile(r"crashed at pool_worker.erl:21: .*badmatch"))
        app.expect_rows("Map Info", "pool", "pool_manager", "worker_1 (ghost)", "worker_2",
                        "worker_1")

        app.resize(1100, 758)
        app.resize(1024, 768)
        line = app.find(re.compile(r"\{mfargs,"), "label", "Console")
        app.wait(app.is_idle, "the window to stop drawing")
        app.click("Console", "list", button=7, times=2)
        app.wait(lambda: app.find(line.name, "label", "Console").extents.left < line.extents.left,
                 "a long line to scroll")
        app.resize(1366, 768)

        app.click("Go to Just Before")
        app.expect_rows("Map Info", "pool", "pool_manager", "worker_1", "worker_2")
        app.expect_rows("Console")
        app.find("N = 4", within="Bindings")
        app.click("Details")
        app.find(starting("State = {busy,"), within="Details")
        app.find("is linked to it", within="Details")

        worker = starting("worker_2")
        flat = app.find(worker, "list item", "Processes").children[0].box.left
        app.click("Supervision Tree")
        app.wait(lambda: app.find(worker, "list item", "Processes").children[0].box.left > flat)

        past = app.rows("History")
        app.right_click(past[past.index("now") - 1], within="History")
        app.click("Go to the Sender")
        call = app.find(re.compile(r"^call .*\{square,4\}"), "list item", "History")
        app.find(starting("reply"), within="History")
        app.click(call, times=2)
        app.find(starting("monitor("), within="History")


if __name__ == "__main__":
    harness.main()
