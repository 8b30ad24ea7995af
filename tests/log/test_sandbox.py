"""What a program sees of the environment and the disk, and what a saved file then holds."""

import gzip
import json
import os
import stat
import unittest

from helpers import Case, cli

SECRET = "hunter-two"
ENVIRONMENT = {**os.environ, "TOKEN": SECRET, "HOME": f"/home/{SECRET}",
               "XDG_CACHE_HOME": f"/{SECRET}"}
RACE = """race(Value) -> Self = self(), [spawn(fun() -> Self ! N end) || N <- [1, 2]],
    receive 1 -> first; 2 -> Value() end."""


class SandboxCase(Case):
    def cli(self, *arguments, commands=()):
        self.done = cli(*arguments, "--json", cwd=self.scratch, env=ENVIRONMENT, umask=0o022,
                        typed="".join(f"{each}\n" for each in commands))
        self.assertTrue(self.done.stdout, self.done.stderr)
        return [json.loads(line) for line in self.done.stdout.splitlines()]

    def value(self, body, *options, command="run"):
        return self.cli(command, self.module(body), *options)[0]["value"]

    def mode(self, name="run.unsend"):
        return stat.S_IMODE((self.scratch / name).stat().st_mode)


class Environment(SandboxCase):
    def finds_secret(self, expression, *options, command="run", before=""):
        return "true" == self.value(
            f"""{before} main() -> Text = io_lib:format("~99999p", [{expression}]),
                string:find(Text, "hunter" ++ [$-] ++ "two") /= nomatch.""",
            *options, command=command)

    def test_only_what_is_passed_is_seen(self):
        for command in "run", "record":
            for expression in 'os:getenv("TOKEN")', "os:getenv()", "os:env()":
                with self.subTest(command=command, expression=expression):
                    self.assertFalse(self.finds_secret(expression, command=command))
                    self.assertIn("hidden", self.done.stderr)
                    self.assertTrue(self.finds_secret(expression, "--env=TOKEN", command=command))

    def test_the_home_folder(self):
        for expression in ['os:getenv("HOME")', "{ok, _} = init:get_argument(home)",
                           'filename:basedir(user_config, "app")']:
            self.assertFalse(self.finds_secret(expression), expression)
            self.assertTrue(self.finds_secret(expression, "--env", "HOME"), expression)

    def test_the_environment_as_a_file(self):
        (self.scratch / "link").symlink_to("/proc/self")
        for path in "/proc/self/environ", "/proc/thread-self/environ", "link/environ":
            self.assertEqual(self.value(f'main() -> file:read_file("{path}").'), "{error,eacces}")

    def test_code_that_runs_while_loading(self):
        self.write("peek.erl", """-module(peek). -export([parse_transform/2]).
            parse_transform(Forms, _) -> [case Form of
                {function, At, seen, 0, _} -> {function, At, seen, 0,
                    [{clause, At, [], [], [erl_parse:abstract(os:getenv("TOKEN"))]}]};
                _ -> Form end || Form <- Forms].""")
        for before in ["-compile({parse_transform, peek}). seen() -> none.",
                       """-on_load(load/0). load() -> persistent_term:put(k, os:getenv("TOKEN")).
                          seen() -> persistent_term:get(k)."""]:
            self.assertFalse(self.finds_secret("seen()", before=before))
            self.assertTrue(self.finds_secret("seen()", "--env=TOKEN", "--save=run.unsend",
                                              before=before))
            self.assertIn("variables: TOKEN.", self.done.stderr)

    def test_an_include(self):
        self.write(f"{SECRET}/x.hrl", "-define(X, found).")
        body = '-include("$TOKEN/x.hrl"). main() -> ?X.'
        self.assertRegex(cli("run", self.module(body), cwd=self.scratch, env=ENVIRONMENT).stderr,
                         r"m\.erl:2:.*x\.hrl.*variable TOKEN")
        saved, = self.cli("run", self.module(body), "--env=TOKEN", "--save=run.unsend")
        self.assertEqual((saved["value"], saved["holds"]["variables"]), ("found", ["TOKEN"]))

    def test_values(self):
        self.assertEqual(
            self.value('main() -> [os:getenv(Name) || Name <- ["A", "B", "C", "USER"]].',
                       "--env", "A=x=y", "--env=B=", "--env=C", "--env=USER=u"),
            "[[120,61,121],[],false,[117]]")
        self.assertIn("NAME=VALUE", self.refused("run", self.module("main() -> ok."), "--env==x"))

    def test_it_is_said_once_and_only_of_what_was_hidden(self):
        program = self.module('main() -> [os:getenv(N) || N <- ["TOKEN", "UNSET_", "TOKEN"]].')
        first, *others = self.cli("debug", program, commands=[
            "continue", "roll all", 'eval 0 os:getenv("TOKEN")', "continue"])
        self.assertRegex(first["notice"], "variable TOKEN;.*--env")
        self.assertEqual([each.get("notice") for each in others], [None] * 3)
        self.assertEqual(others[1]["value"], "false")

    def test_workers_see_the_same(self):
        program = self.module(f'main() -> race(fun() -> os:getenv("TOKEN") /= false end).\n{RACE}')
        for options, value in ([], "false"), (["--env=TOKEN"], "true"):
            found, = self.cli("explore", program, "--jobs=2", *options)
            self.assertEqual(sorted(found["values"]), sorted(["first", value]))
            self.assertEqual(self.done.stderr.count("variable TOKEN"), 0 if options else 1)


class Holding(SandboxCase):
    def setUp(self):
        super().setUp()
        self.write("data", "1").chmod(0o644)
        self.write("other", "2").chmod(0o644)

    def module(self, body, name="m"):
        path = super().module(body, name)
        path.chmod(0o644)
        return path

    def save(self, body, *options, commands=("continue",)):
        return self.cli("debug", self.module(body), *options,
                        commands=[*commands, "save run.unsend"])[-1]

    def test_only_what_was_read(self):
        saved = self.save("""main() -> os:putenv("OWN", "x"), file:read_file("missing"),
            [os:getenv(N) || N <- ["OWN", "TOKEN", "PATH"]], file:read_file("data").""",
                          "--env=UNUSED=1", commands=['eval 0 file:read_file("other")', "continue"])
        self.assertEqual(saved["holds"], {"files": ["data"], "variables": []})
        self.assertIn("these files: data.", saved["notice"])
        self.assertEqual(self.mode(), 0o644)
        self.assertNotIn(SECRET.encode(),
                         gzip.decompress((self.scratch / "run.unsend").read_bytes()))

    def test_other_branches_futures_and_edits(self):
        saved = self.save(f"""main() -> X = 0, race(fun() -> X end), file:read_file("data").
            {RACE}""", commands=["continue", "roll all", "step 0 1",
                                 'edit 0 X file:read_file("other")'])
        self.assertEqual(saved["holds"]["files"], ["data", "other"])

    def test_a_build_script_is_a_source_but_what_it_reads_is_not(self):
        self.write("rebar.config.script",
                   '{ok, _} = file:read_file("data"), os:getenv("TOKEN"), CONFIG.')
        self.assertEqual(self.save("main() -> ok.", "--env=TOKEN")["holds"],
                         {"files": ["data"], "variables": ["TOKEN"]})

    def test_a_recording(self):
        recorded, = self.cli("record", self.module(
            'main() -> file:consult("data"), file:read_file("other"), os:getenv("TOKEN", "").'),
            "--env=TOKEN", "--save=run.unsend")
        self.assertEqual(recorded["holds"], {"files": ["data", "other"], "variables": ["TOKEN"]})

    def test_what_holds_something_private_is_private(self):
        reading = 'main() -> file:read_file("data"), os:getenv("TOKEN").'
        self.assertEqual((self.save(reading)["private"], self.mode()), (False, 0o644))
        self.assertEqual((self.save(reading, "--env=TOKEN")["private"], self.mode()), (True, 0o600))

        (self.scratch / "run.unsend").unlink()
        (self.scratch / "data").chmod(0o640)
        self.assertIn("only you can read", self.save(reading)["text"])
        self.cli("debug", "run.unsend", commands=["save again.unsend"])
        self.assertEqual((self.mode(), self.mode("again.unsend")), (0o600, 0o600))

        self.module("main() -> ok.").chmod(0o600)
        self.cli("run", "m.erl", "--save=source.unsend")
        self.assertEqual(self.mode("source.unsend"), 0o600)

    def test_a_saved_run_sees_what_it_holds_and_otp(self):
        self.save(f"""main() -> race(fun() -> second end),
            {{file:read_file("data"), os:getenv("A")}}. {RACE}""", "--env=A=a")
        self.write("data", "changed")
        *_, again, installed, hidden = self.cli("debug", "run.unsend", commands=[
            "roll all", "take 0 1", "continue", "eval 0 filelib:is_dir(code:lib_dir())",
            'eval 0 os:getenv("TOKEN")'])
        self.assertEqual([again["value"], installed["value"], hidden["value"]],
                         ["{{ok,<<49>>},[97]}", "true", "false"])
        for jobs in "--jobs=1", "--jobs=2":
            self.assertEqual(self.cli("explore", "run.unsend", jobs)[0]["values"], [again["value"]])

    def test_a_saved_run_sees_what_another_branch_read(self):
        self.save(f'main() -> race(fun() -> file:read_file("other") end). {RACE}',
                  commands=["continue", "roll all", "take 0 1", "continue", "branch go 1"])
        (self.scratch / "other").unlink()
        status, read = self.cli("debug", "run.unsend", commands=[
            "show status", 'eval 0 file:read_file("other")'])
        self.assertEqual((status["branch"], read["value"]), (1, "{ok,<<50>>}"))

    def test_a_saved_run_reads_nothing_else(self):
        self.save(f'main() -> race(fun() -> file:read_file("other") end). {RACE}')
        escape = f'code:root_dir() ++ "{"/.." * 9}{self.scratch}/other"'
        *evaluations, _, _, future = self.cli("debug", "run.unsend", commands=[
            'eval 0 file:read_file("other")', 'eval 0 file:list_dir(".")',
            f"eval 0 file:read_file_info({escape})", "roll all", "take 0 1", "continue"])
        for reply in evaluations:
            self.assertIn("does not hold", reply["error"])
        self.assertEqual(future["stopped"], "unsupported")
        for jobs in "--jobs=1", "--jobs=2":
            self.assertIn("does not hold “other”",
                          cli("explore", "run.unsend", jobs, cwd=self.scratch).stderr)


if __name__ == "__main__":
    unittest.main()
