"""`unsend-cli test`, and a test as an entry. The results of mill/ are those that rebar3 gives."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

CLI = os.environ["UNSEND_CLI"]
HERE = Path(__file__).resolve().parent

MILL = {
    "passed": """
        mill_tests:build_test mill_tests:start_test mill_tests:folder_test
        mill_tests:shared_test_/1 mill_tests:shared_test_/2 mill_tests:each_test_/1
        mill_tests:each_test_/2 mill_tests:parallel_test_/1 mill_tests:parallel_test_/2
        mill_tests:patient_test_ mill_tests:careless_test
        mill_SUITE:settings mill_SUITE:folders mill_SUITE:saves mill_SUITE:restores
        mill_SUITE:hooked mill_SUITE:extended mill_SUITE:after_trap mill_SUITE:peers
        mill_SUITE:everyday
        mill_SUITE:chain/fine mill_SUITE:both/waits mill_SUITE:both/wakes
        mill_SUITE:outer/inner/nested""",
    "failed": """
        mill_tests:wrong_test mill_tests:slow_test_ mill_tests:linked_test_
        mill_tests:unprepared_test_ mill_SUITE:overruled mill_SUITE:unprepared/init_per_testcase
        mill_SUITE:vetoed mill_SUITE:trapped mill_SUITE:chain/wrong
        mill_SUITE:broken/init_per_group mill_SUITE:thrice/counts""",
    "skipped": """
        mill_SUITE:barred mill_SUITE:needy mill_SUITE:unprepared mill_SUITE:chain/never
        mill_SUITE:broken/fine""",
}


def cli(*arguments, typed=""):
    return subprocess.run([CLI, *map(str, arguments)], input=typed, cwd=HERE, capture_output=True,
                          encoding="utf-8", timeout=300, check=False)


@cache
def results(*arguments):
    reply = json.loads(cli("test", "--json", *arguments).stdout)
    return {row["name"]: row for row in reply["tests"]}


def debug(*arguments, commands):
    done = cli("debug", "--json", *arguments, typed="\n".join(commands))
    return [json.loads(line) for line in done.stdout.splitlines()]


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")


class Running(Scratch):
    def test_each_result_is_that_of_rebar3(self):
        self.assertEqual({name: row["result"] for name, row in results("mill").items()},
                         {name: result for result, names in MILL.items() for name in names.split()})
        self.assertFalse((HERE / "mill" / "_build").exists())

    def test_a_failure_has_its_place_reason_and_output(self):
        rows = results("mill")
        row = rows["mill_tests:wrong_test"]
        self.assertEqual((row["line"], row["reason"], row["output"]),
                         (14, "assertEqual: expected 4, got 3", "counting\n"))
        self.assertIn("timetrap", rows["mill_SUITE:trapped"]["reason"])
        self.assertEqual(rows["mill_tests:shared_test_/2"]["title"], "is full")
        self.assertEqual(rows["mill_tests:patient_test_"]["milliseconds"] // 100, 55)

    def test_the_rest_go_on_after_a_stop(self):
        rows = results("stops")
        self.assertEqual({name.split(":")[-1]: row["result"] for name, row in rows.items()}, {
            "broken_tests": "failed", "before_test": "passed", "native_test": "unsupported",
            "halts_test": "failed", "command_test": "unsupported", "stuck_test_": "failed",
            "markup_test": "failed", "after_test": "passed", "named_test": "passed",
            "user_test": "passed", "untidy_test_": "passed", "untidy_test_/cleanup": "unsupported",
            "side_by_side_test_/1": "unsupported", "side_by_side_test_/2": "passed",
            "absent_test": "failed",
        })
        self.assertIn("load_nif", rows["stops_tests:native_test"]["reason"])
        self.assertEqual(rows["untidy_tests:absent_test"]["reason"], "undef: absent:call/1")
        self.assertIn("Missing", rows["broken_tests"]["reason"])

    def test_exit_status_and_names(self):
        for name, status, text in [
            ("mill_SUITE:both", 0, "2 tests passed"),
            ("mill_tests:shared_test_/2", 0, "1 test passed"),
            ("mill_SUITE:chain/wrong", 1, "FAILED mill_SUITE:chain/wrong"),
            ("mill_SUITE:barred", 0, "1 was skipped"),
            ("mill_SUITE:needy", 1, "SKIPPED mill_SUITE:needy"),
            ("mill_SUITE:nested", 2, "“mill_SUITE:outer/inner/nested”?"),
            ("mil_tests", 2, "“mill_tests”?"),
            ("mill_tests:shared_test_/9", 2, "no test"),
            ("mill_tests:shared_test_/2/9", 2, "no test"),
            ("mill_tests:build_test/9", 2, "“mill_tests:build_test”?"),
            ("mill_SUITE:unprepared/init_per_testcase", 1, "FAILED mill_SUITE:unprepared/"),
        ]:
            with self.subTest(name):
                done = cli("test", "mill", "--test", name)
                self.assertEqual(done.returncode, status)
                self.assertIn(text, done.stdout + done.stderr)
        self.assertEqual(cli("test", "stops", "--test", "stops_tests:native_test").returncode, 3)
        self.assertIn("no tests", cli("test", self.folder).stderr)

    def test_endless_computing_is_stopped(self):
        self.write({"l_SUITE.erl": """-module(l_SUITE). -export([all/0, a/1]). all() -> [a].
                    a(Config) -> a(Config)."""})
        done = cli("test", self.folder, "--max-time=0.1")
        self.assertEqual(done.returncode, 3)
        self.assertIn("UNSUPPORTED l_SUITE:a\n  It is still computing after 0.1 s", done.stdout)

    def test_the_node_can_be_named(self):
        self.write({"n_tests.erl": "-module(n_tests). -export([n_test/0]).\n"
                                   "n_test() -> a@b = node()."})
        self.assertEqual(cli("test", self.folder, "--sname", "a@b").returncode, 0)
        self.assertEqual(cli("test", self.folder, "--sname", "a b").returncode, 2)

    def test_what_tests_expect_of_a_build_and_of_the_machine(self):
        self.write({"rebar.config": "", "src/p.app.src": '{application, p, [{vsn, "7"}]}.',
                    "test/p_tests.erl": """-module(p_tests).
            -include_lib("eunit/include/eunit.hrl").
            app_test() -> {ok, [{_, p, Keys}]} = file:consult(code:where_is_file("p.app")),
                          "7" = proplists:get_value(vsn, Keys),
                          non_existing = code:where_is_file("absent.app").
            port_test() -> {error, eacces} = gen_tcp:listen(1023, []),
                           {ok, _} = gen_tcp:listen(1024, []).
            script_test() -> [_ | _] = escript:script_name().
            built_test() -> ok = file:write_file("m.erl", "-module(m). -export([f/0]). f() -> 1."),
                            {ok, m} = compile:file("m"), 1 = m:f().
            path_test() -> Options = [{ip, {local, "s"}}, {raw, 1, 15, <<1:32/native>>}],
                           {ok, _} = gen_tcp:listen(0, Options),
                           {error, eaddrinuse} = gen_tcp:listen(0, Options).
            node_test() -> nocookie = erlang:get_cookie(), "" = os:cmd("erl -sname a -s init halt"),
                           start([mine@here, shortnames]), mine@here = node(),
                           ?assertNotEqual(nocookie, erlang:get_cookie()).
            timer_test() -> Test = self(), erlang:send_after(0, Test, rang),
                            spawn(fun() -> Test ! answer end), receive First -> answer = First end.
            start(Arguments) -> {ok, _} = net_kernel:start(Arguments)."""})
        self.assertEqual([row["result"] for row in results(self.folder).values()], ["passed"] * 7)
        self.assertFalse((self.folder / "ebin").exists())

    def test_a_lock_chooses_rebar3_and_its_test_folder_may_have_twins(self):
        twin = "-module(twin). -export([a_test/0]). a_test() -> ?TOOL = %s."
        self.write({"erlang.mk": "", "Makefile": "PROJECT = p\ninclude erlang.mk\n",
                    "rebar.lock": "[].", "src/p.app.src": "{application, p, []}.",
                    "rebar.config": """{erl_opts, [{d, 'TOOL', rebar3}]}.
                        {extra_src_dirs, [{"test", [{recursive, true}]}]}.""",
                    "test/a/twin.erl": twin % "rebar3", "test/b/twin.erl": twin % "other"})
        self.assertEqual(results(self.folder)["twin:a_test"]["result"], "passed")

    def test_commands_on_files_work_on_the_runs_disk(self):
        self.write({"src/p.app.src": "{application, p, []}.", "kept/f": "text",
                    "src/p.erl": r"""-module(p). -export([files_test/0, ebin_test/0, pipe_test/0]).
            files_test() ->
                [] = lists:flatmap(fun os:cmd/1, ["mkdir -p 'a b'/c", "cp -R kept 'a b'",
                                                  "touch g .h", "mv g \"a b/c\"",
                                                  "rm -rf kept/* absent"]),
                ["a b/c/g", "a b/kept/f"] = filelib:wildcard("*/*/?"),
                {{ok, []}, "$x y\n"} = {file:list_dir("kept"), os:cmd("echo \"\\$x\"  y")},
                "t." ++ [_, _, _, _, $\n] = Made = os:cmd("mktemp -d t.XXXX"),
                true = filelib:is_dir(string:trim(Made)).
            ebin_test() -> {ok, {p, _}} = beam_lib:version(code:lib_dir(p) ++ "/ebin/p.beam"),
                           {error, _, _} = beam_lib:version("/absent/ebin/p.beam").
            pipe_test() -> "a\n" = os:cmd("echo a | cat")."""})
        self.assertEqual({name: row["result"] for name, row in results(self.folder).items()},
                         {"p:files_test": "passed", "p:ebin_test": "passed",
                          "p:pipe_test": "unsupported"})
        self.assertEqual((self.folder / "kept/f").read_text(), "text")

    def test_commands_on_files_do_as_the_real_ones_or_are_left_to_an_answer(self):
        self.write({"priv/echo": "", "c_tests.erl": r"""-module(c_tests). -export([a_test/0]).
            a_test() ->
                ["own" ++ _, "- a\n"] = [os:cmd("priv/echo a"), os:cmd("/bin/echo - a")],
                ok = file:change_mode("priv/echo", 8#755),
                "" = lists:flatmap(fun os:cmd/1, ["cp priv/echo e", "mkdir priv/in", "touch priv"]),
                {ok, Copy} = file:read_file_info("e"),
                8#755 = element(8, Copy) band 8#777,
                [[_ | _], [_ | _]] = [os:cmd("cp -r priv priv/in"), os:cmd("rm -rf priv/.")],
                ["priv/echo", "priv/in"] = filelib:wildcard("priv/**")."""})
        done = cli("test", self.folder, "--answer", "priv/echo a => own")
        self.assertEqual(done.returncode, 0, done.stdout)

    def test_the_on_load_of_an_earlier_helper_has_run(self):
        helper = "-module(%s). -on_load(f/0). f() -> persistent_term:put(?MODULE, 1)."
        self.write({"early.erl": helper % "early", "tardy.erl": helper % "tardy",
                    "m_tests.erl": """-module(m_tests). -export([a_test/0]).
                    a_test() -> [1, 0] = [persistent_term:get(M, 0) || M <- [early, tardy]]."""})
        self.assertEqual(results(self.folder)["m_tests:a_test"]["result"], "passed")

    def test_the_helpers_of_common_test(self):
        self.write({"h_SUITE.erl": """-module(h_SUITE). -export([all/0, a/1]). all() -> [a].
            a(_) -> ok = ct:make_priv_dir(), undefined = ct:reload_config(absent),
                    {1800000, {false, 1}} = ct:get_timetrap_info(),
                    ct:timetrap(5), {5, _} = ct:get_timetrap_info(), test_server:timetrap_cancel(),
                    {Seconds, ok} = test_server:timecall(test_server, adjusted_sleep, [2000]),
                    2 = round(Seconds), "a" ++ [_ | _] = test_server:temp_name("a"),
                    test_server:capture_start(),
                    test_server:do_times(2, fun() -> io:format("x") end),
                    test_server:capture_stop(), ["x", "x"] = test_server:capture_get()."""})
        self.assertEqual(results(self.folder)["h_SUITE:a"]["result"], "passed")

    def test_junit_keeps_text_as_text(self):
        cli("test", "stops/stops_tests.erl", "--junit", self.folder / "out" / "r.xml")
        suite = ElementTree.parse(self.folder / "out" / "r.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")],
                         ["7", "3", "2"])
        self.assertIn("<&", suite.find("testcase[@name='markup_test']/failure").get("message"))

    def test_odd_names_get_files_of_their_own(self):
        self.write({"odd_tests.erl": r"""-module(odd_tests).
            -include_lib("eunit/include/eunit.hrl").
            'a.b_test'() -> io:format("~ts", [[16#FFFF]]), error(1).
            'a/b_test'() -> error(2).
            '../<\n_test'() -> error(3)."""})
        source, out = self.folder / "odd_tests.erl", self.folder / "out"
        cli("test", source, "--save-failures", out, "--junit", out / "r.xml")
        self.assertEqual(len(list(out.glob("*.unsend"))), 3)
        self.assertNotRegex("".join(os.listdir(out)), "[<\n]")
        self.assertEqual(ElementTree.parse(out / "r.xml").findtext(".//system-out"), r"\x{FFFF}")
        refused = cli("test", source, "--junit", out)
        self.assertEqual((refused.returncode, refused.stdout), (2, ""))
        self.assertIn("not an ordinary file", refused.stderr)

    def test_a_case_is_told_from_a_group_of_its_name(self):
        self.write({"same_SUITE.erl": """-module(same_SUITE).
            -compile([export_all, nowarn_export_all]).
            all() -> [a, {group, a}, {group, b}, b].
            groups() -> [{a, [], [b]}, {b, [], [a]}].
            a(_) -> spawn(fun() -> ok end).
            b(_) -> Test = self(), [spawn(fun() -> Test ! N end) || N <- [1, 2]],
                    receive First -> 1 = First end."""})
        rows = results(self.folder / "same_SUITE.erl", "--explore", "--runs=20")
        self.assertEqual({name for name, row in rows.items() if row.get("flaky")},
                         {"same_SUITE:a/b", "same_SUITE:b"})

    def test_options_of_the_search_need_it(self):
        done = cli("test", "races", "--faults=kill")
        self.assertEqual(done.returncode, 2)
        self.assertIn("Add --explore", done.stderr)

    def test_a_misnamed_module_is_told_as_such(self):
        self.write({"copy_tests.erl":
                    "-module(original_tests). -export([a_test/0]). a_test() -> ok."})
        self.assertIn("-module line", results(self.folder)["copy_tests"]["reason"])

    def test_shards_cover_all_once(self):
        for options in [("stops",), ("races", "--explore", "--runs=2")]:
            shards = [list(results(*options, f"--shard={k}/2")) for k in (1, 2)]
            self.assertTrue(all(shards))
            self.assertCountEqual(shards[0] + shards[1], results(*options))

    def test_erlang_mk_and_specifications(self):
        suite = """-module(%s_SUITE). -export([all/0, a/1, b/1]). all() -> [a, b].
                   a(_) -> {ok, 1} = application:get_env(p, k). b(_) -> ok."""
        self.write({
            "mk/Makefile": "PROJECT = p\nCT_OPTS = -erl_args -config my\ninclude erlang.mk\n",
            "mk/erlang.mk": "", "mk/my.config": "[{p, [{k, 1}]}].", "mk/src/p.erl": "-module(p).",
            "mk/test/p_SUITE.erl": suite % "p",
            "spec/rebar.config": '{ct_opts, [{spec, "all.spec"}]}.',
            "spec/all.spec": '{suites, "test", all}. {skip_suites, "test", [q_SUITE], "slow"}.\n'
                             '{skip_cases, "test", p_SUITE, [a], "later"}.',
            "spec/apps/p/src/p.app.src": "{application, p, []}.",
            "spec/apps/p/test/p_SUITE.erl": suite % "p",
            "spec/apps/p/test/q_SUITE.erl": suite % "q",
        })
        self.assertEqual([row["result"] for row in results(self.folder / "mk").values()],
                         ["passed"] * 2)
        self.assertEqual(list(results(self.folder / "spec")), ["p_SUITE:b"])


class Exploring(Scratch):
    def test_flaky_tests_are_ranked_explained_and_saved(self):
        rows = results("races", "--explore", "--runs=200", "--stalls=1",
                       "--save-failures", self.folder)
        self.assertEqual([(name.split(":")[1], row.get("needs"), row["complete"])
                          for name, row in rows.items()], [
            ("pure_test", None, True), ("fixture_test_/1", None, True),
            ("fixture_test_/2", None, True), ("order_test", "order", False),
            ("hopeful_test", "sleep", False), ("slow_server_test", "stall", False),
        ])
        self.assertIn("sleeps and hopes: it waits 10 ms at races_tests.erl:7",
                      rows["races_tests:hopeful_test"]["needs_text"])
        by_default = results("races", "--explore", "--runs=200")
        self.assertEqual(by_default["races_tests:slow_server_test"]["result"], "passed")
        flaky = rows["races_tests:order_test"]
        self.assertRegex(flaky["why"], "fails because .* it passes")
        shown = debug(flaky["saved"], commands=["roll failure", "show bindings here", "why"])
        self.assertEqual(shown[1]["bindings"], {"Order": "[2,1]"})
        self.assertEqual(shown[2]["causes"][0]["text"], flaky["why"])

    def test_one_that_cannot_be_searched_leaves_the_result_unknown(self):
        self.write({"u_tests.erl": """-module(u_tests). -export([a_test/0]).
            a_test() -> Test = self(), [spawn(fun() -> Test ! N end) || N <- [1, 2]],
                        receive N -> N =:= 1 orelse erlang:load_nif("absent", 0) end."""})
        done = cli("test", self.folder, "--explore", "--runs=20")
        self.assertEqual(done.returncode, 3, done.stdout)
        self.assertIn("1 test could not be searched", done.stdout)

    def test_a_failure_opens_in_the_session(self):
        replies = debug("races", "--call", "ok", commands=[
            "test run --explore --runs=200 --test=races_tests:order_test",
            "test open races_tests:order_test", "show bindings here",
            "test run mill --test=mill_tests", "test open mill_tests:wrong_test",
            "show bindings here",
        ])
        self.assertEqual([replies[2]["bindings"], replies[5]["bindings"]],
                         [{"Order": "[2,1]"}, {"Sacks": "[1,2,3]"}])

    def test_the_latest_results_are_exported_by_unit(self):
        report = Path(self.enterContext(tempfile.TemporaryDirectory()), "all.xml")
        names = ["mill_tests:wrong_test", "mill_SUITE:chain/wrong", "mill_tests:linked_test_"]
        *runs, _ = debug("mill", "--call", "ok", commands=[
            *(f"test run --test={name} --count=0" for name in names + names[:1]),
            f"test export {report}"])
        self.assertEqual([(run["total"], run["tests"]) for run in runs], [(1, [])] * 4)
        self.assertEqual([(suite.get("name"), suite.get("failures"))
                          for suite in ElementTree.parse(report).getroot()],
                         [("mill_SUITE", "1"), ("mill_tests", "2")])

    def test_eunit_s_own_runner_fails_too(self):
        done = cli("explore", "races", "--call", "eunit:test({test, races_tests, order_test})")
        self.assertEqual(done.returncode, 1)
        self.assertIn("races_tests:order_test failed", done.stdout)


class Entry(Scratch):
    def test_it_opens_at_the_test_and_hides_the_runner(self):
        processes, code = debug("mill", "--test", "mill_SUITE:chain/wrong",
                                commands=["show processes", "show code here"])
        self.assertEqual([row["label"] for row in processes["processes"]],
                         ["fixture 1", "fixture 2", "test"])
        self.assertEqual(code["function"], "wrong/1")

    def test_a_failure_by_a_link_leads_to_the_crash(self):
        replies = debug("mill", "--test", "mill_tests:linked_test_",
                        commands=["continue", "roll failure", "show code here"])
        self.assertEqual(replies[2]["next"], "error(snapped)")

    def test_a_crash_on_purpose_is_no_failure(self):
        self.assertEqual(cli("explore", "mill", "--test", "mill_tests:careless_test").returncode, 0)

    def test_recording(self):
        saved = self.folder / "run.unsend"
        done = cli("record", "mill", "--test", "mill_tests:wrong_test", "--save", saved)
        self.assertEqual(done.returncode, 1, done.stderr)
        shown = debug(saved, commands=["roll failure", "show bindings here"])
        self.assertEqual(shown[1]["bindings"], {"Sacks": "[1,2,3]"})


class Config(Scratch):
    def test_a_recorded_suite_has_what_common_test_gives_it(self):
        self.write({"rebar.config": '{ct_opts, [{config, ["a.config"]}]}.',
                    "a.config": "{port, 80}.", "src/a.app.src": "{application, a, []}.",
                    "test/a_SUITE.erl": """
            -module(a_SUITE). -export([all/0, slow/1]).
            all() -> [slow].
            slow(_) -> ct:timetrap(ct:get_config(port)), timer:sleep(infinity)."""})
        done = cli("record", self.folder, "--test", "a_SUITE:slow")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("{timetrap_timeout,80}", done.stdout + done.stderr)

    def test_it_reaches_applications_and_the_logger_and_is_saved(self):
        self.write({"m.erl": "-module(m).", "more.config": "[{a, [{k, 2}]}].",
                    "sys.config": '[{a, [{k, 1}]}, {kernel, [{logger_level, info}]}, "more"].'})
        saved = self.folder / "run.unsend"
        call = 'logger:info("heard"), application:get_env(a, k)'
        first = cli("run", self.folder / "m.erl", "--config", self.folder / "sys.config",
                    "--call", call, "--save", saved)
        (self.folder / "more.config").unlink()
        for done in first, cli("run", saved):
            self.assertRegex(done.stdout, r"(?s)heard.*Returned \{ok,2\}")

    def test_a_bad_file_is_refused_with_its_place(self):
        for text, cause in [("[{a, 1}].", "neither"), ("[", "bad.config:1"),
                            ('["bad"].', "without end")]:
            self.write({"bad.config": text})
            done = cli("run", "races", "--call", "ok", "--config", self.folder / "bad.config")
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
