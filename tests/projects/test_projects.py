"""Projects are built as their build tool builds them: in a run, a saved run and a recording."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from layouts import ERLANG_MK, REBAR, Layout, app, check, macros, says

CLI = os.environ["UNSEND_CLI"]


# The code path of `rebar3 shell`, without the shell: that replaces `user` as it starts, which is a
# race, and can lose the program's output.
BUILD_AND_CHECK = """{ok, State} = rebar3:run(tl(init:get_plain_arguments())),
    code:add_pathsa(rebar_state:code_paths(State, all_deps)),
    Built = lists:map(fun rebar_app_info:out_dir/1, rebar_state:project_apps(State)),
    [code:add_path(Folder ++ "/test") || Folder <- Built ++ [rebar_dir:base_dir(State)]],
    check:main()."""


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.rebar_code = cls.enterClassContext(tempfile.TemporaryDirectory())
        with zipfile.ZipFile(shutil.which("rebar3")) as archive:
            archive.extractall(cls.rebar_code)

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = self.scratch / "my project"

    def write(self, files, older=()):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        for name in older:
            os.utime(self.root / name, (1e9, 1e9))

    def run_in(self, folder, *command, **variables):
        return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                              timeout=150, encoding="utf-8", check=False,
                              env={**os.environ, **variables})

    def cli(self, *arguments):
        return self.run_in(self.scratch, CLI, *arguments)

    def unsend(self, command, build="", *more):
        return self.cli(command, self.root.name, "--call", "check:main()",
                        *(["-D", build] if build else []), *more)

    def rebar(self, build="", **variables):
        erl = ["erl", "-noshell", "-env", "ERL_LIBS", self.rebar_code, "-eval", BUILD_AND_CHECK,
               "-extra", shutil.which("rebar3")]
        command = {"": [*erl, "compile"], "TEST": [*erl, "as", "test", "compile"],
                   "EUNIT": ["rebar3", "eunit", "--generator", "check:main"]}[build]
        return self.run_in(self.root, *command, HOME=str(self.scratch),
                           XDG_CACHE_HOME=str(self.scratch), **variables)

    def assert_prints(self, done, expected):
        printed = re.findall(r"(?<!=)=> (.*)", done.stdout)
        self.assertTrue(printed == [expected], f"not {expected}:\n{done.stdout}{done.stderr}")

    def assert_refused(self, done, *words):
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        for word in words:
            self.assertIn(word, done.stderr)


class Layouts(Case):
    def compare(self, layout: Layout, has_oracle):
        self.write(layout.files, layout.older)
        for build, expected in layout.expected.items():
            with self.subTest(build=build, by="run"):
                done = self.unsend("run", build, "--save", "run.unsend")
                self.assert_prints(done, expected)
                self.assertNotRegex(done.stderr, "left out|does not evaluate")
        self.assertEqual({str(path.relative_to(self.root)) for path in self.root.rglob("*")
                          if path.is_file()}, set(layout.files))
        with self.subTest(build=build, by="record"):
            done = self.unsend("record", build)
            self.assert_prints(done, expected)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        for each, printed in layout.expected.items() if has_oracle else ():
            with self.subTest(build=each, by="rebar3"):
                self.assert_prints(self.rebar(each, REBAR_OFFLINE="1"), printed)
        with self.subTest(build=build, by="run after a build"):
            self.assert_prints(self.unsend("run", build), expected)
        shutil.rmtree(self.root)
        with self.subTest(build=build, by="saved run"):
            self.assert_prints(self.cli("run", "run.unsend"), expected)


for tool, layouts in [("rebar3", REBAR), ("erlang_mk", ERLANG_MK)]:
    for title, one in layouts.items():
        setattr(Layouts, f"test_{tool}_{title}",
                lambda self, one=one, tool=tool: self.compare(one, tool == "rebar3"))


class Odd(Case):
    def test_fetched_dependency_keeps_the_version_of_its_build(self):
        origin = self.scratch / "origin"
        self.write({
            "../origin/src/dep.app.src": "{application, dep, [{vsn, git}]}.",
            "../origin/src/dep.erl": macros("dep", "TEST"),
            "rebar.config": f'{{deps, [{{dep, {{git, "file://{origin}", {{tag, "4.2"}}}}}}]}}.',
            "src/p.app.src": app("p"),
            "src/check.erl":
                check("application:load(dep), {dep:v(), application:get_key(dep, vsn)}"),
        })
        commit = "-c user.name=a -c user.email=a@example.org commit -m a"
        for words in ["init", "add .", commit, "tag 4.2"]:
            self.assertEqual(self.run_in(origin, "git", *words.split()).returncode, 0)
        self.assert_prints(self.rebar("TEST"), '{[],{ok,"4.2"}}')
        self.assert_prints(self.unsend("run", "TEST"), '{[],{ok,"4.2"}}')

    def test_two_files_for_one_module(self):
        self.write({"check.erl": check("twin:v()"), "a/twin.erl": says("twin", "a"),
                    "b/twin.erl": says("twin", "b")})
        self.assert_refused(self.unsend("run"), "a/twin.erl", "b/twin.erl")
        self.assert_prints(self.unsend("run", "", "my project/b/twin.erl"), "b")
        self.write({"b/twin.erl": says("twin", "a")})
        self.assert_prints(self.unsend("run"), "a")

    def test_tests_can_be_called_outside_a_test_build(self):
        self.write({"rebar.config": "", "src/own.erl": says("own", "src"),
                    "test/own.erl": says("own", "test"), "test/check.erl": check("own:v()")})
        self.assert_prints(self.unsend("run"), "src")
        self.assert_prints(self.cli("run", "my project/test/check.erl"), "src")

    def test_folder_in_a_project_comes_before_its_sources(self):
        self.write({"rebar.config": "{erl_opts, [{d, 'A', 1}, {feature, maybe_expr, enable}]}.",
                    "src/own.erl": says("own", "src"), "demo/own.erl": says("own", "demo"),
                    "demo/check.erl": check("{own:v(), ?A, ?FEATURE_ENABLED(maybe_expr)}")})
        for path in ["my project/demo", "my project/demo/check.erl"]:
            self.assert_prints(self.cli("run", path, "--call", "check:main()"), "{demo,1,true}")

    def test_application_opens_its_umbrella(self):
        self.write({"rebar.config": "{erl_opts, [{d, 'A', 1}]}.", "apps/a/rebar.config": "",
                    "apps/a/src/check.erl": check("{?A, b:v()}"), "apps/b/src/b.erl": says("b", 2)})
        self.assert_prints(self.cli("run", "my project/apps/a", "--call", "check:main()"), "{1,2}")

    def test_command_line_wins_over_the_project(self):
        self.write({"rebar.config": "{erl_opts, [{d, 'A', 1}]}.",
                    "src/check.erl": check("{?A, ?TEST}")})
        for command in ["run", "record"]:
            self.assert_prints(self.unsend(command, "A=2", "-D", "TEST=3"), "{2,3}")

    def test_script_that_runs_a_command_is_named_and_left_out(self):
        self.write({"rebar.config": "{erl_opts, [{d, 'A'}]}.", "src/check.erl": check("?A"),
                    "rebar.config.script": 'os:cmd("touch ran"), [].'})
        done = self.unsend("run")
        self.assert_prints(done, "true")
        self.assertRegex(done.stderr, "rebar.config.script.*“touch ran”")
        self.assertEqual(list(self.scratch.rglob("ran")), [])

    def test_script_sees_only_the_variables_that_are_passed(self):
        self.write({"rebar.config.script": "[{erl_opts, [{d, 'A', os:getenv(\"MODE\")}]}].",
                    "src/check.erl": check("?A")})
        command = [CLI, "run", "my project", "--call", "check:main()"]
        self.assert_prints(self.run_in(self.scratch, *command, MODE="on"), "false")
        self.assert_prints(self.run_in(self.scratch, *command, "--env", "MODE", "--save",
                                       "run.unsend", MODE="on"), '"on"')
        self.assert_prints(self.cli("run", "run.unsend"), '"on"')

    def test_faults_have_their_place(self):
        self.write({"src/check.erl": check("sums:parse([])"),
                    "src/sums.yrl": "Nonterminals a.\nTerminals b.\nRootsymbol a.\na -> c.\n"})
        self.assert_refused(self.unsend("run"), "src/sums.yrl:4:", "undefined rhs symbol c")
        self.write({"rebar.config.script": "ok.\n[_] = CONFIG.\n"})
        self.assert_refused(self.unsend("run"), "rebar.config.script:", "badmatch")
        self.write({"rebar.config.script": "ok.\n\n] ok.\n"})
        self.assert_refused(self.unsend("run"), "rebar.config.script:3:", "syntax error")

    def test_broken_dependency_stops_only_its_callers(self):
        self.write({"rebar.config": "{deps, [dep]}.", "src/check.erl": check("ok"),
                    "_checkouts/dep/rebar.config": "\n{]",
                    "_checkouts/dep/src/dep.erl": says("dep", 1)})
        self.assert_prints(self.unsend("run"), "ok")
        self.write({"src/check.erl": check("dep:v()")})
        self.assert_refused(self.unsend("run"), "dep/rebar.config:2:")

    def test_makefile_that_cannot_be_evaluated(self):
        self.write({"erlang.mk": "", "src/check.erl": check("ok"),
                    "Makefile": "UNUSED := $(shell touch ran)\ninclude erlang.mk\n"})
        self.assertEqual(self.unsend("run").stderr, "")
        self.write({"Makefile":
                    "include erlang.mk\nifeq ($(shell touch ran),1)\nERLC_OPTS += -DA\nendif"})
        self.assertRegex(self.unsend("run").stderr, r"Makefile.*\$\(shell")
        self.assertEqual(list(self.scratch.rglob("ran")), [])
        self.write({"Makefile": "ERLC_OPTS = $(ERLC_OPTS)$(ERLC_OPTS)\ninclude erlang.mk\n"})
        self.assert_refused(self.unsend("run"), "Makefile", "without end")

    def test_links_in_a_circle(self):
        self.write({"src/a/check.erl": check("ok")})
        for name in "xy":
            (self.root / "src/a" / name).symlink_to("..")
        self.assert_prints(self.unsend("run"), "ok")

    def test_escript_knows_its_name(self):
        self.write({"tool": '#!/usr/bin/env escript\nmain(_) -> io:format("=> ~s~n", '
                            "[escript:script_name()]).\n"})
        path = "my project/tool"
        self.assert_prints(self.run_in(self.scratch, "escript", path), path)
        for command in ["run", "record"]:
            self.assert_prints(self.cli(command, path), path)


if __name__ == "__main__":
    unittest.main()
