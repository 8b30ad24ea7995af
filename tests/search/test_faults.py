"""Faults, by hand and in a search, through the command line."""

import json
import unittest

from test_search import Scratch, cli, debug


def arguments(call):
    return ["fragile.erl", "--call", f"fragile:{call}"]


def explore(call, *options):
    return json.loads(cli("explore", *arguments(call), "--json", *options).stdout)


def kinds(found):
    return [fault["kind"] for fault in found["faults"]]


class Searching(Scratch):
    def test_each_kind_is_found_saved_explained_and_left_out(self):
        for call, kind, verdict, words in [
                ("takeover()", "partition", "crash", "a partition between boss@"),
                ("ledger(false)", "crash", "crash", "a crash of the node bank@"),
                ("unwatched()", "kill", "deadlock", "a kill of "),
                ("resent()", "reset", "crash", "to port 4000"),
                ("careless()", "write", "crash", "a write that fails")]:
            with self.subTest(kind):
                saved = self.scratch / f"{kind}.unsend"
                plain = explore(call)
                self.assertEqual((plain["verdict"], plain["complete"]), ("ok", True))
                found = explore(call, "--faults", kind, "--save", saved)
                self.assertEqual((found["verdict"], kinds(found)), (verdict, [kind]))
                self.assertIn(words, found["text"])
                self.assertEqual("healed" in found["faults"][0], kind == "partition")

                _, why, _, status = debug([saved], "continue", "why", "why open 1", "show status")
                self.assertEqual(why["causes"][0]["kind"], "fault")
                self.assertEqual(why["causes"][0]["event"], found["faults"][0]["event"])
                self.assertIn(words, why["causes"][0]["text"])
                self.assertEqual(status["status"], "returned")

    def test_giving_up_is_no_failure(self):
        for call, kind in [("ledger(true)", "crash,partition,write"), ("watched()", "kill"),
                           ("strict()", "write")]:
            with self.subTest(call):
                found = explore(call, "--faults", kind)
                self.assertEqual((found["verdict"], found["complete"]), ("ok", True))
                self.assertIn("few_faults", found["assumes"])

    def test_a_run_has_one_fault_unless_more_are_allowed(self):
        self.assertEqual(explore("two_copies()", "--faults", "write")["verdict"], "ok")
        found = explore("two_copies()", "--faults", "write", "--max-faults", "3")
        self.assertEqual(kinds(found), ["write", "write"])

    def test_random_runs_and_workers_list_only_the_fault_that_is_needed(self):
        for options in [("--strategy", "random", "--max-faults", "3"), ("--jobs", "2")]:
            with self.subTest(options):
                found = explore("ledger(false)", "--faults", "crash,partition", *options)
                self.assertEqual(kinds(found), ["crash"])

    def test_an_unknown_kind_is_refused(self):
        for text in "flood", "heal", "kill,", "":
            done = cli("explore", *arguments("strict()"), f"--faults={text}")
            self.assertEqual(done.returncode, 2)
            self.assertIn("A kind of fault is", done.stderr)


class ByHand(Scratch):
    def between_rounds(self, call, *faults):
        """Injects a fault after each line of output, and gives the lines of the reopened run."""
        saved = self.scratch / "run.unsend"
        commands = ["break function io:format/2", "continue"]
        for fault in faults:
            commands += [fault, "continue"]
        replies = debug(arguments(call), *commands, "delete 1", "continue", f"save {saved}")
        self.assertTrue(all(reply["ok"] for reply in replies), replies)
        return json.loads(cli("run", saved, "--json").stdout)["output"].splitlines()

    def test_nothing_crosses_a_partition_until_it_heals(self):
        for sides in "near far", "far near", "far":
            with self.subTest(sides):
                faults = f"fault partition {sides}", f"fault heal {sides}"
                self.assertEqual(
                    self.between_rounds("talk()", *faults),
                    ["{back,pong,1}", "{lost,pang,{badrpc,nodedown}}", "{back,pong,1}"])

    def test_global_splits_and_joins_again(self):
        self.assertEqual(
            self.between_rounds("shared_name()", "fault partition a b", "fault heal a b"),
            ["[a@nohost,a@nohost]", "[a@nohost,b@nohost]", "[a@nohost,a@nohost]"])

    def test_a_rollback_undoes_a_crash_and_a_replay_does_it_again(self):
        start = [arguments("ledger(false)"), "break function timer:sleep/1", "continue",
                 "fault crash bank"]
        [crash] = [item for item in debug(*start, "show faults")[-1]["faults"] if "event" in item]
        *_, faults, nodes = debug(*start, crash["command"], "show faults", "show nodes")
        self.assertTrue(nodes["nodes"][1]["alive"])
        *_, nodes, _, status = debug(*start, crash["command"], faults["faults"][0]["command"],
                                     "show nodes", "continue", "show status")
        self.assertFalse(nodes["nodes"][1]["alive"])
        self.assertIn("{badmatch,{ok,<<>>}}", status["value"])

    def test_each_listed_command_works(self):
        for call, stop in [("talk()", "io:format/2"), ("resent()", "gen_tcp:send/2")]:
            start = [arguments(call), f"break function {stop}", "continue"]
            for fault in debug(*start, "show faults")[-1]["faults"][::3]:
                with self.subTest(fault["command"]):
                    listed = debug(*start, fault["command"], "show faults")[-1]["faults"][0]
                    self.assertEqual((listed["kind"], listed["done"]), (fault["kind"], True))

    def test_a_fault_in_a_run_that_traces(self):
        call = ("P = spawn(timer, sleep, [infinity]), erlang:trace(P, true, [procs]), "
                "receive {trace, P, exit, Reason} -> Reason end")
        *_, end = debug(["fragile.erl", "--call", call], "continue", "fault kill 1", "continue")
        self.assertEqual(end["value"], "killed")

    def test_the_races_of_a_kill_are_the_same_after_a_rollback(self):
        call = ("{_, R} = spawn_monitor(timer, sleep, [infinity]), "
                "receive {'DOWN', R, _, _, Reason} -> Reason end")
        start = [["fragile.erl", "--call", call], "continue", "fault kill 1", "continue"]
        at_end = debug(*start, "show races --each")[-1]
        at_start = debug(*start, "roll all", "show races --each")[-1]
        self.assertEqual(*([race["text"] for race in each["races"]] for each in (at_end, at_start)))
        self.assertTrue(at_end["races"])

    def test_what_cannot_be_injected_is_refused(self):
        refusals = {"fault crash nonode": "first node", "fault crash moon": "no node “moon”",
                    "fault heal near": "no such partition",
                    "fault partition near near": "two nodes",
                    "fault reset 1": "No open connection", "fault kill 99": "no process 99"}
        replies = debug(arguments("talk()"), "break function io:format/2", "continue", *refusals)
        for reply, words in zip(replies[2:], refusals.values(), strict=True):
            self.assertIn(words, reply["error"])


if __name__ == "__main__":
    unittest.main()
