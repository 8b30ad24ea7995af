"""A mark is right, says what went wrong, and comes within its time limit."""

import json
import re
import subprocess
import unittest
from contextlib import contextmanager

from test_confinement import CLI, Case, module

RACE = """main() -> Self = self(), [spawn(fun() -> Self ! N end) || N <- [1, 2]],
    First = receive A -> A end, receive _ -> ok end, finish(First).\n"""


class MarkCase(Case):
    def lesson(self, *lines):
        self.write({"course/sum.lesson": "\n".join(["@lesson L", "@program sum.erl", *lines, ""])})

    def goal(self, body, *checks, options=()):
        self.lesson("@page P", "@goal G", *(f"@check {check}" for check in checks))
        self.write({"ann/sum.erl": module(body)})
        done = self.cli("mark", "sum.lesson", "../ann", "--json", *options)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)["goals"][0]

    def session(self, *commands):
        done = self.cli("debug", "sum.lesson", "--json", typed="\n".join(commands))
        return [json.loads(line) for line in done.stdout.splitlines()]

    @contextmanager
    def interact(self):
        def ask(command):
            print(command, file=cli.stdin, flush=True)
            return json.loads(cli.stdout.readline())

        with subprocess.Popen([CLI, "debug", "sum.lesson", "--json"], cwd=self.root / "course",
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cli:
            yield ask

    def results(self, path):
        goals = json.loads(self.cli("mark", "sum.lesson", path, "--json").stdout)["goals"]
        return [goal["result"] + "*" * goal.get("shown", False) for goal in goals]


class Findings(MarkCase):
    def test_they_are_plain_and_have_a_reason(self):
        printing = 'finish(N) -> [io:format("sold~n") || _ <- lists:seq(1, N + 2)].'
        for finish, check, finding, why in [
            ("finish(N) -> N.", "always returned 1", "it returned 2, not 1.", "is 2 because"),
            ("finish(N) -> N.", "always not returned 2", "2, which it must not", "because"),
            (printing, "always printed 3 times sold", "printed “sold” 4 times, not 3.", "prints"),
            ('finish(N) -> io:format("is ~w~n", [N]).', "always printed is 1",
             "never printed “is 1”.", "prints “is 2” because"),
            ("finish(N) -> 1 = N.", "safe", "main crashed with {badmatch,2}", "because"),
            ("finish(N) -> 1 = N.", "always returned 1", "crashed with", "crashes with"),
            ("finish(1) -> ok; finish(2) -> receive x -> x end.", "always not deadlocked",
             "deadlocked: main waits", "waits for ever because"),
            ("finish(_) -> 7.", "always returned 1", "returned 7, not 1", "in every schedule"),
        ]:
            with self.subTest(check, finish=finish):
                goal = self.goal(RACE + finish, check)
                self.assertEqual(goal["result"], "unmet")
                self.assertIn(finding, goal["finding"])
                self.assertIn(why, goal["why"])

    def test_a_crash_is_no_deadlock(self):
        self.assertEqual([self.goal(RACE + "finish(N) -> 1 = N.", f"always not {check}")["result"]
                          for check in ("crashed", "deadlocked")], ["unmet", "met"])

    def test_the_failing_run_is_saved(self):
        self.goal(RACE + "finish(N) -> N.", "always returned 1", options=["--save=../run.unsend"])
        ran = self.cli("run", "../run.unsend", "--json")
        self.assertEqual(json.loads(ran.stdout)["value"], "2")

    def test_a_fix_must_keep_the_concurrency(self):
        checks = "always returned 1", "at least 2 runs"
        self.assertEqual(self.goal(RACE + "finish(_) -> 1.", *checks)["result"], "met")
        self.assertIn("only 1 run, not at least 2", self.goal("main() -> 1.", *checks)["finding"])


class Limits(MarkCase):
    def test_a_run_without_end(self):
        for body in "main() -> main().", "main() -> self() ! a, receive a -> main() end.":
            goal = self.goal(body, "safe", options=["--time=0.3", "--save=../run.unsend"])
            self.assertEqual(goal["result"], "unmet")
            self.assertIn("never ends", goal["finding"])
            opened = self.cli("debug", "../run.unsend", "--json", typed="roll all")
            self.assertNotEqual(json.loads(opened.stdout)["text"], "Nothing moved")

    def test_one_schedule_without_end(self):
        goal = self.goal(RACE + "finish(1) -> ok; finish(2) -> finish(2).", "safe",
                         options=["--time=1"])
        self.assertIn("never ends", goal["finding"])

    def test_more_runs_than_time(self):
        goal = self.goal("""main() -> Self = self(), All = lists:seq(1, 12),
            [spawn(fun() -> Self ! N end) || N <- All],
            [receive _ -> lists:seq(1, 9999) end || _ <- All].""", "safe", options=["--time=1"])
        self.assertEqual((goal["result"], goal["complete"]), ("met", False))
        self.assertLess(goal["runs"], 10000)

    def test_loading_without_end(self):
        self.write({"ann/sum.erl": module("-compile({parse_transform, spin})."),
                    "ann/spin.erl": "-module(spin). -export([parse_transform/2]).\n"
                                    "parse_transform(A, B) -> parse_transform(A, B).\n"})
        self.assertEqual(self.mark("../ann", "--time=0.5"), 2)
        self.assertIn("time limit of 0.5 s", self.said)

    def test_a_bad_limit(self):
        self.assertEqual(self.mark("sum.erl", "--time=soon"), 2)
        self.assertIn("not a number of seconds", self.said)


class Sessions(MarkCase):
    def setUp(self):
        super().setUp()
        self.write({"course/sum.erl": module("main() -> X = 1,\n  id(X).\nid(X) -> X.")})

    def test_check_is_not_of_the_program_before_a_save(self):
        self.lesson("@page P", "@goal G", "@check always returned 1")
        with self.interact() as ask:
            self.assertTrue(ask("lesson check")["met"])
            self.write({"course/sum.erl": module("main() -> .")})
            self.assertFalse(ask("reload")["ok"])
            self.assertFalse(ask("show lesson")["goals"][0]["met"])
            self.assertEqual(ask("lesson check")["line"], 3)
            self.write({"course/sum.erl": module("main() -> 2.")})
            self.assertIn("returned 2", ask("lesson check")["goals"][0]["finding"])

    def test_a_fix_does_not_meet_a_skipped_goal_and_show_me_is_recorded(self):
        self.lesson("@page P", "@goal See 2.", "@check returned 2", "@page Q", "@goal Fix.",
                    "@check always returned 2", "@fix sum.erl", "- 1", "+ 2")
        self.write({"ann/sum.erl": module("main() -> 2.")})
        self.session("lesson page 2", "lesson solve", "reload --afresh --folder=../ann", "continue",
                     "save ../shown.unsend")
        self.assertEqual(self.results("../shown.unsend"), ["unmet", "met*"])
        self.session("lesson page 2", "reload --folder=../ann", "lesson check", "lesson solve",
                     "save ../own.unsend")
        self.assertEqual(self.results("../own.unsend"), ["unmet", "met"])

    def test_a_typed_value_counts_only_where_the_lesson_allows_it(self):
        page = "@page P", "@goal G", "@check returned 5"
        for lines, is_met in [(page, False), (("@edits", *page), True),
                              ((*page, "@show edit 0 X 5"), True)]:
            self.lesson(*lines)
            *_, shown, _ = self.session("break line sum.erl 4", "continue", "edit 0 X 5", "delete",
                                        "continue", "show lesson", "save ../work.unsend")
            goal = shown["goals"][0]
            self.assertEqual((goal["met"], "typed in" in goal.get("finding", "")),
                             (is_met, not is_met))
            self.assertEqual(self.results("../work.unsend"), ["met" if is_met else "unmet"])

    def test_a_goal_may_be_to_break_the_program(self):
        self.write({"course/sum.erl": module(
            RACE + "finish(1) -> ok; finish(2) -> receive x -> x end.")})
        self.lesson("@page P", "@goal G", "@check deadlocked", "@goal H", "@check crashed")
        replies = self.session("show lesson", "continue", "show lesson", "roll all", "take 0 1",
                               "continue", "show lesson")
        self.assertEqual([[goal["met"] for goal in each["goals"]] for each in replies
                          if "goals" in each], [[False, False], [False, False], [True, False]])

    def test_points(self):
        self.lesson("@page P", "@goal G", "@check safe", "@points 3", "@goal H",
                    "@check always returned 2", "@points 2")
        self.assertEqual(self.mark("sum.erl"), 1)
        self.assertTrue(re.search("^1 of 2 goals met, for 3 of 5 points$", self.said, re.M))


if __name__ == "__main__":
    unittest.main()
