"""What the differential tests cannot compare with erl: refusals, simulated nodes, virtual time."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
POOL = ROOT / "data/examples/pool/pool.erl"


def unsend(*arguments, commands=(), folder=None):
    done = subprocess.run(
        [os.environ["UNSEND_CLI"], *map(str, arguments), "--json"],
        input="".join(f"{command}\n" for command in commands),
        capture_output=True, text=True, timeout=120, cwd=folder)
    return [json.loads(line) for line in done.stdout.splitlines()]


def run(*arguments):
    return unsend("run", *arguments)[-1]


def debug(call, *commands):
    return unsend("debug", POOL, "--call", call, commands=commands)


class Limits(unittest.TestCase):
    def test_each_example_in_the_manual_stops_with_its_name(self):
        table = (ROOT / "docs/limits.md").read_text()
        examples = re.findall(r"\| `((\w+:\w+)\(.*\))` \|$", table, re.MULTILINE)
        self.assertGreater(len(examples), 5)
        for call, name in examples:
            with self.subTest(call), tempfile.TemporaryDirectory() as folder:
                reply, = unsend("debug", POOL, "--call", call, commands=["continue"], folder=folder)
                self.assertEqual(reply["stopped"], "unsupported")
                self.assertIn(name, reply["notice"])
                self.assertEqual(os.listdir(folder), [])

    def notice(self, call):
        reply, = debug(call, "continue")
        self.assertEqual(reply.get("stopped"), "unsupported", reply)
        return reply["notice"]

    def test_a_process_over_its_max_heap_size_stops_the_run(self):
        call = "begin process_flag(max_heap_size, %s), length([[N] || N <- lists:seq(1, 3000)]) end"
        for limit in "1000", "#{size => 1000, error_logger => false}":
            self.assertIn("max_heap_size", self.notice(call % limit))
        for limit in "1000000", "#{size => 1000, kill => false}":
            self.assertEqual(debug(call % limit, "continue")[0]["value"], "3000")

    def test_what_simulated_nodes_cannot_do_stops_the_run(self):
        for words, call in [
                ("named@nohost", "net_kernel:start([named]), net_adm:ping(named@nohost)"),
                ("-args_file", 'peer:start(#{name => a, args => ["-args_file", "vm.args"]})'),
                ("global_groups", 'slave:start(host, a, "-kernel global_groups []")'),
                ("cookie", 'erlang:set_cookie(one), slave:start(host, a, "-setcookie two")'),
                ("net_kernel:stop",
                 "net_kernel:start([b]), slave:start(host, a), net_kernel:stop()"),
                ("code_server", "gen_server:call(kernel_refc, code_server)")]:
            with self.subTest(call):
                self.assertIn(words, self.notice(f"begin {call} end"))


class Programs(unittest.TestCase):
    def test_pool_crashes_and_restarts(self):
        result = run(POOL)
        self.assertEqual(result["value"], "[lost,lost,25]")
        self.assertEqual(re.findall(r"^=(\w+) REPORT", result["output"], re.MULTILINE),
                         ["ERROR", "CRASH", "SUPERVISOR"])

    def test_corrected_pool(self):
        self.assertEqual(run(POOL, HERE / "fixed/pool_manager.erl")["value"], "[9,16,25]")

    def test_nodes(self):
        result = run(HERE / "simulated_nodes.erl")
        self.assertEqual((result["status"], result["value"]), ("returned", "ok"))
        self.assertRegex(result["output"], r"\A=ERROR REPORT.*\nlogged on a\n\Z")

    def test_display_as_in_erl(self):
        call = "erlang:display({a, \"text\", <<1, 200>>, [1000, 2 | 3], 'A b', fun lists:sort/1})"
        real = subprocess.run(["erl", "-noshell", "-eval", f"{call}, halt()."],
                              capture_output=True, text=True, check=True, timeout=60)
        self.assertEqual(run(POOL, "--call", call)["output"], real.stdout)

    def test_a_receive_in_erl_eval_can_be_blocked(self):
        call = ('begin {ok, Tokens, _} = erl_scan:string("receive never -> ok end."),'
                " {ok, Body} = erl_parse:parse_exprs(Tokens), erl_eval:exprs(Body, []) end")
        self.assertEqual(run(POOL, "--call", call)["status"], "blocked")

    def test_a_plain_crash_is_not_printed_by_the_default_handler(self):
        call = ("begin logger:add_primary_filter(any, {fun(Event, _) -> Event end, []}),"
                " spawn(fun() -> error(boom) end), timer:sleep(100) end")
        self.assertEqual(run(POOL, "--call", call)["output"], "")

    def test_application_from_its_source(self):
        result = run(HERE / "shop", "--call", "shop:main()")
        self.assertEqual(result["value"], "{{ok,[shop]},{ok,euro},{ok,shop}}")

    def test_application_master_is_hidden(self):
        result = run(HERE / "shop", "--call", "application:ensure_all_started(shop)")
        self.assertEqual(result["totals"]["processes"], 3)

    def test_eunit_times_out_in_virtual_time(self):
        result = run(HERE / "slow_suite.erl", "--call", "eunit:test(slow_suite)")
        self.assertIn("slow_suite: stuck_test...*timed out*", result["output"])
        self.assertIn("Failed: 0.  Skipped: 0.  Passed: 1.", result["output"])


class Nodes(unittest.TestCase):
    def test_runs_with_nodes_and_services_open_again(self):
        folder = ROOT / "tests/differential"
        for program in [*sorted(folder.glob("nodes/*.erl")), folder / "otp/otp_processes.erl"]:
            with self.subTest(program.stem), tempfile.TemporaryDirectory() as scratch:
                saved = Path(scratch, "run.unsend")
                first = run(program, "--save", saved)
                self.assertEqual(first["status"], "returned")
                self.assertEqual(run(saved)["output"], first["output"])

    def test_in_no_schedule_does_nodedown_overtake_the_node(self):
        result = unsend("explore", HERE / "last_signals.erl", "--stalls", "0")[-1]
        self.assertEqual((result["verdict"], result["complete"]), ("ok", True))
        self.assertCountEqual(result["values"], ["['DOWN',nodedown]", "[words,'DOWN',nodedown]"])

    def test_global_costs_nothing_until_it_is_used(self):
        for use, is_there in ("ok", False), ("global:sync()", True):
            listing = debug(f"begin slave:start(host, a), {use} end",
                            "continue", "set system on", "show processes")[-1]
            names = [process.get("name") for process in listing["processes"]]
            self.assertEqual("global_name_server" in names, is_there)


class VirtualTime(unittest.TestCase):
    def passed(self, function):
        return int(run(HERE / "pace.erl", "--call", f"pace:{function}()", "--memory", 600)["value"])

    def test_work_takes_about_as_long_as_on_the_beam(self):
        self.assertIn(self.passed("compute"), range(10, 40))
        self.assertIn(self.passed("compute_and_look"), range(10, 40))

    def test_a_process_that_polls_sees_the_time_come(self):
        self.assertEqual(self.passed("poll_mailbox"), 60001)
        self.assertEqual(self.passed("poll_table"), 2001)
        self.assertIn(self.passed("poll_clock"), range(2000, 2010))


class Input(unittest.TestCase):
    def test_lines_are_asked_for_once(self):
        replies = debug('io:setopts([{encoding, unicode}]), '
                        '{io:get_line("name? "), io:fread("age? ", "~d"), io:get_line("")}',
                        "continue", "input Zoë", "continue", "input 42", "continue", "eof",
                        "continue", "roll all", "continue")
        self.assertEqual(replies[0]["stopped"], "input")
        for reply in replies[6], replies[8]:
            self.assertEqual(reply["value"], "{[90,111,235,10],{ok,[42]},eof}")
            self.assertEqual(reply["output"], "name? age? ")


class Causality(unittest.TestCase):
    def undone_with_first_write(self, make, write, read):
        """Whether rolling back one process's write undoes another's later read."""
        call = (f"begin T = {make}, spawn(fun() -> {write} end),"
                f" spawn(fun() -> timer:sleep(1), {read} end), timer:sleep(2) end")
        event = debug(call, "continue", "show history 1")[-1]["events"][0]
        self.assertEqual(event["kind"], "write")
        undone = debug(call, "continue", f"roll event {event['id']}")[-1]["events"]
        return any(event.get("process") == 2 for event in undone)

    def test_ets_keys_are_independent(self):
        for read, depends in [("ets:lookup(T, a)", True), ("ets:lookup(T, b)", False),
                              ("ets:insert(T, {b})", False), ("ets:match(T, {b})", False),
                              ("ets:match(T, {a})", True), ("ets:match(T, {'_', x})", True),
                              ("ets:info(T, size)", True), ("ets:info(T, name)", False),
                              ("ets:delete(T)", True)]:
            with self.subTest(read):
                self.assertEqual(depends, self.undone_with_first_write(
                    "ets:new(t, [public])", "ets:insert(T, {a})", read))

    def test_atomics_and_persistent_terms_are_independent(self):
        for make, write, read in [
                ("atomics:new(2, [])", "atomics:add(T, 1, 1)", "atomics:get(T, %d)"),
                ("ok", "persistent_term:put(1, T)", "persistent_term:get(%d, T)")]:
            with self.subTest(write):
                self.assertTrue(self.undone_with_first_write(make, write, read % 1))
                self.assertFalse(self.undone_with_first_write(make, write, read % 2))


if __name__ == "__main__":
    unittest.main()
