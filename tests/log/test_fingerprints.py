"""A run that is made again is the run that was stored, or else the difference is reported."""

import gzip
import json
import shutil
import unittest

from helpers import EXAMPLES, HERE, Case, cli

RACE = """main() -> Self = self(), Table = ets:new(t, []),
    [spawn(fun() -> Self ! {N, lists:seq(1, 500) ++ [deep]} end) || N <- [1, 2]],
    ets:insert(Table, {key, written}),
    io:format("printed~n"),
    receive {First, _} -> First end."""


class Stored(Case):
    def setUp(self):
        super().setUp()
        self.file = self.scratch / "run.unsend"
        self.save = f"save '{self.file}'"

    def read(self):
        return json.loads(gzip.decompress(self.file.read_bytes()))

    def write_file(self, content):
        self.file.write_bytes(gzip.compress(json.dumps(content).encode()))

    def tamper(self, old, new):
        content = self.read()
        source, = (each for each in content["program"]["sources"]["files"]
                   if each["path"].endswith("/m.erl"))
        self.assertIn(old, source["text"])
        source["text"] = source["text"].replace(old, new)
        self.write_file(content)

    def replies(self, *commands):
        done = cli("debug", self.file, "--json", typed="\n".join(commands))
        return [json.loads(line) for line in done.stdout.splitlines()]


class Files(Stored):
    def test_any_difference_is_refused_with_its_place(self):
        for old, new, place in [
            ("[deep]", "[other]", "“send” of fun in main 1 differs, at m.erl:3"),
            ("written", "other", "event 4 the “write” of main differs, at m.erl:4"),
            ("printed", "other", "event 5 the “output” of main differs"),
            ('io:format("printed~n")', "ok", "At event 5 "),
            ('io:format("printed~n")', 'io:format("printed~n"), io:nl()', "At event "),
            ("-> First end", "-> -First end", "“exit” of main differs"),
            ("-> First end", "-> Self ! First end", "ended, but now it sends a message at m.erl:6"),
        ]:
            with self.subTest(new):
                self.debug([self.module(RACE)], "continue", self.save)
                self.tamper(old, new)
                before = self.file.read_bytes()
                said = self.refused("run", self.file, "--save", self.file)
                self.assertRegex(said, f"run.unsend.*not come out as it was stored.*{place}")
                self.assertEqual(self.file.read_bytes(), before)

    def test_a_long_run_is_placed_within_a_stretch(self):
        source = self.module("main() -> [self() ! min(N, 9000) || N <- lists:seq(1, 9001)], ok.")
        self.debug([source], "continue", self.save)
        self.tamper("9000)", "5000)")
        self.assertIn("One of the events 4999 to 5001 differs", self.refused("run", self.file))

    def test_shared_terms_are_not_written_out(self):
        source = self.module("""main() -> grow(50000, [], <<>>, #{}, 1).
            grow(0, _, _, _, _) -> ok;
            grow(N, List, Binary, Map, Tree) -> self() ! {List, Binary, Map, Tree},
                grow(N - 1, [N | List], <<Binary/binary, N:800>>, Map#{N => N}, {Tree, Tree}).""")
        self.assertEqual(cli("run", source, "--save", self.file).stdout, "Returned ok\n")
        self.assertEqual(cli("run", self.file).stdout, "Returned ok\n")

    def test_an_edited_fun_prints_the_same_whatever_was_evaluated(self):
        source = self.module('main() -> Fun = none,\n'
                             'self() ! go, io:write(Fun), term_to_binary(Fun).')
        first = self.debug([source], "eval 0 fun() -> 1 end", "run to m.erl 3",
                           "edit 0 Fun fun(X) -> X end", "continue", self.save)[3]
        again = self.debug([self.file], "continue")[0]
        self.assertIn("#Fun<", first["output"])
        self.assertEqual((again["output"], again["value"]), (first["output"], first["value"]))

    def test_a_branch_that_differs_is_not_entered_and_not_lost(self):
        self.debug([self.module(RACE.replace("-> First end", "-> element(First, {a, b}) end"))],
                   "continue", "roll receive 0", "take 0 1", "continue", self.save)
        self.tamper("{a, b}", "{c, b}")
        stored = self.read()["runs"][0]
        refused, compared, status, _ = self.replies("branch go 1", "branch compare 1",
                                                    "show status", self.save)
        for reply in refused, compared:
            self.assertIn("“exit” of main differs", reply["error"])
        self.assertEqual((status["branch"], status["value"]), (2, "b"))
        self.assertEqual(self.read()["runs"][0], stored)

    def test_an_old_run_that_fits_in_part_stays_whole(self):
        text = gzip.decompress((HERE / "version-1-append.unsend").read_bytes())
        content = json.loads(text)
        schedule = content["runs"][0]["schedule"]
        schedule["decisions"] = schedule["decisions"][:-1] + "p"
        self.write_file(content)
        branches, _ = self.replies("show branches", self.save)
        self.assertEqual([each["current"] for each in branches["branches"]], [False, True])
        self.assertEqual(self.read()["runs"][0]["schedule"], schedule)

    def test_our_own_modules_come_from_the_file(self):
        self.debug([self.module("main() -> io:nl().")], "continue", self.save)
        content = self.read()
        for each in content["program"]["sources"]["files"]:
            if each["path"].endswith("/unsend_patch_io.erl"):
                each["text"] += "\n%% as saved\n"
                path = each["path"]
        self.write_file(content)
        self.assertIn("%% as saved", self.replies(f"show source {path}")[0]["text"])

    def test_a_behaviour_that_is_not_known(self):
        self.debug([self.module("main() -> ok.")], self.save)
        content = self.read()
        content["program"]["legacy"] = ["of_the_future"]
        self.write_file(content)
        self.assertRegex(self.refused("run", self.file), "newer Unsend.*of_the_future")


class Reloading(Stored):
    def test_another_branch_outlasts_an_edit_that_it_does_not_fit(self):
        ask = self.converse(self.module(RACE))
        ask("continue", "roll receive 0", "take 0 1", "continue")
        self.module(RACE.replace("receive {First, _}", "receive {2 = First, _}"))
        self.assertNotIn("notice", ask("reload"))
        part = ask("branch go 1")
        self.assertRegex(part["notice"], "as far as it still fits.*kept as branch 1")
        self.assertEqual(part["branch"], 3)
        self.module(RACE)
        whole = ask("reload", "branch go 1")
        self.assertEqual((whole["branch"], whole["value"], "notice" in whole), (1, "1", False))


class Proofs(Stored):
    def setUp(self):
        super().setUp()
        self.lesson = self.copy_lesson("teacher")
        self.debug([self.lesson], "lesson solve 1", "lesson page 2", "roll all", self.save)

    def copy_lesson(self, name):
        return shutil.copytree(EXAMPLES / "purchase", self.scratch / name) / "4-purchase.lesson"

    def mark(self, lesson):
        return json.loads(cli("mark", lesson, self.file, "--page", 1, "--json").stdout)["goals"][0]

    def test_a_proof_that_differs_meets_nothing(self):
        self.assertEqual(self.mark(self.lesson)["result"], "met")
        content = self.read()
        proof = next(iter(content["proofs"].values()))
        count, marks = proof["fingerprint"].split(":")
        proof["fingerprint"] = f"{count}:{marks[:4]}--{marks[6:]}"
        self.write_file(content)
        goal = self.mark(self.lesson)
        self.assertEqual(goal["result"], "unmet")
        self.assertRegex(goal["finding"], "not come out as it was stored. At event 3")

    def test_the_teachers_sources_may_be_others(self):
        lesson = self.copy_lesson("other")
        source = lesson.with_name("purchase.erl")
        source.write_text(source.read_text() + "\n%% For next year.\n")
        self.assertEqual(self.mark(lesson)["result"], "met")


if __name__ == "__main__":
    unittest.main()
