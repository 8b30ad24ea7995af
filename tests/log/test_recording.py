"""Recording on the real BEAM, and replaying what was recorded.

A long run, on another OTP:  UNSEND_RECORDINGS=25 UNSEND_OTP=/path test_recording.py Racy
"""

import json
import os
import re
import select
import signal
import subprocess
import time
import unittest
from pathlib import Path

from helpers import CLI, HERE, PROGRAMS, Case, cli, has_ended

SCENARIOS = ["messages", "monitors", "calls", "counters", "names", "kills", "timers", "signals",
             "references", "supervisor", "tables", "aliases"]
RECORDINGS = int(os.environ.get("UNSEND_RECORDINGS", 1))
OTP = ["--otp", os.environ["UNSEND_OTP"]] if "UNSEND_OTP" in os.environ else []


class Recording(Case):
    def setUp(self):
        super().setUp()
        self.file = self.scratch / "run.unsend"

    def record(self, *arguments, status=0, typed=""):
        """The reply, and what the program printed on the BEAM."""
        done = cli("record", *arguments, *OTP, "--save", self.file, "--json", typed=typed,
                   cwd=self.scratch)
        self.assertEqual(done.returncode, status, done.stderr[-1500:])
        return json.loads(done.stdout), done.stderr

    def replay(self):
        done = cli("run", self.file, "--json")
        self.assertNotIn("fits", done.stderr)
        return json.loads(done.stdout)


class Racy(Recording):
    def test_each_replays_to_what_it_saw(self):
        call = f"racy:main([{', '.join(SCENARIOS * 4)}])"
        for number in range(RECORDINGS):
            with self.subTest(number):
                # Every other one is a second run, which has random delays.
                self.check(PROGRAMS / "racy.erl", "--call", call, "--until-failure", 1 + number % 2)

    def check(self, *arguments):
        printed = self.record(*arguments)[1]
        *_, printed, value, _ = re.split(r"<0\.\d+\.0> value (.*)\n", printed)
        _, end, console = self.debug([self.file], "roll all", "continue", "show console")
        self.assertEqual(end["value"], value)
        real = [(int(number), line)
                for line, number in re.findall(r"^(<0\.(\d+)\.0> saw .*)", printed, re.MULTILINE)]
        replayed = [(each["process"], each["text"]) for each in console["lines"]]
        self.assertEqual(sorted(real), sorted(each for each in replayed if " saw " in each[1]))


class Covered(Recording):
    """A recording checks each value that is printed, so these must only replay to their ends."""

    def check(self, program):
        reply, _ = self.record(program)
        self.assertEqual((reply["status"], reply["differs"]), ("returned", False))
        again = self.replay()
        self.assertEqual((again["value"], again["output"]), (reply["value"], reply["output"]))

    def test_what_is_not_the_same_in_every_erlang(self):
        self.check(PROGRAMS / "unportable.erl")

    def test_large_terms_that_are_shared(self):
        # Hashed at each send, they would take many minutes.
        self.check(PROGRAMS / "shared.erl")

    def test_rare_orders_of_exit_signals(self):
        self.check(PROGRAMS / "exits.erl")

    def test_the_users_code_inside_otps(self):
        self.check(PROGRAMS / "called_back.erl")

    def test_the_programs_own_tracing(self):
        source = PROGRAMS / "traced.erl"
        self.check(source)
        plain = json.loads(cli("run", source, *OTP, "--json").stdout)
        self.assertEqual(self.replay()["output"], plain["output"])

    def test_a_timer_to_a_name_is_told_from_a_later_one_to_a_pid(self):
        source = self.module("""main() -> register(me, self()), erlang:send_after(1, me, tick),
            receive tick -> erlang:send_after(1, self(), tick) end, receive tick -> ok end.""")
        self.record(source)
        first, = [event for event in self.debug([self.file], "show trace")[0]["events"]
                  if event["kind"] == "timer"][:1]
        undone, = self.debug([self.file], f"roll event {first['id']}")
        self.assertEqual([event["kind"] for event in undone["events"]].count("fire"), 2)

    def test_more_notes_than_the_ring_holds(self):
        # Without its pacer the collector stops, and the sender has to wait. So would a timeout.
        self.check(self.module("""main() -> erlang:trace_delivered(all),
            {links, Links} = process_info(whereis(unsend_trace), links),
            [Pacer] = Links -- [whereis(unsend_recorder)], erlang:suspend_process(Pacer),
            {Busy, Monitor} = spawn_monitor(fun() -> echo(70000) end),
            await_waiting(Busy), erlang:resume_process(Pacer),
            receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end.
            echo(0) -> ok; echo(N) -> self() ! N, receive N -> echo(N - 1) end.
            await_waiting(Pid) -> os:cmd("sleep 0.02"),
                lists:member(process_info(Pid, status), [{status, waiting}, undefined])
                    orelse await_waiting(Pid)."""))

    def test_the_language_of_otp_29(self):
        release = cli("run", self.module("main() -> ?OTP_RELEASE."), *OTP, "--json")
        if int(json.loads(release.stdout)["value"]) < 29:
            self.skipTest("needs OTP 29")
        self.check(PROGRAMS / "native" / "jobs.erl")
        self.check(HERE.parent / "differential/otp/exit_signals.erl")

    def test_a_reload_keeps_the_order_of_references(self):
        # On the BEAM an alias sorts after the other two; in Unsend, between them.
        source = self.module("main() -> Alias = alias(), Ref = make_ref(), Self = self(), "
                             "spawn(fun() -> Self ! make_ref() end),\n"
                             "lists:sort([{Alias, a}, {Ref, b}, {receive R -> R end, c}]).")
        commands = [f"record '{source}' {' '.join(OTP)}", "show status", "reload", "continue"]
        done = cli("debug", source, "--json", typed="".join(f"{each}\n" for each in commands))
        _, recorded, _, reloaded = map(json.loads, done.stdout.splitlines())
        self.assertEqual(reloaded["value"], recorded["value"])

    def test_the_programs_that_compare_unsend_with_the_beam(self):
        for name in ["otp/ets_tables", "otp/otp_server", "otp/otp_statem", "otp/otp_supervisor",
                     "otp/process_bifs", "otp/shared_memory", "otp/signal_bifs", "otp/timer_bifs",
                     "language/evaluation_order", "language/tuple_records",
                     "library/existing_atoms", "library/later_bifs"]:
            with self.subTest(name):
                self.check(HERE.parent / f"differential/{name}.erl")


class Outside(Recording):
    def test_a_file_and_a_socket_are_not_needed_again(self):
        data = self.write("data", "hello")
        reply, printed = self.record(PROGRAMS / "outside.erl", "--call", f'outside:main("{data}")',
                                     typed="Ada\n")
        self.assertEqual(sorted(self.scratch.iterdir()), [data, self.file])
        data.unlink()
        again = self.replay()
        printed = printed.split("The saved file holds")[0]
        self.assertEqual((again["value"], again["output"]), (reply["value"], printed))
        self.assertRegex(printed, "^name\\? HELLO #Ref<")
        self.assertRegex(again["value"],
                         r"^{\[72,69,76,76,79\],\[65,100,97,10\],\[99,.*,badarg,\d+}$")

    def test_a_project_with_options_as_people_save_it(self):
        self.write("app/rebar.config", "{erl_opts, [{d, 'SEATS', 3}, warnings_as_errors]}.")
        self.write("app/include/price.hrl", "-define(PRICE, 7).")
        self.write("app/src/till.erl", '\ufeff-module(till).\r\n-export([sum/0]).\r\n'
                   '-include("price.hrl").\r\nsum() -> ?SEATS * ?PRICE + ?TIP.\r\n')
        call = """{(list_to_atom("ti" ++ "ll")):sum(), length("'$(touch no)`")}"""
        self.assertEqual(self.record(self.scratch / "app", "-DTIP=1", "--call", call)[0]["value"],
                         "{22,13}")

    def test_an_application_and_the_timer_server_are_recorded(self):
        self.write("app/src/bell.app.src",
                   "{application, bell, [{mod, {bell, []}}, {env, [{rings, 2}]}]}.")
        self.write("app/src/bell.erl", """-module(bell).
            -export([main/0, start/2, stop/1, init/1, start_link/0, ring/1]).
            main() -> ok = application:start(bell), timer:apply_after(1, bell, ring, [self()]),
                Heard = receive {rung, Count} -> Count end, persistent_term:put(bell, loud),
                {Heard, application:stop(bell), persistent_term:get(bell)}.
            start(_, _) -> supervisor:start_link(bell, []).
            stop(_) -> persistent_term:put(bell, silent).
            init([]) -> {ok, {#{}, [#{id => clapper, start => {bell, start_link, []}}]}}.
            start_link() -> Pid = spawn_link(fun clapper/0), register(clapper, Pid), {ok, Pid}.
            clapper() -> receive From -> io:format("dong~n"),
                From ! {rung, application:get_env(rings)}, clapper() end.
            ring(From) -> clapper ! From.""")
        self.record(self.scratch / "app", "--call", "bell:main()")
        undone, end = self.debug([self.file], "roll register clapper", "continue")
        self.assertIn("output", [event["kind"] for event in undone["events"]])
        self.assertEqual(end["value"], "{{ok,2},ok,silent}")
        self.assertIn("dong\n", end["output"])

    def test_a_hidden_variable_is_named(self):
        source = self.module('main() -> {os:getenv("SECRET"), os:getenv("SHOWN")}.')
        done = cli("record", source, *OTP, "--env", "SHOWN", "--json",
                   env={**os.environ, "SECRET": "a", "SHOWN": "b"})
        self.assertEqual(json.loads(done.stdout)["value"], "{false,[98]}")
        self.assertIn("environment variable SECRET;", done.stderr)


class Differences(Recording):
    def setUp(self):
        """A module that only erl sees changes things behind the program's back."""
        super().setUp()
        hidden = self.write("elsewhere/hidden.erl", "-module(hidden). -export([poke/1, put/2]).\n"
                            "poke(Table) -> ets:insert(Table, {key, changed}).\n"
                            "put(Key, Value) -> erlang:put(Key, Value), ok.")
        erlc = Path(OTP[1], "bin/erlc") if OTP else "erlc"
        subprocess.run([erlc, "-o", self.scratch, hidden], check=True)

    def check_each(self, calls):
        commands = "".join(f"record '{PROGRAMS}/handed.erl' {' '.join(OTP)} --call '{call}'\n"
                           for call in calls)
        done = cli("debug", PROGRAMS / "handed.erl", "--json", typed=commands, cwd=self.scratch)
        for call, line in zip(calls, done.stdout.splitlines(), strict=True):
            with self.subTest(call):
                self.assertRegex(json.loads(line).get("notice", ""),
                                 r"stops short.*( handed.erl:|the BEAM has 1, and Unsend 2\.)")

    def test_wherever_a_value_is_handed_to(self):
        self.check_each([f"handed:to({place})" for place in [
            "process", "name", "port", "child", "table", "element", "persistent_term", "counter",
            "timer", "signal", "exit", "halt", "console", "outside", "caller"]])

    def test_wherever_in_a_message_it_is(self):
        self.check_each([f"handed:inside({part})" for part in [
            "binary", "bits", "map_key", "map_value", "pid", "reference", "function", "swap",
            "record"]])

    def test_replay_stops_at_the_first_difference(self):
        source = self.module("""main() -> Table = ets:new(t, []),
            io:format("before~n"), hidden:poke(Table),
            Found = ets:lookup(Table, key), io:format("after~n"), Found.""")
        reply, said = self.record(source, status=2)
        self.assertRegex(said,
                         r"main gets \[{key,changed}\], but .* ets:lookup/2 at m.erl:4 "
                         r"and gets \[\]")
        self.assertEqual((reply["status"], reply["output"]), ("limit", "before\n"))
        self.assertIn("stops short of the recording", cli("debug", self.file).stderr)


class Endings(Recording):
    FOREVER = """main() -> io:format("~s~n", [os:getpid()]), tick().
        tick() -> receive after 5 -> tick() end."""

    def test_blocked_halted_and_timed_out(self):
        for body, options, expected, status in [
            ("main() -> receive never -> ok end.", [], ("blocked", "blocked"), 1),
            ("main() -> spawn(fun() -> halt(0) end), timer:sleep(60000).", [],
             ("halted", "halted"), 0),
            (self.FOREVER, ["--timeout", "0.1"], ("timeout", "limit"), 1),
            ("main() -> [spawn_opt(fun spin/0, [{priority, max}]) || _ <- lists:seq(1, 2 * "
             "erlang:system_info(schedulers))], spin(). spin() -> spin().",
             ["--timeout", "0.1"], ("timeout", "limit"), 1),
        ]:
            with self.subTest(body):
                reply, _ = self.record(self.module(body), *options, status=status)
                self.assertEqual((reply["ending"], reply["status"]), expected)

    def test_output_whose_call_had_not_returned_is_kept(self):
        # Nobody reads the pipe until the time is up, so the last write cannot end.
        source = self.module('main() -> io:format("~s", [binary:copy(<<"x">>, 200000)]), main().')
        command = [CLI, "record", source, *OTP, "--timeout", "0.5", "--save", self.file]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as process:
            select.select([process.stdout], [], [], 120)
            time.sleep(1)
            printed = process.communicate(timeout=60)[0].count(b"x")
        self.assertGreaterEqual(len(self.read_output(self.file)), printed)
        self.assertGreater(printed, 0)

    def test_init_stop_lets_its_caller_go_on(self):
        source = self.module('main() -> init:stop(3), io:format("bye~n"), timer:sleep(60000).')
        for reply in self.record(source, status=1)[0], self.replay():
            self.assertEqual((reply["status"], reply["value"], reply["output"]),
                             ("halted", "3", "bye\n"))

    def test_init_stop_inside_an_application(self):
        source = self.module("""-export([start/2, stop/1]).
            main() -> application:load({application, a, [{mod, {m, []}}]}),
                ok = application:start(a), stopper ! go, timer:sleep(20000).
            start(_, _) -> Pid = spawn_link(fun stopper/0), register(stopper, Pid), {ok, Pid}.
            stop(_) -> ok.
            stopper() -> receive go -> init:stop(3), timer:sleep(infinity) end.""")
        reply, _ = self.record(source, status=1)
        self.assertEqual((reply["ending"], reply["value"]), ("halted", "3"))

    def test_a_suspended_process_never_holds_the_lock(self):
        source = self.module("""main() -> Table = ets:new(t, [public]),
            ets:insert(Table, [{I} || I <- lists:seq(1, 20000)]),
            Busy = spawn(fun Loop() -> ets:select_count(Table, [{'_', [], [true]}]), Loop() end),
            [{timer:sleep(1), erlang:suspend_process(Busy), whereis(nobody),
              erlang:resume_process(Busy)} || _ <- lists:seq(1, 5)],
            exit(Busy, kill).""")
        self.assertEqual(self.record(source, "--timeout", 60)[0]["ending"], "quiet")

    def test_a_waiter_of_higher_priority_lets_the_holder_of_the_lock_finish(self):
        source = self.module("""main() -> Table = ets:new(t, [public]),
            ets:insert(Table, [{I} || I <- lists:seq(1, 20000)]),
            Read = fun() -> [{timer:sleep(1), ets:lookup(Table, 1)} || _ <- lists:seq(1, 20)] end,
            Readers = [spawn_opt(Read, [monitor, {priority, high}])
                       || _ <- lists:seq(1, 2 * erlang:system_info(schedulers))],
            [ets:select_count(Table, [{'_', [], [true]}]) || _ <- lists:seq(1, 20)],
            [receive {'DOWN', Monitor, _, _, _} -> ok end || {_, Monitor} <- Readers].""")
        self.assertEqual(self.record(source, "--timeout", 60)[0]["ending"], "quiet")

    def test_no_erl_is_left_behind(self):
        for how in signal.SIGINT, signal.SIGKILL:
            command = [CLI, "record", self.module(self.FOREVER), *OTP, "--save", self.file]
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL, start_new_session=True) as process:
                erl = int(process.stdout.readline())
                # The terminal sends Ctrl+C to erl as well.
                (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
                process.communicate(timeout=60)
            self.assertTrue(has_ended(erl))
        done = cli("debug", self.file, "--json", typed="show output\n")
        self.assertRegex(json.loads(done.stdout)["output"], r"^\d+\n$")
        self.assertIn("where it was stopped", done.stderr)

    def test_until_failure_keeps_the_first_that_fails(self):
        source = self.module("""main() -> ok = file:write_file("runs", "x", [append]),
            true = filelib:file_size("runs") < 2.""")
        reply, _ = self.record(source, "--until-failure", 9, status=1)
        self.assertEqual((reply["runs"], self.replay()["value"]), (2, "{error,{badmatch,false}}"))

    def test_until_failure_counts_a_halt_by_its_status(self):
        for status, runs in (0, 2), (3, 1):
            source = self.module(f"main() -> halt({status}).")
            reply, _ = self.record(source, "--until-failure", 2, status=min(status, 1))
            self.assertEqual((reply["runs"], reply["failed"]), (runs, status != 0))

    def test_until_failure_counts_a_server_that_stops_unwatched(self):
        for start, reason, failed in [("start", "bad", True), ("start", "shutdown", False),
                                      ("start_monitor", "bad", False)]:
            source = self.module(f"""-export([init/1, handle_cast/2]). main() ->
                    {{ok, _}} = gen_server:{start}({{local, s}}, ?MODULE, [], []),
                    gen_server:cast(s, {reason}), timer:sleep(200).
                init(State) -> {{ok, State}}.
                handle_cast(Reason, State) -> {{stop, Reason, State}}.""")
            reply, _ = self.record(source, "--until-failure", 2)
            self.assertEqual((reply["runs"], reply["failed"]), (2 - failed, failed))

    def test_what_is_wrong_is_said_before_anything_runs(self):
        source = self.module(f'main() -> file:write_file("{self.scratch}/ran", "").')
        for options, cause in [(["--save", self.scratch / "no/run.unsend"], "Cannot save"),
                               (["--timeout", "soon"], "number of seconds"),
                               (["--seed", 1], "no saved"),
                               (["--call", "m:main(Unbound)"], "Unbound")]:
            self.assertIn(cause, self.refused("record", source, *options))
        self.assertFalse((self.scratch / "ran").exists())


if __name__ == "__main__":
    unittest.main()
