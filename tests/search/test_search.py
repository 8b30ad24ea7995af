"""Explore, races, why, branches and origins, through the command line."""

import json
import os
import random
import pty
import re
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import bugs

CLI = os.environ["UNSEND_CLI"]
HERE = Path(__file__).resolve().parent
ENDLESS = ["choices.erl", "--call", "length(choices:senders(14))"]


def cli(*arguments, typed=""):
    return subprocess.run([CLI, *map(str, arguments)], input=typed, cwd=HERE, capture_output=True,
                          encoding="utf-8", timeout=120, check=False)


def explore(call, *options):
    return json.loads(cli("explore", "choices.erl", "--call", call, "--json", *options).stdout)


def debug(arguments, *commands):
    """The replies to the commands. A string stands for that call of choices.erl."""
    if isinstance(arguments, str):
        arguments = ["choices.erl", "--call", arguments]
    done = cli("debug", *arguments, "--json", typed="\n".join(commands))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(replies) == len(commands), done.stderr
    return replies


def pick(reply, *names):
    return tuple(reply.get(name) for name in names)


class Scratch(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Explore(Scratch):
    def test_finds_and_explains_each_bug(self):
        for name, bug in bugs.BUGS.items():
            with self.subTest(name):
                found, why = debug(bugs.prepare(name, self.scratch), "explore", "why")
                self.assertEqual(found["verdict"], bug.verdict)
                self.assertRegex("\n".join(cause["text"] for cause in why["causes"]), bug.race)

    def test_a_hang_under_a_periodic_timer(self):
        ticker = "spawn(fun F() -> timer:sleep(1000), F() end), Me = self(), "
        racy = ticker + ("[spawn(fun() -> Me ! X end) || X <- [%s]], "
                         "receive a -> ok; b -> receive never -> ok end end")
        for order in "a, b", "b, a":
            found, why = debug(racy % order, "explore", "why")
            self.assertEqual((found["verdict"], why["causes"][0]["value"]), ("deadlock", "ok"))
            self.assertIn("others keep running", found["summary"])
        self.assertEqual(explore(racy % "a, b" + ", halt()")["verdict"], "deadlock")
        always = explore(ticker + "receive never -> ok end", "--memory", 100)
        self.assertEqual(always["verdict"], "unknown")
        self.assertIn("main waits", always["text"])
        slow = "erlang:send_after(50000000, self(), never), " + racy
        self.assertEqual(pick(explore(slow % "a, b"), "verdict", "gaps"), ("ok", ["long_run"]))

    def test_waits_that_end_together_make_nobody_late(self):
        call = ("T = ets:new(t, [public]), "
                "spawn(fun() -> timer:sleep(500), ets:insert(T, {a}) end), "
                "timer:sleep(500), Found = ets:lookup(T, a), timer:sleep(500), ")
        texts = [explore(call + check)["text"] for check in ("[] = Found", "[_] = Found")]
        self.assertEqual(sum("ends when it is due" in text for text in texts), 1, texts)

    def test_a_variant_is_not_shrunk_to_an_early_timeout(self):
        call = ("Me = self(), spawn(fun() -> Me ! rand:uniform(2) end), "
                "receive %d -> ok after 500 -> error(none) end")
        texts = [explore(call % n, "--stalls", 0)["text"] for n in (1, 2)]
        self.assertEqual(sum("from rand:uniform(2)" in text for text in texts), 1, texts)

    def test_a_plain_run_with_a_late_set_up_is_made_again(self):
        call = ("Me = self(), [spawn(fun() -> global:register_name(N, self()), "
                "[Me ! N || _ <- lists:seq(1, 3)] end) || N <- [a, b]], "
                "[spawn(fun() -> receive go -> ok after 0 -> Me ! N end end) || N <- [c, d]], "
                "error([receive X -> X end || _ <- lists:seq(1, 8)])")
        self.assertEqual(pick(explore(call), "verdict", "runs"), ("crash", 1))

    def test_random_runs_soon_reach_the_start_of_a_long_run(self):
        found = explore("[1, 2] = choices:senders(2), length(choices:senders(12))", "--runs", 30000)
        self.assertEqual(found["verdict"], "crash")

    def test_why_names_the_crash_and_not_whom_it_kills(self):
        call = ("Me = self(), B = spawn(fun() -> process_flag(trap_exit, true), Me ! ready, "
                "timer:sleep(infinity) end), receive ready -> ok end, "
                "spawn_link(fun() -> link(B), none = persistent_term:get(a, none) end), "
                "persistent_term:put(a, some)")
        found, why = debug(call, "explore", "why")
        self.assertEqual(found["verdict"], "crash")
        self.assertIn("persistent_term:get", why["causes"][0]["text"])

    def test_why_leaves_out_what_follows_from_the_cause(self):
        call = ("spawn_link(fun() -> register(keeper, self()), ets:new(t, [named_table]), "
                "timer:sleep(infinity) end), ets:tab2list(t)")
        _, why = debug(call, "explore", "why")
        self.assertRegex(why["causes"][0]["text"], "because “ets:tab2list.* came before “ets:new")

    def test_why_is_not_stopped_by_what_comes_after_the_failure(self):
        call = ("Me = self(), spawn_link(fun() -> process_flag(trap_exit, true), Me ! go, "
                "receive {'EXIT', _, {_, _}} -> erlang:load_nif(\"x\", 0) end end), "
                "receive go -> [2, 1] = choices:senders(2) end")
        _, why = debug(call, "explore", "why")
        self.assertEqual(why["causes"][0]["status"], "returned")

    def test_why_when_only_the_other_run_loads_a_module(self):
        call = ("whereis(a), catch fresh:f(), [2, 1] = choices:senders(2), "
                "{ok, fresh, Code} = compile:forms([{attribute, 1, module, fresh}]), "
                "code:load_binary(fresh, \"fresh\", Code)")
        *_, again = debug(call, "continue", "why", "why")
        self.assertEqual(again["causes"][0]["status"], "returned")

    def test_a_server_with_a_timeout_of_0_does_not_poll(self):
        call = ("Me = self(), S = spawn(fun() -> Loop = fun L(Ms) -> receive go -> L(0) "
                "after Ms -> Me ! idle, L(infinity) end end, Loop(infinity) end), "
                "[begin S ! go, receive idle -> ok end end || _ <- lists:seq(1, 30)], ok")
        self.assertEqual(pick(explore(call), "verdict", "gaps"), ("ok", []))

    def test_a_test_is_explained_if_its_plain_run_fails(self):
        (self.scratch / "t_tests.erl").write_text("""-module(t_tests).
            -export([racy_test/0, wrong_test/0, whole_test/0]).
            racy_test() -> T = ets:new(t, [public]), spawn(fun() -> ets:insert(T, {a}) end),
                           [_] = ets:lookup(T, a).
            wrong_test() -> error(wrong).
            whole_test() -> {ok, L} = gen_tcp:listen(4000, [{active, false}]),
                            {ok, C} = gen_tcp:connect({127, 0, 0, 1}, 4000, []),
                            {ok, S} = gen_tcp:accept(L),
                            gen_tcp:send(C, "hello"),
                            {ok, "hello"} = gen_tcp:recv(S, 0).""")
        reply = json.loads(cli("test", self.scratch, "--explore", "--runs=20", "--json").stdout)
        self.assertEqual({row["name"]: pick(row, "result", "flaky") for row in reply["tests"]}, {
            "t_tests:racy_test": ("failed", True), "t_tests:wrong_test": ("failed", None),
            "t_tests:whole_test": ("passed", None)})

    def test_a_crowd_is_a_gap_only_if_it_races(self):
        call = ("Me = self(), All = lists:seq(1, 300), [spawn(fun() -> Me ! N end) || N <- All], "
                "[receive %s -> ok end || N <- All], ok")
        self.assertEqual(pick(explore(call % "N"), "runs", "gaps"), (1, []))
        self.assertEqual(explore(call % "_", "--runs", 3)["gaps"], ["crowd", "stopped"])

    def test_a_race_at_the_end_of_a_long_run(self):
        call = ("[begin self() ! N, receive N -> ok end end || N <- lists:seq(1, 105000)], "
                "[1, 2] = choices:senders(2)")
        self.assertEqual(explore(call)["verdict"], "crash")

    def test_why_prefers_a_run_that_passes_to_another_failure(self):
        call = ("T = ets:new(flags, [public]), "
                "[spawn(fun() -> ets:insert(T, {K}) end) || K <- [a, b]], "
                "2 = length(ets:lookup(T, a) ++ ets:lookup(T, b))")
        _, why = debug(call, "continue", "why")
        self.assertEqual([cause["status"] for cause in why["causes"]],
                         ["returned", "crashed"])
        self.assertIn("ets:insert(#Table<flags>, {a})", why["causes"][0]["text"])

    def test_random_runs_stall(self):
        call = ("Me = self(), spawn(fun() -> Me ! a end), X = receive a -> a after 900 -> b end, "
                "receive _ -> ok after 0 -> ok end, a = X")
        found = explore(call, "--strategy", "random", "--runs", 100)
        self.assertEqual(found["stalls"], [{"process": 0, "milliseconds": 900}])
        self.assertEqual(explore(call, "--strategy", "random", "--runs", 100, "--stalls", 0)
                         ["verdict"], "ok")

    def test_a_stall_that_is_handed_on_as_an_error_is_no_failure(self):
        call = ("Me = self(), W = spawn(fun() -> Me ! receive a -> ok after 900 -> %s end end), "
                "spawn(fun() -> W ! a end), receive X -> ok = X end")
        self.assertEqual(pick(explore(call % "{error, recv_timeout}"), "verdict", "complete"),
                         ("ok", True))
        self.assertEqual(explore(call % "stale")["verdict"], "crash")

    def test_says_if_it_relied_on_instant_delivery(self):
        call = ("Me = self(), B = spawn(fun() -> receive X -> Me ! X end end), "
                "spawn(fun() -> Me ! a, B ! b end), receive X -> a = X end")
        self.assertEqual(pick(explore(call), "verdict", "assumes"), ("ok", ["instant_delivery"]))
        self.assertEqual(pick(explore(call, "--delayed-delivery"), "verdict", "assumes"),
                         ("crash", []))
        self.assertEqual(explore("choices:senders(3)")["assumes"], [])

    def test_a_run_lingers(self):
        late = "spawn(fun() -> timer:sleep(%d), error(late) end), ok"
        self.assertEqual(explore(late % 10000)["verdict"], "crash")
        self.assertEqual(pick(explore(late % 10100), "verdict", "complete"), ("ok", True))
        self.assertEqual(explore(late % 10100, "--linger", 11)["verdict"], "crash")
        self.assertEqual(explore(late % 500, "--linger", 0)["verdict"], "ok")
        replies = debug(late % 25000, *["continue", "show status"] * 3)
        self.assertEqual([reply["verdict"] for reply in replies[1::2]], ["ok", "ok", "crash"])

    def test_a_saved_run_lingers_no_longer_than_it_did(self):
        call = "spawn(fun F() -> timer:sleep(900), io:put_chars(\"x\"), F() end), ok"
        for linger, output in (2, "xx"), (10, "x" * 11):
            saved = self.scratch / "run.unsend"
            cli("run", "choices.erl", "--call", call, "--linger", linger, "--save", saved)
            self.assertEqual(json.loads(cli("run", saved, "--json").stdout)["output"], output)

    def test_races_after_the_entry(self):
        call = ("S = spawn(fun() -> receive X -> a = X end end), "
                "[spawn(fun() -> timer:sleep(500), S ! X end) || X <- [a, b]], ok")
        found, why = debug(call, "explore", "why")
        self.assertEqual((found["verdict"], len(why["causes"])), ("crash", 1))
        ticks = ("S = spawn(fun F() -> receive _ -> F() end end), "
                 "[spawn(fun F() -> timer:sleep(500), S ! X, F() end) || X <- [a, b]], ok")
        self.assertEqual(pick(explore(ticks), "runs", "gaps"), (8, ["linger"]))

    def test_the_entry_may_shut_itself_down(self):
        for call, verdict in [
            ("exit(shutdown)", "ok"), ("exit({shutdown, done})", "ok"),
            ("spawn_link(fun() -> exit(shutdown) end), timer:sleep(infinity)", "crash"),
            ("gen_server:call(spawn(fun() -> receive _ -> exit(shutdown) end end), x)", "crash"),
        ]:
            self.assertEqual(explore(call)["verdict"], verdict, call)

    def test_processes_that_wake_together_race(self):
        call = ("Me = self(), [spawn(fun() -> timer:sleep(Ms), Me ! X end) || {X, Ms} <- "
                "[{a, 500}, {b, 500}, {c, 900}]], [receive X -> X end || _ <- [1, 2, 3]]")
        found = explore(call, "--all")
        self.assertEqual(pick(found, "complete", "runs"), (True, 2))
        self.assertCountEqual(found["values"], ["[a,b,c]", "[b,a,c]"])
        _, why = debug(call, "continue", "why")
        self.assertEqual([cause["value"] for cause in why["causes"]], ["[b,a,c]"])

    def test_long_waits_that_are_due_together_end_in_any_order(self):
        sleeper = "spawn(fun() -> Me ! go, timer:sleep(500), Me ! a end)"
        for call, values in [
            ("[spawn(fun() -> erlang:send_after(500, Me, X) end) || X <- [a, b]], "
             "receive X -> X end", ["a", "b"]),
            (f"{sleeper}, receive a -> a after 500 -> late end", ["late", "a"]),
            (f"{sleeper}, receive go -> receive a -> a after 500 -> late end end", ["a", "late"]),
            ("T = erlang:send_after(500, Me, a), timer:sleep(500), "
             "is_integer(erlang:cancel_timer(T))", ["false", "true"]),
        ]:
            with self.subTest(call):
                found = explore(f"Me = self(), {call}", "--all")
                self.assertEqual(pick(found, "complete", "runs"), (True, 2))
                self.assertCountEqual(found["values"], values)
                plain, why = debug(f"Me = self(), {call}", "continue", "why")
                self.assertCountEqual([plain["value"], why["causes"][0]["value"]], values)

    def test_timers_of_one_process_keep_their_order(self):
        found = explore("[erlang:send_after(500, self(), X) || X <- [a, b]], receive X -> X end",
                        "--all")
        self.assertEqual(pick(found, "complete", "values"), (True, ["a"]))

    def test_long_timeout_ends_between_short_ones(self):
        call = ("Me = self(), spawn(fun() -> [timer:sleep(45) || _ <- [1, 2, 3]], Me ! done end), "
                "receive done -> done after {} -> late end")
        self.assertEqual(explore(call.format(100), "--all", "--stalls=0")["values"], ["late"])
        self.assertEqual(explore(call.format(150), "--all", "--stalls=0")["values"], ["done"])

    def test_starving_a_process_causes_no_long_timeout(self):
        call = ("Me = self(), spawn(fun() -> register(up, Me) end), "
                "spawn(fun Poll() -> case whereis(up) of undefined -> timer:sleep(50), Poll(); "
                "_ -> timer:sleep(10), Me ! done end end), "
                "receive done -> done after 250 -> late end")
        self.assertEqual(explore(call, "--all", "--stalls=0")["values"], ["done"])

    def test_the_plain_run_comes_first_and_is_judged_as_it_is(self):
        race = ("Me = self(), spawn(fun() -> lists:foldl(fun erlang:max/2, 0, "
                "lists:seq(1, 10000)), Me ! slow end), spawn(fun() -> Me ! fast end), "
                "{} = receive First -> First end")
        self.assertEqual(pick(explore(race.format("slow")), "runs", "deviations"), (1, 0))
        found = explore(race.format("fast"))
        self.assertEqual(pick(found, "runs", "deviations"), (2, 1))
        self.assertIn("main takes slow from fun 1 ahead of fun 2.", found["text"])
        spinner = "spawn_link(fun Spin() -> Spin() end), receive after 101 -> error(late) end"
        self.assertEqual(pick(explore(spinner), "verdict", "deviations"), ("crash", 0))

    def test_what_is_a_failure(self):
        server = "{{ok, S}} = gen_event:{}(), sys:terminate(S, {}), timer:sleep(500)"
        for call, verdict, strictly in [
            ("halt(3)", "crash", "crash"), ("halt()", "ok", "ok"),
            ("spawn(fun() -> exit(odd) end)", "ok", "crash"),
            ("spawn(fun() -> exit({shutdown, done}) end)", "ok", "ok"),
            ("spawn(fun() -> throw(odd) end)", "crash", "crash"),
            ("spawn_monitor(fun() -> error(odd) end)", "ok", "crash"),
            (server.format("start", "odd"), "crash", "crash"),
            (server.format("start", "shutdown"), "ok", "ok"),
            ("{error, odd} = proc_lib:start(erlang, apply, [fun() -> "
             "proc_lib:init_ack({error, odd}), exit(odd) end, []])", "ok", "crash"),
            ("spawn_link(fun() -> exit(shutdown) end), timer:sleep(500)", "crash", "crash"),
            ("spawn(fun() -> gen_event:start_link(), exit(odd) end)", "ok", "crash"),
            ("receive never -> ok end", "deadlock", "deadlock"),
            ("registered(), receive never -> ok end", "deadlock", "deadlock"),
        ]:
            with self.subTest(call):
                _, status, found, strict = debug(call, "continue", "show status", "explore",
                                                 "explore --strict")
                self.assertEqual([reply["verdict"] for reply in (status, found, strict)],
                                 [verdict, verdict, strictly])

    def test_failures_are_grouped_and_each_kind_opens(self):
        call = ("Me = self(), spawn_monitor(fun() -> error(told) end), "
                "[spawn(fun() -> Me ! X end) || X <- [ok, {bad, 1}, {bad, 2}, worse]], "
                "ok = receive X when not is_tuple(X); size(X) =:= 2 -> X end")
        for jobs in 1, 2:
            found, *opened, refused = debug(call, f"explore --all --jobs={jobs}",
                                            *(f"explore open {n}" for n in (1, 2, 3, 4)))
            kinds = found["failure_kinds"] + found["absorbed"]
            self.assertCountEqual([re.sub(r"\d", "N", kind["reason"]) for kind in kinds],
                                  ["{badmatch,{bad,N}}", "{badmatch,worse}", "told"])
            self.assertEqual(sum(kind["count"] for kind in kinds[:2]), found["failures"])
            for kind, reply in zip(kinds, opened):
                self.assertIn(kind["reason"], reply["summary"])
            self.assertFalse(refused["ok"])

    def test_says_how_late_a_process_must_be(self):
        found = explore("Me = self(), spawn(fun() -> Me ! a end),"
                        "a = receive a -> a after 20 -> b end")
        self.assertEqual(found["failure_kinds"][0]["needs"],
                         "main times out first, so fun must be 20 ms late.")

    def test_cutting_a_failure_down_makes_no_long_wait_end_early(self):
        call = ("T = ets:new(t, [public]), S = spawn(fun() -> receive X -> receive _ -> "
                "X =:= a andalso ets:insert(T, {done}) end end, timer:sleep(infinity) end), "
                "spawn(fun() -> S ! a end), spawn(fun() -> S ! b end), timer:sleep(1000), "
                "true = ets:member(T, done)")
        text = explore(call)["text"]
        self.assertIn("takes b from", text)
        self.assertNotIn("late", text)

    def test_says_that_a_kill_comes_first(self):
        call = ("T = ets:new(t, [public]), P = spawn(fun() -> ets:insert(T, {k}), "
                "ets:insert(T, {j}) end), spawn(fun() -> exit(P, kill) end), timer:sleep(500), "
                "true = ets:member(T, k) =:= ets:member(T, j)")
        self.assertIn("fun 1 is killed before it can go on.", explore(call)["text"])

    def test_no_verdict_if_no_run_ends(self):
        done = cli("explore", "choices.erl", "--memory", 20, "--call",
                   "(fun Loop() -> self() ! a, Loop() end)()")
        self.assertEqual(done.returncode, 3)
        self.assertIn("The mailbox of main grows", done.stdout)

    def test_why_is_about_the_crash_that_was_found(self):
        _, why = debug("T = ets:new(t, [public]), spawn(fun() -> ets:insert(T, {a}) end), ok",
                       "explore", "why")
        self.assertRegex(why["causes"][0]["text"], "^fun crashes with badarg because")

    def test_max_steps_bounds_each_run(self):
        found = explore("(fun Loop() -> self() ! a, Loop() end)()", "--max-steps", "500")
        self.assertEqual(pick(found, "verdict", "gaps"), ("ok", ["long_run"]))
        self.assertTrue(explore("choices:senders(3)", "--max-steps", "5000")["complete"])
        self.assertFalse(explore("choices:senders(3)", "--max-steps", "5")["complete"])

    def test_corrected_programs_are_clean(self):
        for name in bugs.BUGS:
            with self.subTest(name):
                done = cli("explore", *bugs.prepare(name, self.scratch, fixed=True))
                self.assertEqual(done.returncode, 0)
                self.assertIn("The search was complete.", done.stdout)

    def test_an_incomplete_search_says_why(self):
        for options, gap in [(["--runs", 5], "stopped"), (["--shard", "2/3"], "shard"),
                             (["--strategy", "random", "--runs", 5], "sampled")]:
            reply = explore("choices:senders(4)", *options)
            self.assertEqual(pick(reply, "verdict", "complete", "gaps"), ("ok", False, [gap]))
            self.assertIn("not complete", reply["text"])
        self.assertIn("stopped early", cli("explore", *ENDLESS, "--time", "0.05").stdout)

    def test_options_change_what_counts(self):
        self.assertEqual(explore("choices:stray()")["verdict"], "ok")
        self.assertEqual(explore("choices:stray()", "--strict")["verdict"], "deadlock")
        self.assertEqual(explore("choices:impatient()", "--stalls=0")["values"], ["answer"])
        self.assertCountEqual(explore("choices:impatient()", "--race-timeouts=infinity")["values"],
                              ["answer", "timeout"])
        self.assertEqual(pick(explore("choices:late()", "--all"), "runs", "failures", "complete"),
                         (24, 1, True))

    def test_a_seed_repeats_a_random_search(self):
        first, again, other = (
            explore("choices:senders(5)", "--strategy=random", "--runs=9", "--seed", seed)["values"]
            for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_shards_and_jobs_cover_every_run(self):
        whole = explore("choices:senders(5)", "--jobs", 3)
        self.assertEqual((whole["complete"], len(whole["values"])), (True, 120))
        shards = [explore("choices:senders(5)", "--shard", f"{k}/2", "--jobs", k)["values"]
                  for k in (1, 2)]
        self.assertEqual(set(shards[0] + shards[1]), set(whole["values"]))
        self.assertLess(max(map(len, shards)), 120)

    def test_saves_the_failing_run(self):
        for jobs in 1, 2:
            saved = self.scratch / f"{jobs}.unsend"
            explore("choices:late()", "--jobs", jobs, "--save", saved)
            self.assertIn("{badmatch,false}", cli("run", saved).stdout)
        explore("choices:main()", "--save", self.scratch / "none.unsend")
        self.assertFalse((self.scratch / "none.unsend").exists())

    def test_bad_input_is_status_2_with_a_cause(self):
        for options, cause in [
            (["--shard", "0/2"], "0/2"), (["--shard", "3/2"], "3/2"), (["--jobs", "0"], "--jobs"),
            (["--runs", "many"], "many"), (["--time", "-1"], "-1"), (["--strategy", "x"], "mixed"),
            (["--race-timeouts", "soon"], "soon"), (["--save", "absent/a.unsend"], "absent"),
            (["--call", 'erlang:load_nif("x", 0)'], "load_nif"),
            (["--call", 'erlang:load_nif("x", 0)', "--jobs", 2], "load_nif"),
        ]:
            with self.subTest(options):
                done = cli("explore", "choices.erl", *options)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    def start_endless(self, jobs):
        """Return the search, once it shows progress on its terminal, and its workers' pids."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        search = self.enterContext(subprocess.Popen(
            [CLI, "explore", *ENDLESS, f"--jobs={jobs}"], cwd=HERE, stdout=subprocess.PIPE,
            stderr=terminal, encoding="utf-8"))
        self.addCleanup(search.kill)
        os.close(terminal)
        shown = b""
        while not re.search(rb"Runs: [1-9]", shown):
            shown += os.read(screen, 100)
        parent = re.compile(rf"\) \S {search.pid} ")
        return search, [path for path in Path("/proc").glob("[0-9]*") if parent.search(stat(path))]

    def test_ctrl_c_stops_it_with_a_verdict(self):
        for jobs in 1, 2:
            search, workers = self.start_endless(jobs)
            search.send_signal(signal.SIGINT)
            self.assertRegex(search.communicate(timeout=60)[0], "No failure .* stopped early")
            self.assertEqual([stat(worker) for worker in workers], [""] * (jobs // 2 * 2))

    def test_workers_end_when_their_parent_is_killed(self):
        search, workers = self.start_endless(2)
        self.assertEqual(len(workers), 2)
        search.kill()
        deadline = time.monotonic() + 60
        while any(re.search(r"\) [^Z]", stat(worker)) for worker in workers):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


def stat(process):
    try:
        return (process / "stat").read_text(errors="replace")
    except OSError:
        return ""


class Races(unittest.TestCase):
    def test_a_receive_and_its_other_side(self):
        _, races, each = debug("choices:main()", "continue", "show races", "show races --each")
        self.assertEqual([pick(race, "process", "message", "rivals") for race in races["races"]],
                         [(0, 0, [1])])
        *_, taken, diagram = debug("choices:main()", "continue", each["races"][0]["command"],
                                   "show diagram")
        self.assertEqual(pick(taken, "branch", "value"), (2, "second"))
        self.assertEqual(sum("race" in mark for mark in diagram["marks"]), 1)

    def test_other_kinds_are_listed_apart(self):
        before, races = debug("choices:name()", "continue", "show races")
        self.assertEqual((races["races"], [race["kind"] for race in races["others"]]),
                         ([], ["order"]))
        _, taken = debug("choices:name()", "continue", races["others"][0]["command"])
        self.assertCountEqual([before["value"], taken["value"]], ["true", "false"])

    def test_a_long_timeout_races_only_if_asked(self):
        _, short, _, long = debug("choices:impatient()", "continue", "show races",
                                  "set race-timeouts 500", "show races")
        self.assertEqual(short["races"], [])
        self.assertEqual(pick(long["races"][0], "rivals", "timeout"), ([], True))

    def test_refusals(self):
        replies = debug("choices:main()", "why", "why open 1", "continue", "take race 0", "why 0",
                        "branch go 2", "branch delete 1", "origin 0 Nothing", "origin 0 Winner/0")
        self.assertEqual([reply["ok"] for reply in replies], [False] * 2 + [True] + [False] * 6)


class Stalls(unittest.TestCase):
    ASK = "Me = self(), spawn(fun() -> Me ! a, Me ! b end), "

    def test_a_timeout_that_is_survived_may_fire(self):
        call = self.ASK + "X = receive a -> a after 900 -> late end, receive b -> a = X end"
        for options in [], ["--jobs=2"]:
            self.assertEqual(pick(explore(call, *options), "verdict", "deviations", "stalls"),
                             ("crash", 1, [{"process": 0, "milliseconds": 900}]))
        self.assertEqual(pick(explore(call, "--stalls=0"), "verdict", "complete", "assumes"),
                         ("ok", True, ["few_stalls"]))
        _, why = debug(call, "explore", "why")
        self.assertTrue(why["causes"])

    def test_giving_up_is_neither_a_failure_nor_a_result(self):
        for ending in "error(late)", "Me ! cancel, exit(late)", "halt(1)":
            found = explore(self.ASK + f"receive a -> a after 900 -> {ending} end")
            self.assertEqual(pick(found, "verdict", "complete", "runs", "values"),
                             ("ok", True, 1, ["a"]))

    def test_a_call_stalls_only_if_the_user_catches_its_exit(self):
        start = "{ok, S} = gen_event:start(), Ask = fun() -> [] = sys:get_state(S) end, "
        self.assertEqual(explore(start + "X = (catch Ask()), Ask(), true = is_list(X)")["verdict"],
                         "crash")
        for asking in "Ask()", "X = rpc:call(node(), erlang, apply, [Ask, []]), Ask(), [] = X":
            self.assertEqual(pick(explore(start + asking), "verdict", "complete"), ("ok", True))

    def test_a_sleep_never_stalls(self):
        found = explore(self.ASK + "timer:sleep(900), receive a -> a after 0 -> early end")
        self.assertEqual(pick(found, "values", "assumes"), (["a"], ["long_sleeps"]))

    def test_finds_the_results_with_at_most_so_many(self):
        """Held to a search in which every timeout races, on programs drawn from seeds."""
        for seed in range(int(os.environ.get("UNSEND_SEEDS", 3))):
            draw = random.Random(seed)

            def steps(*choices):
                return ", ".join(draw.choice(choices).format(draw.choice("ab")) for _ in range(3))

            shared = "ets:insert(T, {{k, {}}})", "ets:lookup(T, k)"
            first, second = (steps("Me ! {}", *shared) for _ in range(2))
            own = steps(*["receive a -> a; b -> b after 900 -> late end"] * 2, *shared)
            call = (f"Me = self(), T = ets:new(t, [public]), "
                    f"Ms = [element(2, spawn_monitor(F)) || F <- [fun() -> {first}, Me ! a, Me ! a "
                    f"end, fun() -> {second}, Me ! b end]], R = [{own}], "
                    f"[receive {{'DOWN', M, _, _, _}} -> ok end || M <- Ms], R")
            every = explore(call, "--race-timeouts=infinity")["values"]
            for most in 0, 1, 2:
                with self.subTest(call=call, most=most):
                    self.assertCountEqual(explore(call, f"--stalls={most}")["values"],
                                          [each for each in every if each.count("late") <= most])


class Why(unittest.TestCase):
    def test_says_it_in_a_sentence_and_opens_the_other_run(self):
        _, why, other, again = debug("choices:main()", "continue", "why", *["why open 1"] * 2)
        self.assertEqual([cause["text"] for cause in why["causes"]], [
            "The result is first because main took first from fun in main 1 (choices.erl:7) before "
            "second from fun in main 2 (choices.erl:8); with the other message it is second."])
        self.assertEqual(pick(other, "branch", "value"), (2, "second"))
        self.assertEqual(again["branch"], 2)

    def test_a_line_of_output(self):
        _, console = debug("choices:main()", "continue", "show console")
        _, why = debug("choices:main()", "continue", f"why {console['lines'][0]['event']}")
        self.assertRegex(why["causes"][0]["text"], "prints “first won” because .* does not happen")

    def test_the_same_crash_with_other_values_is_no_answer(self):
        pool = [bugs.ROOT / "data/examples/pool/pool.erl"]
        _, status = debug(pool, "continue", "show status")
        _, why = debug(pool, "continue", f"why {status['crash']['event']}")
        self.assertEqual([cause["value"] for cause in why["causes"]], ["[9,16,25]"])

    def test_two_races_together(self):
        _, why = debug("choices:both()", "continue", "why")
        self.assertEqual([(cause["value"], len(cause["together_with"])) for cause in why["causes"]],
                         [("true", 1)])

    def test_the_other_side_may_come_after_the_failure(self):
        _, why = debug("spawn(fun() -> register(echo, self()), timer:sleep(500) end), echo ! hi",
                       "explore", "why")
        self.assertRegex(why["causes"][0]["text"],
                         r"came before “register\(echo.* the result is hi")

    def test_names_the_choice_that_decides_and_none_that_follows(self):
        call = ("T = ets:new(t, [public]), spawn(fun() -> ets:insert(T, {k}) end), "
                "Member = ets:member(T, k), ets:lookup(T, k), ets:lookup(T, k), true = Member")
        _, why, other = debug(call, "continue", "why", "why open 1")
        self.assertEqual([("together_with" in cause, cause["value"]) for cause in why["causes"]],
                         [(False, "true")])
        self.assertRegex(why["causes"][0]["text"],
                         r"because “ets:member.*” in main \(call:1\) came")
        self.assertEqual(other["value"], "true")

    def test_leaves_out_races_that_only_lead_to_the_last(self):
        call = ("Me = self(), spawn(fun() -> [Me ! X || X <- [a, b, c]] end), "
                "spawn(fun() -> Me ! late end), true = c =:= lists:last([receive X -> X end "
                "|| _ <- [1, 2, 3, 4]])")
        _, why = debug(call, "continue", "why")
        self.assertEqual(len(why["causes"]), 1)
        self.assertRegex(why["causes"][0]["text"], "took c .* before late")

    def test_a_run_that_passes_is_a_better_answer_than_another_crash(self):
        call = ("Me = self(), Race = fun() -> [spawn(fun() -> Me ! X end) || X <- [1, 2]], "
                "hd([receive X -> X end || _ <- [1, 2]]) end, "
                "case {Race(), Race()} of {1, 1} -> error(odd); {1, 2} -> timer:sleep(infinity); "
                "_ -> ok end")
        _, why = debug(call, "continue", "why")
        self.assertEqual([cause["status"] for cause in why["causes"]], ["returned", "blocked"])

    def test_a_cause_inside_a_behaviour_has_the_line_of_the_call(self):
        call = ("{ok, S} = gen_event:start(), spawn(fun() -> gen_event:stop(S) end), "
                "[] = gen_event:which_handlers(S)")
        _, why = debug(call, "explore", "why")
        self.assertEqual(pick(why["causes"][0], "file", "line"), ("call", 1))

    def test_an_unwatched_crash_is_the_question_without_explore(self):
        call = "T = ets:new(t, [public]), spawn(fun() -> ets:insert(T, {a}) end), ok"
        _, why = debug(call, "continue", "why")
        self.assertRegex(why["causes"][0]["text"], "^fun crashes with badarg because")

    def test_narrows_down_a_long_way_to_another_outcome(self):
        call = ("Me = self(), Round = fun() -> [spawn(fun() -> Me ! X end) || X <- [1, 2]], "
                "hd([receive X -> X end || _ <- [1, 2]]) end, "
                "lists:all(fun(N) -> Round(), Round() =:= 2 end, lists:seq(1, 5))")
        _, why = debug(call, "continue", "why")
        self.assertEqual([(cause["value"], len(cause["together_with"])) for cause in why["causes"]],
                         [("true", 4)])

    def test_speaks_of_the_users_call(self):
        call = ("{ok, S} = gen_event:start(), spawn(fun() -> exit(S, kill) end), "
                "case catch gen_event:which_handlers(S) of {'EXIT', {noproc, _}} -> gone; "
                "{'EXIT', noproc} -> gone; _ -> there end")
        _, why = debug(call, "continue", "why")
        self.assertRegex(why["causes"][0]["text"],
                         "because the call into gen.* at call:1 in main")

    def test_says_that_a_call_timed_out(self):
        call = ("S = spawn(fun() -> receive {_, From, _} -> gen_server:reply(From, ok) end, "
                "timer:sleep(infinity) end), ok = (catch gen_server:call(S, ping, 10))")
        _, why = debug(call, "explore", "why")
        self.assertIn("because the timeout of the call into gen_server at call:1",
                      why["causes"][0]["text"])

    def test_a_race_is_a_better_answer_than_the_pace_of_an_exit(self):
        call = ("Me = self(), spawn(fun() -> Me ! ets:new(t, [public]) end), "
                "receive T -> [] = ets:lookup(T, k) end")
        _, why = debug(call, "continue", "why")
        self.assertEqual([cause["kind"] for cause in why["causes"]][:1], ["order"])

    def test_a_halt(self):
        _, why = debug("Me = self(), [spawn(fun() -> Me ! X end) || X <- [3, 0]], "
                       "receive X -> halt(X) end", "explore", "why")
        self.assertRegex(why["causes"][0]["text"], "^The program halts with 3 because .* with 0")

    def test_no_schedule_changes_it(self):
        _, why = debug("length(choices:senders(3))", "continue", "why")
        self.assertEqual(pick(why, "causes", "complete"), ([], True))
        self.assertIn("the fault is in the code", why["text"])

    def test_a_while_program(self):
        found, _, why, other = debug([bugs.ROOT / "data/examples/seats/seats.while"],
                                     "explore --all", "continue", "why", "why open 1")
        self.assertCountEqual(found["values"], ["#{seats => 0}", "#{seats => -1}"])
        self.assertIn("in the other order", why["causes"][0]["text"])
        self.assertNotIn(other["value"], why["text"])


class Branches(Scratch):
    OTHER_CHOICE = ["continue", "bookmark add first", "roll receive 0", "take 0 1", "continue"]

    def test_another_choice_keeps_the_old_run(self):
        *_, listed, compared, back, bookmarks, _, left = debug(
            "choices:main()", *self.OTHER_CHOICE, "show branches", "branch compare 1",
            "branch go 1", "show bookmarks", "branch delete 2", "show branches")
        self.assertEqual([pick(each, "branch", "current", "value") for each in listed["branches"]],
                         [(1, False, "first"), (2, True, "second")])
        self.assertEqual(pick(compared["partings"][0], "process", "left", "right"),
                         (0, "receive first ← fun in main 1", "receive second ← fun in main 2"))
        self.assertEqual(compared["output_differs_at"], 1)
        self.assertEqual((back["value"], bookmarks["total"], left["total"]), ("first", 1, 1))

    def test_the_same_choice_makes_none(self):
        *_, listed = debug("choices:main()", "continue", "roll receive 0", "take 0 0",
                           "show branches")
        self.assertEqual(listed["total"], 1)

    def test_a_branch_counts_its_own_events(self):
        call = ("Me = self(), spawn(fun() -> Me ! 9 end), spawn(fun() -> Me ! 1 end), "
                "receive N -> [exit(group_leader(), normal) || _ <- lists:seq(1, N)] end")
        _, first, _, _, _, second, _, _, first_again, _, second_again = debug(
            call, "continue", "show status", "roll receive 0", "take 0 1", "continue",
            "show status", "branch go 1", "replay all", "show status", "branch go 2", "show status")
        self.assertGreater(first["events"], second["events"])
        self.assertEqual(pick(first_again, "done", "events"), pick(first, "done", "events"))
        self.assertEqual(pick(second_again, "done", "events"), pick(second, "done", "events"))

    def test_a_branch_streams_its_own_output(self):
        source = self.scratch / "m.erl"
        source.write_text('-module(m).\n-export([main/0]).\n-on_load(greet/0).\n'
                          'greet() -> io:put_chars("loaded\\n").\nmain() -> choices:main().\n')
        _, first, *_, again, whole = debug(
            [source, "choices.erl"], "show status", "continue --stream", *self.OTHER_CHOICE[1:],
            "branch go 1", "roll all", "continue --stream", "show output")
        self.assertEqual(first["output"], "loaded\nfirst won\n")
        self.assertEqual(again["output"], whole["output"])

    def test_breakpoints_hold_in_every_branch(self):
        *_, stopped = debug("choices:main()", *self.OTHER_CHOICE, "break message first",
                            "branch go 1", "roll all", "continue")
        self.assertEqual(stopped["stopped"], "breakpoint")

    def test_saving_and_reloading_keep_them(self):
        saved = self.scratch / "two.unsend"
        *_, before, _, _, reloaded = debug("choices:main()", *self.OTHER_CHOICE, "show branches",
                                           f"save {saved}", "reload", "branch go 1")
        after, _, finished = debug([saved], "show branches", "branch go 1", "continue")
        self.assertEqual(after, before)
        self.assertEqual((finished["value"], reloaded["value"]), ("first", "first"))


class Origins(unittest.TestCase):
    def test_each_value_leads_to_the_line_that_made_it(self):
        lines = (HERE / "origins.erl").read_text(encoding="utf-8").splitlines()
        expected = {name: number for number, line in enumerate(lines, 1)
                    for name in line.partition(" % ")[2].split()}
        replies = debug(["origins.erl"], "continue", *(f"origin 0 {name}" for name in expected))
        ends = {name: reply["chain"][-1] for name, reply in zip(expected, replies[1:])}
        self.assertEqual({name: end["line"] for name, end in ends.items()}, expected)
        self.assertEqual([name for name, end in ends.items() if not end["certain"]], ["Guessed"])
        self.assertEqual([ends[name]["kind"] for name in ("A", "Sum", "Pair", "Table", "Unsure")],
                         ["constant", "constant", "built", "result", "lost"])

    def test_each_link_goes_to_its_place(self):
        _, origin = debug(["origins.erl"], "continue", "origin 0 Served")
        for hop in origin["chain"]:
            *_, code = debug(["origins.erl"], "continue", hop["command"],
                             f"show code {hop['process']}")
            self.assertTrue(code.get("idle") or code.get("line") == hop.get("line"), hop)
        self.assertEqual(len({hop["process"] for hop in origin["chain"]}), 2)

    def test_an_edit_and_the_entry_call_are_origins(self):
        _, given, _, _, edited = debug("choices:senders(2)", "step 0", "origin 0 N", "edit 0 N 2",
                                       "step 0", "origin 0 N")
        self.assertEqual([reply["chain"][-1]["kind"] for reply in (given, edited)],
                         ["entry", "edited"])
        *_, waiting = debug(["origins.erl"], "continue", "edit 0 A 7", "origin 0 A")
        self.assertEqual([hop["kind"] for hop in waiting["chain"]], ["edited"])


if __name__ == "__main__":
    unittest.main()
