"""The diagram of a run with many processes, and its reduction to what led to an event."""

import json
import os
import subprocess
import unittest
from pathlib import Path

POOL = Path(__file__).resolve().parent / "programs/pool.erl"


def debug(call, *commands):
    done = subprocess.run([os.environ["UNSEND_CLI"], "debug", POOL, "--call", f"pool:{call}",
                           "--json"], input="".join(f"{each}\n" for each in commands),
                          capture_output=True, text=True, timeout=150, check=False)
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def names(diagram):
    return [lane["text"] for lane in diagram["lanes"]]


class Lanes(unittest.TestCase):
    def test_like_workers_share_a_lane_until_asked(self):
        _, grouped, _, apart, _, again = debug(
            "work(2000)", "continue --result", "show diagram --count=100000", "lane ungroup 5",
            "show diagram --count=1", "lane group 5", "show diagram --count=1")
        self.assertEqual(names(grouped), ["work", "tally", "worker × 2000"])
        self.assertEqual((apart["total"], again["total"]), (2002, 3))
        places = [(mark["x"], mark["y"]) for mark in grouped["marks"]]
        self.assertEqual(len(places), len(set(places)))
        self.assertIn("worker 77: call {add,77}", [mark.get("text") for mark in grouped["marks"]])
        self.assertTrue(all(arrow["y1"] < arrow["y2"] for arrow in grouped["arrows"]))

    def test_now_is_dragged_for_a_whole_group(self):
        def split(diagram):
            marks = [mark for mark in diagram["marks"] if mark.get("grouped")]
            return (max(mark["y"] for mark in marks if mark.get("done")),
                    min(mark["y"] for mark in marks if not mark.get("done")))

        _, _, back, _, on = debug("work(20)", "continue", "lane drag 5 700", "show diagram",
                                  "lane drag 5 1000", "show diagram")
        self.assertTrue(split(back)[0] <= 700 < split(back)[1], split(back))
        self.assertTrue(700 < split(on)[0] <= 1000 < split(on)[1], split(on))

    def test_a_few_workers_keep_their_lanes(self):
        self.assertEqual(debug("work(5)", "continue", "show diagram")[1]["total"], 7)

    def test_those_who_talk_stand_together(self):
        diagram = debug("dine(25)", "continue", "lane ungroup", "show diagram")[2]
        far = [arrow for arrow in diagram["arrows"]
               if arrow["kind"] == "message" and abs(arrow["x2"] - arrow["x1"]) > 120]
        self.assertEqual((diagram["total"], len(far)), (51, 1))

    def test_a_call_and_its_reply_are_one_exchange(self):
        _, folded, _, full = debug("work(3)", "continue", "show diagram", "set library on",
                                   "show diagram")
        marks = {mark["id"]: mark["text"] for mark in folded["marks"] if "text" in mark}
        self.assertEqual([(marks[arrow["from"]], marks[arrow["to"]]) for arrow in folded["arrows"]
                          if arrow["kind"] == "exchange"],
                         [("call {add,1}", "reply 1"), ("call {add,2}", "reply 3"),
                          ("call {add,3}", "reply 6"), ("call get", "reply 6")])
        self.assertNotIn("monitor", "".join(marks.values()))
        self.assertNotIn("exchange", [arrow["kind"] for arrow in full["arrows"]])
        self.assertEqual({arrow.get("if_selected") for arrow in full["arrows"]
                          if arrow["kind"] == "conflict"}, {True})


class Only(unittest.TestCase):
    def test_it_shows_what_a_replay_of_the_event_needs(self):
        events = debug("lose_update(4)", "continue", "show trace")[1]["events"]
        for event in events[5::9]:
            with self.subTest(event["text"]):
                _, _, shown, _, _, needed = debug(
                    "lose_update(4)", "continue", f"only {event['id']}", "show trace", "only off",
                    "roll all", f"replay event {event['id']}")
                shown = {each["id"] for each in shown["events"]}
                self.assertIn(event["id"], shown)
                self.assertLessEqual(shown, {each["id"] for each in needed["events"]})
                self.assertLessEqual({each["kind"] for each in needed["events"]
                                      if each["id"] not in shown}, {"spawn", "send"})

    def test_a_failure_has_its_causes_and_its_deciding_race(self):
        _, only, diagram, trace, processes, console, _, everything = debug(
            "lose_update(50)", "explore", "only failure", "show diagram", "show trace",
            "show processes", "show console", "only off", "show processes")
        self.assertIn("The deciding race: tally", only["text"])
        self.assertEqual(names(diagram), ["lose_update", "tally", "clerk 1", "clerk 2"])
        self.assertEqual((processes["total"], everything["total"]), (4, 55))
        self.assertNotIn("idle", json.dumps(console))
        deciding = [event["id"] for event in trace["events"] if "decides" in event]
        self.assertEqual(len(deciding), 2)
        self.assertEqual(sorted(mark["id"] for mark in diagram["marks"] if "decides" in mark),
                         deciding)

    def test_a_deadlock_has_all_who_wait(self):
        diagram = debug("dine(4)", "continue", "only failure", "show diagram")[2]
        self.assertEqual(diagram["total"], 9)
        self.assertEqual(sum(arrow["end"] == "waits" for arrow in diagram["arrows"]), 4)

    def test_it_lasts_through_a_rollback_but_not_into_a_new_future(self):
        replies = debug("work(3)", "step 0 200", "only 0", "roll all", "show status",
                        "continue", "show status")
        self.assertEqual(["only" in replies[3], "only" in replies[5]], [True, False])


if __name__ == "__main__":
    unittest.main()
