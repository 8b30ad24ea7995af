"""What a search varies besides the schedule, through the command line."""

import json
import unittest

from test_search import Scratch, cli, debug


def arguments(call):
    return ["varying.erl", "--call", f"varying:{call}"]


def explore(call, *options):
    return json.loads(cli("explore", *arguments(call), "--json", *options).stdout)


class Varying(Scratch):
    def test_a_blocking_recv_does_not_double_the_runs(self):
        [found] = debug(arguments("round_trips(8, infinity)"), "explore")
        self.assertEqual((found["verdict"], found["complete"]), ("ok", True))
        self.assertLess(found["runs"], 40)
        [found] = debug(arguments("round_trips(1, 10)"), "explore")
        self.assertEqual(found["verdict"], "crash")

    def test_each_failure_is_found_explained_saved_and_taken_back(self):
        for call, kind, words in [("dice()", "random", "drew 3 from rand:uniform(6)"),
                                  ("elapsed()", "clock", "just after it ticked"),
                                  ("stamps()", "order", "unique_integer"),
                                  ("half_gone()", "exit", "several steps"),
                                  ("token(2500) =:= 1 orelse error(twice)", "traversal", "pieces"),
                                  ("far_monitor()", "late_watch", "reached the other node late"),
                                  ("held_monitor()", "late_watch", "only after its end"),
                                  ("far_nodes()", "late_join", "did so only later"),
                                  ("late_name()", "late_send", "reached the node of far late")]:
            with self.subTest(call):
                saved = self.scratch / "found.unsend"
                found, why = debug(arguments(call), "explore", "why")
                self.assertIn(found["verdict"], ["crash", "deadlock"])
                [cause] = [cause for cause in why["causes"] if cause["kind"] == kind]
                self.assertIn(words, cause["text"])
                self.assertEqual(cause["status"], "returned")

                explore(call, "--save", saved)
                races = debug([saved], "continue", "show races --each")[1]["races"]
                race = next(race for race in races if race["kind"] == kind)
                *_, taken = debug([saved], "continue", race["command"], "show status")
                self.assertEqual(taken["status"], "returned")

    def test_what_was_only_sampled_is_a_gap(self):
        for call, gaps in [("seeded()", []), ("token(1000)", []), ("token(8000)", []),
                           ("token(9000)", ["traversal"]), ("wide_dice()", ["random"]),
                           ("kept_state()", ["random"]), ("many_dice()", ["random"]),
                           ("far_name()", ["distribution"])]:
            with self.subTest(call):
                found = explore(call)
                self.assertEqual((found["verdict"], found["gaps"]), ("ok", gaps))

    def test_a_small_table_is_seen_at_one_moment(self):
        self.assertEqual(explore("token(1000)", "--all")["values"], ["1"])

    def test_random_runs_take_variants(self):
        self.assertEqual(explore("dice()", "--strategy", "random")["verdict"], "crash")

    def test_variants_get_only_their_share(self):
        found = explore("timed(5)")
        self.assertEqual((found["verdict"], found["gaps"]), ("ok", ["clock", "variants"]))

    def test_a_variant_that_is_not_listed_is_refused(self):
        *_, refused = debug(arguments("dice()"), "continue", "take race 0 --variant=7")
        self.assertIn("no such variant", json.dumps(refused))


if __name__ == "__main__":
    unittest.main()
