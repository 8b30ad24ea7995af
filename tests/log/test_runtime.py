"""Streams, keys, tracing and suspending, as they are undone, searched and saved."""

import json
import unittest

from helpers import PROGRAMS, Case, cli

TRACES = "['receive',send,'receive',call,return_from,send,exit]"


def call(name):
    return [PROGRAMS / "observed.erl", "--call", f"observed:{name}()"]


class Runtime(Case):
    def explore(self, name):
        return json.loads(cli("explore", *call(name), "--json").stdout)

    def test_a_saved_run_opens_as_it_was(self):
        for name in "streams", "keys", "traced", "suspended":
            with self.subTest(name):
                saved = self.scratch / f"{name}.unsend"
                first, events, _ = self.debug([*call(name), "--seed=3"], "continue", "show trace",
                                              f'save "{saved}"')
                reopened, _, again = self.debug([saved], "show trace", "roll all", "continue")
                self.assertEqual(first["status"], "returned")
                self.assertEqual((reopened, again["value"]), (events, first["value"]))

    def test_a_context_forgets_what_was_rolled_back(self):
        first, _, _, second = self.debug(call("streams"), "continue", "roll receive 0", "take 1 1",
                                         "continue")
        self.assertEqual((first["value"], second["value"]),
                         ("'start left right '", "'start right left '"))

    def test_random_bytes_follow_the_seed_and_are_a_gap_in_a_search(self):
        values = [self.debug([*call("keys"), f"--seed={seed}"], "continue")[0]["value"]
                  for seed in (1, 1, 2)]
        self.assertEqual(values[0], values[1])
        self.assertNotEqual(values[0], values[2])
        self.assertEqual(self.explore("keys")["gaps"], ["random"])

    def test_no_schedule_changes_the_order_of_traces_or_moves_a_suspended_process(self):
        for name, value in ("traced", TRACES), ("suspended", "{false,true}"):
            with self.subTest(name):
                found = self.explore(name)
                self.assertEqual((found["verdict"], found["values"]), ("ok", [value]))

    def test_a_suspension_that_never_ends_is_named(self):
        self.assertEqual(self.explore("stuck")["verdict"], "deadlock")
        _, waits = self.debug(call("stuck"), "continue", "show waits")
        self.assertIn("fun in stuck is suspended by stuck.", json.dumps(waits))

    def test_two_readings_of_the_clock_differ(self):
        source = self.module("main() -> length(lists:usort([os:timestamp() || _ <- \"abcde\"])).")
        self.assertEqual(self.debug([source], "continue")[0]["value"], "5")


if __name__ == "__main__":
    unittest.main()
