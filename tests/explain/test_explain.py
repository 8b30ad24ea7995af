"""A run in the program's own words: labels, waits, states and time."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "log"))
from helpers import CLI, EXAMPLES, Case, cli  # noqa: E402

SERVER = """-export([init/1, handle_call/3, handle_cast/2]).
-record(state, {total = 0, visits = 0}).
init(_) -> {ok, #state{}}.
handle_call({ask, Other, Ms}, _, S) -> {reply, gen_server:call(Other, {ask, a, Ms}, Ms), S};
handle_call(nap, _, State) -> timer:sleep(9000), {reply, ok, State};
handle_call(total, _, State) -> {reply, State#state.total, State}.
handle_cast({add, N}, State) -> New = State#state{total = State#state.total + N},
    {noreply, New};
handle_cast(visit, State) -> {noreply, State#state{visits = State#state.visits + 1}}.
start(Name) -> {ok, Pid} = gen_server:start({local, Name}, m, [], []), Pid.
"""
COUNTING = SERVER + """main() -> start(tally),
    [begin gen_server:cast(tally, C), timer:sleep(1000) end || C <- [{add, 5}, visit, {add, 2}]],
    gen_server:call(tally, total)."""


def column(items, name):
    return [each.get(name) for each in items]


class Explaining(Case):
    def after(self, body, *commands):
        """The replies to the commands, at the end of the run."""
        return self.debug([self.module(body)], "continue", *commands)[1:]


class Labels(Explaining):
    def test_each_source_of_a_label(self):
        body = """-export([init/1, idle/1]).
        main() -> register(boss, spawn(fun() -> timer:sleep(1) end)),
            [spawn(fun() -> timer:sleep(1), idle(N) end) || N <- [1, 2]],
            spawn(m, idle, [3]), spawn(fun() -> receive never -> ok end end),
            gen_server:start(m, server, []), gen_server:start({global, far}, m, server, []),
            supervisor:start_link(m, top).
        idle(_) -> ok.
        init(server) -> {ok, none};
        init(top) -> Start = {gen_server, start_link, [m, server, []]},
            {ok, {#{}, [#{id => {kid, 1}, start => Start}]}}."""
        processes, = self.after(body, "show processes")
        self.assertEqual(column(processes["processes"], "label"),
                         ["main", "boss", "idle 1", "idle 2", "idle 3", "fun in main", "m 1", "far",
                          "m 2", "{kid,1}"])

    def test_a_label_does_not_change_with_the_cut_and_names_a_process(self):
        body = "main() -> Pid = spawn(fun() -> timer:sleep(5) end), register(late, Pid), Pid."
        _, event, process = self.after(body, "roll register late", "show event 0",
                                       "show process late")
        self.assertEqual((event["event"]["text"], process["process"]), ("spawn late", 1))

    def test_terms_have_labels_fields_and_places(self):
        body = """-record(job, {owner, work}).
        main() -> self() ! [#job{owner = self(), work = fun() -> ok end}, fun main/0, "<main>"]."""
        _, mailbox = self.after(body, "set labels on", "show mailbox 0")
        self.assertEqual(mailbox["messages"][0]["text"],
                         '[#job{owner = <main>, work = #Fun<m.erl:3>},fun main/0,"<main>"]')
        self.assertEqual(mailbox["labels"], {"0": "main"})

    def test_no_envelope_and_no_module_of_ours_shows(self):
        trace, _, mailbox, processes = self.after(
            COUNTING, "show trace", "roll receive 1", "show mailbox", "show processes")
        texts = column(trace["events"], "text")
        self.assertLessEqual({"cast {add,5} → tally", "call total ← main", "reply 7 ← tally"},
                             set(texts))
        self.assertEqual([text for text in texts if "$gen" in text or "alias|" in text], [])
        self.assertEqual(mailbox["messages"][0]["text"], "cast {add,5}")
        self.assertEqual(column(processes["processes"], "module"), ["m", "m"])
        reading = self.after('main() -> io:get_line(""), ok.', "show stack 0", "show trace")
        self.assertNotIn("resource:", str(reading))

    def test_an_idle_server_shows_its_module_and_its_state(self):
        code, variables = self.after(COUNTING, "show code tally", "show variables tally")
        self.assertEqual((Path(code["file"]).name, code["line"], code["idle"]), ("m.erl", 5, True))
        self.assertEqual(column(variables["variables"], "text"), ["#state{total = 7, visits = 1}"])

    def test_a_lesson_matches_plain_texts_and_labelled_ones(self):
        self.module(COUNTING)
        for check in "send {'$gen_cast',visit} → tally", "cast visit ← main":
            lesson = self.write("l.lesson", f"@lesson L\n@program m.erl\n@page P\n@goal G\n"
                                            f"@check done {check}\n")
            self.assertTrue(self.debug([lesson], "continue", "show lesson")[1]["goals"][0]["met"])


class Waits(Explaining):
    def test_two_servers_that_call_each_other(self):
        waits, = self.after(SERVER + """main() -> start(a), start(b), start(idle),
            {gen_server:call(a, {ask, b, infinity}, infinity)}.""", "show waits")
        self.assertEqual(waits["cycles"], [[1, 2]])
        self.assertEqual(waits["text"], "A deadlock: a waits for b, which waits for a.")
        self.assertEqual([(each["label"], each["for"], each["line"]) for each in waits["waits"]],
                         [("a", [2], 5), ("b", [1], 5), ("main", [1], 13)])

    def test_the_same_when_a_call_times_out(self):
        waits, = self.after(SERVER + """main() -> start(a), start(b),
            gen_server:call(a, {ask, b, 100}).""", "show waits")
        self.assertEqual(waits["cycles"], [[1, 2]])
        self.assertIn("timeout", waits)

    def test_a_call_to_a_slow_server(self):
        waits, = self.after(SERVER + "main() -> start(a), gen_server:call(a, nap).", "show waits")
        self.assertEqual(waits["text"], "A call of main times out. main waits for a to answer the "
                         "call nap. a has done nothing since “call nap ← main”.")
        self.assertEqual(waits["waits"][1]["line"], 6)

    def test_plain_processes(self):
        waits, = self.after("""main() -> Main = self(), Lock = spawn(fun lock/0),
            {_, Ref} = spawn_monitor(fun() -> greedy(Lock) end),
            spawn(fun() -> named(Main) end),
            receive {'DOWN', Ref, _, _, _} -> ok end.
        lock() -> receive {take, Who} -> Who ! taken, receive drop -> lock() end end.
        greedy(Lock) -> Lock ! {take, self()}, receive taken -> greedy(Lock) end.
        named(Main) -> receive {Main, _} -> ok end.""", "show waits")
        self.assertEqual({one["process"]: (one["for"], one["certain"]) for one in waits["waits"]},
                         {0: ([2], True), 1: ([2], False), 2: ([1], False), 3: ([0], True)})
        self.assertEqual([sorted(cycle) for cycle in waits["cycles"]], [[1, 2]])

    def test_a_message_that_went_astray(self):
        source = self.module("""main() -> spawn(fun() -> sum() end), receive {total, N} -> N end.
            sum() -> self() ! {total, 12}, self() ! other.""")
        waits = self.debug([source], "continue", "show waits")[1]
        self.assertEqual(waits["waits"][0]["strays"], [0])
        self.assertIn("{total,12} would match, but sum sent it to itself.",
                      cli("run", source).stdout)

    def test_a_long_ring(self):
        waits, = self.after("""main() -> Pids = [spawn(fun seat/0) || _ <- lists:seq(1, 5000)],
            lists:zipwith(fun erlang:send/2, Pids, tl(Pids) ++ [hd(Pids)]).
        seat() -> receive Next -> receive {Next} -> ok end end.""", "show waits --count=3")
        self.assertEqual((len(waits["cycles"][0]), waits["total"]), (5000, 5000))


class States(Explaining):
    def test_a_server(self):
        states, = self.after(COUNTING, "show states tally")
        self.assertEqual([(each.get("cause"), each.get("changes")) for each in states["states"]],
                         [(None, None), ("cast {add,5} ← main", "total: 0 → 5"),
                          ("cast visit ← main", "visits: 0 → 1"),
                          ("cast {add,2} ← main", "total: 5 → 7")])
        _, process, again = self.after(COUNTING, states["states"][1]["command"], "show process 1",
                                       "show states 1 --from=2")
        self.assertEqual(process["state"]["text"], "#state{total = 5, visits = 0}")
        self.assertEqual((again["now"], column(again["states"], "changed")),
                         (2, [["visits"], ["total"]]))

    def test_a_loop_whose_helper_receives_too(self):
        body = """main() -> Pid = spawn(fun() -> loop(0, #{}) end),
            [Pid ! Message || Message <- [up, same, {k, 1}]], timer:sleep(9).
        loop(Count, Map) -> receive up -> loop(Count + pause(1), Map); same -> loop(Count, Map);
                                    {Key, Value} -> loop(Count, Map#{Key => Value}) end.
        pause(N) -> receive after 1 -> N end."""
        states, = self.after(body, "show states 1")
        self.assertEqual([(each["text"], each.get("changed")) for each in states["states"]],
                         [("loop(0, #{})", None), ("loop(1, #{})", ["Count"]),
                          ("loop(1, #{k => 1})", ["Map"])])
        _, parts = self.after(body, "show states 1", f"show term {states['states'][2]['term']}")
        origin, = self.after(body, parts["children"][0]["origin"])
        self.assertIn("0 + 1 = 1", column(origin["chain"], "values"))

    def test_a_state_machine(self):
        states, = self.after("""-export([init/1, callback_mode/0, handle_event/4]).
        main() -> {ok, Pid} = gen_statem:start(m, [], []), gen_statem:cast(Pid, push).
        callback_mode() -> handle_event_function.
        init([]) -> {ok, off, 0}.
        handle_event(cast, push, off, N) -> {next_state, on, N}.""", "show states 1")
        self.assertEqual(column(states["states"], "changes"), [None, "state: off → on"])

    def test_a_wrong_counter_is_one_question(self):
        process, = self.after(COUNTING, "show process 1")
        origin, = self.after(COUNTING, process["state"]["origin"] + "/0")
        sums = [hop for hop in origin["chain"] if "values" in hop]
        self.assertEqual(column(sums, "values"), ["5 + 2 = 7", "0 + 5 = 5"])
        other, = self.after(COUNTING, sums[0]["origin"])
        self.assertEqual((other["value"], other["chain"][-1]["process"]), ("2", 0))

    def test_a_variable_says_what_it_changed(self):
        variables = self.debug([self.module(COUNTING)], "run to m.erl 9", "show variables 1")[1]
        self.assertEqual([(each["name"], each["made_from"], each["changes"])
                          for each in variables["variables"] if "changes" in each],
                         [("New", "State", "total: 0 → 5")])

    def test_moving_by_time(self):
        for moves, total in [(["roll time 1500ms"], "5"), (["roll time 0.5s"], "7"),
                             (["roll all", "replay time 1500ms"], "5")]:
            process = self.after(COUNTING, *moves, "show process 1")[-1]
            self.assertIn(f"total = {total},", process["state"]["text"])
        done = cli("debug", EXAMPLES / "pool/pool.erl", typed="roll time 15\n")
        self.assertIn("us, ms, s, min or h", done.stdout + done.stderr)


class Workings(Explaining):
    """What OTP does for the program stays out of sight."""

    def test_a_name_that_ends_in_a_digit_or_needs_quotes(self):
        listing, = self.after("""main() -> [work(Name) || Name <- [w_1, w_1, 'a-b', 'a b']].
        work(Name) -> register(Name, spawn(fun() -> timer:sleep(1) end)), timer:sleep(5).""",
                              "show processes")
        self.assertEqual(column(listing["processes"], "label"),
                         ["main", "w_1 #1", "w_1 #2", "a-b", "'a b'"])

    def test_a_folded_trace_has_no_book_keeping(self):
        folded, found, full = self.after(
            SERVER + "main() -> start(a), sys:resume(a), gen_server:call(a, total).",
            "show trace --fold", "search text --fold monitor", "search text monitor")
        self.assertEqual(column(folded["events"], "text"), [
            "spawn a", "register(a, <a>)", "ack {ok,<a>} → main", "ack {ok,<a>} ← a",
            "call resume → a", "call resume ← main", "reply ok → main", "reply ok ← a",
            "call total → a", "call total ← main", "reply 0 → main", "reply 0 ← a",
            "exit, returning 0"])
        self.assertEqual((found["total"], full["total"] > 0), (0, True))

    def test_nor_has_it_what_a_report_reads(self):
        trace, = self.after('main() -> logger:error("oh"), os:system_time().', "show trace --fold")
        self.assertEqual(column(trace["events"], "kind"), ["output", "input", "exit"])

    def test_no_envelope_in_a_stack_or_a_reason(self):
        stack, mailbox, _, whole = self.after(SERVER + """main() -> start(a), start(b),
            register(plain, spawn(fun() -> receive {stop, _, _} -> ok end end)),
            gen_server:cast(plain, x), gen_server:call(a, {ask, b, infinity}, infinity).""",
                                              "show stack a", "show mailbox", "set library on",
                                              "show stack a")
        self.assertEqual(column(mailbox["messages"], "why"),
                         ["the receiver is waiting for the reply to its own call",
                          "clause 1 wants a tuple of 3 elements, not a cast"])
        self.assertIn("gen_server:call(b, {ask,a,infinity}, infinity)",
                      column(stack["frames"], "text"))
        self.assertNotIn("$gen_call", str(stack))
        self.assertIn("$gen_call", str(whole))

    def test_a_reload_names_the_call_that_differs(self):
        program = self.module(SERVER + "main() -> start(a), self() ! x.")
        with subprocess.Popen([CLI, "debug", program], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as debugger:
            print("continue", file=debugger.stdin, flush=True)
            next(line for line in debugger.stdout if line.startswith("Returned"))
            self.module(SERVER + "main() -> start(a), gen_server:call(a, total).")
            shown, _ = debugger.communicate("reload\n")
        self.assertRegex(shown, r"main sent a message, but now it calls gen_server:call/2 at m.erl")

    def test_a_gen_fsm(self):
        states, = self.after("""-export([init/1, open/2]).
        init(N) -> {ok, open, N}.
        open(coin, N) -> {next_state, open, N + 1}.
        main() -> {ok, P} = gen_fsm:start({local, gate}, m, 0, []), gen_fsm:send_event(P, coin),
            timer:sleep(1).""", "show states gate")
        self.assertEqual([(each["text"], each.get("cause")) for each in states["states"]],
                         [("0", None), ("1", "cast coin ← main")])

    def test_what_is_killed_after_the_end_is_no_crash_to_show(self):
        body = """main() -> Me = self(), Idle = spawn(timer, sleep, [infinity]),
            spawn(fun() -> monitor(process, Me), %s exit(Idle, kill) end), timer:sleep(5)."""
        self.assertNotIn("crash", self.after(body % "receive _ -> ok end,", "show status")[0])
        self.assertIn("crash", self.after(body % "", "show status")[0])

    def test_a_failure_opens_reduced_only_when_asked(self):
        program = self.module("""main() -> T = ets:new(t, [public]), Me = self(),
            spawn(fun() -> ok end), spawn(fun() -> ets:insert(T, {k, 1}), Me ! done end),
            [] = ets:lookup(T, k), receive done -> ok end.""")
        saved = program.with_name("run.unsend")
        plain, _, _, reduced, trace = self.debug(
            [program], "explore", f"save '{saved}'", "set reduce-failures on", f"open '{saved}'",
            "show trace")
        self.assertNotIn("only", plain)
        self.assertRegex(reduced["only"], "^Only what led to the end of main. The deciding race")
        self.assertEqual([each["kind"] for each in trace["events"] if each.get("decides")],
                         ["write", "read"])
        self.assertIn("only", self.debug([program], "set reduce-failures on", "explore")[1])

        keyboard, terminal = os.openpty()
        with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as typed:
            keys.write(b"quit\n")
            shown = subprocess.check_output([CLI, "debug", saved], stdin=typed, text=True)
        self.assertRegex(shown, "^Only what led to .* “only off” shows everything")


if __name__ == "__main__":
    unittest.main()
