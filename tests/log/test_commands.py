"""os:cmd and ports: nothing runs, and the user may answer."""

import json
import unittest

from helpers import Case, cli

PORT = """port(Name, Options) -> Port = open_port(Name, [exit_status | Options]), collect(Port).
collect(Port) ->
    receive {Port, {exit_status, N}} -> [N]; {Port, Data} -> [Data | collect(Port)] end.
"""


class Commands(Case):
    def run_main(self, body, *answers, command="run", options=()):
        self.done = cli(command, self.module(f"main() -> {body}.\n{PORT}"), "--json", *options,
                        *(f"--answer={answer}" for answer in answers), cwd=self.scratch)
        return json.loads(self.done.stdout)

    def assert_gives(self, expression, expected, *answers):
        self.assertEqual(self.run_main(f"{expected} = {expression}, ok", *answers)["value"], "ok")

    def test_nothing_runs_and_a_notice_says_so(self):
        self.assert_gives('{os:cmd("touch ran"), port({spawn, "touch ran"}, [])}',
                          '{"/bin/sh: 1: touch: not found\\n", [127]}')
        self.assertEqual(self.done.stderr.count("“touch ran”"), 1)
        self.assert_gives('catch port({spawn_executable, "/bin/touch"}, [{args, ["ran"]}])',
                          "{'EXIT', {enoent, _}}")
        self.assertIn("“/bin/touch ran”", self.done.stderr)
        self.assertFalse((self.scratch / "ran").exists())

    def test_answers(self):
        self.assert_gives('[os:cmd(C) || C <- ["git log", ["git ", "tag"], quiet, "raw"]]',
                          '["any\\n", "v1\\nv2\\n", "", [0, $\\\\]]', "git * => any",
                          r"git tag => v1\nv2", "quiet =>", r"raw => \x00\\\c")
        self.assertEqual(self.done.stderr, "")
        self.assert_gives('port({spawn_executable, "/bin/make"},'
                          ' [{args, ["all"]}, {line, 3}, binary])',
                          '[{data, {eol, <<"a">>}}, {data, {noeol, <<"bcd">>}},'
                          ' {data, {eol, <<"e">>}}, 2]', r"*/make all => a\nbcde => exit 2")

    def test_bad_answers(self):
        source = self.module("main() -> ok.")
        for answer, cause in [("ls", "COMMAND => OUTPUT"), ("=> x", "COMMAND => OUTPUT"),
                              ("ls => \\", "backslash"), ("ls => x => exit 256", "0 to 255")]:
            self.assertIn(cause, self.refused("run", source, "--answer", answer))

    def test_workers_get_answers_and_tell_of_missing_ones(self):
        found = self.run_main('{os:cmd("a"), length(os:cmd("b"))}', r"a => 1\c", command="explore",
                              options=["--jobs=2"])
        self.assertEqual(found["values"], ["{[49],25}"])
        self.assertIn("“b”", self.done.stderr + found.get("notice", ""))

    def test_an_answer_takes_the_run_back_and_is_saved(self):
        saved = self.scratch / "run.unsend"
        ask = self.converse(self.module('main() -> io:put_chars("before"), hd(os:cmd("id")).'))
        self.assertEqual(ask("continue")["value"], str(ord("/")))
        self.assertEqual([(row["name"], row["calls"]) for row in ask("show commands")["commands"]],
                         [("id", 1)])
        self.assertEqual(ask("answer id => A", "answer unused => U", "show output")["output"],
                         "before")
        self.assertEqual(ask("continue")["value"], "65")
        self.assertEqual(len(ask("show branches")["branches"]), 2)
        self.assertEqual(ask("reload --afresh", "continue")["value"], "65")
        ask(f"save '{saved}'")

        ask = self.converse(saved)
        self.assertEqual(ask("roll all", "continue")["value"], "65")
        self.assertEqual([row["answer"] for row in ask("show commands")["commands"]],
                         ["id => A", "unused => U"])
        self.assertEqual(ask("answer id => B", "continue")["value"], "66")
        self.assertEqual(ask("unanswer id", "continue")["value"], str(ord("/")))


if __name__ == "__main__":
    unittest.main()
