"""Runaway programs, huge terms and oversized input, each under a cap on memory and on time.

UNSEND_THOROUGH=1 adds the cases that need gigabytes.
"""

import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

CLI = os.environ["UNSEND_CLI"]
RUNAWAY = str(Path(__file__).resolve().parent / "programs" / "runaway.erl")
MIB = 1 << 20


def start(arguments, memory):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    return subprocess.Popen(
        [CLI, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        encoding="utf-8", preexec_fn=cap,
    )


def debug(call, commands, *options, memory=300 * MIB):
    """The replies to the commands."""
    with start(["debug", RUNAWAY, "--json", "--call", call, *options], memory) as process:
        out, err = process.communicate("\n".join(commands))
    replies = [json.loads(line) for line in out.splitlines()]
    assert process.returncode in (0, 1) and len(replies) == len(commands), (process.returncode, err)
    return replies


class Runaways(unittest.TestCase):
    def assert_pauses(self, call, *options, **caps):
        stop, *later = debug(call, [
            "continue --count=1", "continue --count=1", "show code 0", "back 0",
            "show variables 0 --count=5", "roll all --count=1", "replay all --count=1",
        ], *options, **caps)
        self.assertEqual(stop.get("stopped"), "limit", stop)
        self.assertIn("memory budget", stop["notice"])
        self.assertEqual([reply for reply in later if not reply["ok"]], [])

    def test_each_pauses_at_the_budget_with_its_history(self):
        for name in """recurse spawning forking sending printing inserting timing linking
                       remembering consing appending doubling_list doubling_binary mapping shifting
                       sequence duplicate copies zeroes tuples unpacking splitting matching
                       searching decoding inflating flattening encoding selecting replacing
                       filtering copies_after_messages copies_between_messages""".split():
            with self.subTest(name):
                self.assert_pauses(f"{name}()", "--memory=8")

    def test_default_budget_fits_the_memory_that_there_is(self):
        for name in ["recurse", "spawning", "sending", "doubling_list"]:
            with self.subTest(name):
                self.assert_pauses(f"{name}()", memory=150 * MIB)

    def test_a_refused_call_cannot_be_caught(self):
        self.assert_pauses("catch binary:copy(<<0>>, 100000000)", "--memory=8")

    def test_a_file_is_not_read_past_the_budget(self):
        with tempfile.NamedTemporaryFile() as sparse:
            sparse.truncate(500 * MIB)
            reading = f'file:read_file("{sparse.name}")'
            self.assert_pauses(reading, "--memory=8")
            refusal, = debug("runaway:recurse()", [f"eval 0 {reading}"], "--memory=8")
        self.assertIn("too much memory", refusal["error"])

    def test_choices_and_searches_keep_to_the_budget(self):
        for name in ["recurse", "doubling_list"]:
            with self.subTest(name):
                choice, search = debug(f"{name}(), receive after 1 -> ok end",
                                       ["timeout 0", "explore --runs=2"], "--memory=8")
                self.assertIn("memory budget", choice["error"])
                self.assertIn("long_run", search["gaps"])

    def test_a_log_keeps_to_the_budget(self):
        with tempfile.TemporaryDirectory() as log:
            Path(log, "trace_result.log").write_text('call "runaway:recurse()"\nmain_pid 0')
            Path(log, "trace_0.log").write_text("{0,send,1}")
            with start(["run", RUNAWAY, "--log", log, "--memory=8"], 300 * MIB) as process:
                self.assertIn("memory budget", process.communicate()[1])

    def test_a_saved_run_keeps_to_the_budget_between_messages(self):
        call = ("self() ! a, receive a -> ok end, self() ! a, receive a -> ok end, "
                "self() ! byte_size(binary:copy(<<0:80000>>, 5000))")
        with tempfile.TemporaryDirectory() as folder:
            saved = f"{folder}/run.unsend"
            self.assertTrue(debug(call, ["continue", f"save {saved}"])[1]["ok"])
            with start(["run", saved, "--memory=8"], 300 * MIB) as process:
                self.assertIn("memory budget", process.communicate()[1])

    def test_a_paused_run_can_be_reloaded(self):
        for name in ["consing", "doubling_list"]:
            stop, reloaded, again = debug(f"{name}()", ["continue", "reload", "continue"],
                                          "--memory=8")
            self.assertNotIn("notice", reloaded)
            self.assertGreaterEqual(again["totals"]["steps"], stop["totals"]["steps"])

    def test_eval_is_bounded(self):
        *refusals, sum_ = debug("runaway:recurse()", [
            "eval 0 doubling_list()", "eval 0 recurse()", "eval 0 copies()", "eval 0 1 + 1",
        ], "--memory=8")
        for reply in refusals:
            self.assertIn("too much memory", reply["error"])
        self.assertEqual(sum_["value"], "2")

    def test_interrupt_ends_a_loop_of_slow_steps(self):
        for name in "comparing matching_again looking_up receiving hashing multiplying".split():
            with self.subTest(name), start(["run", RUNAWAY, "--call", f"{name}()"],
                                           1000 * MIB) as process:
                self.assertEqual(process.stdout.readline(), "looping\n")
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(), 1)

    @unittest.skipUnless(os.environ.get("UNSEND_THOROUGH"), "it needs 2 GB")
    def test_spawn_raises_at_the_process_limit(self):
        first, _, again = debug("crowding()", ["continue --result", "roll all --count=0",
                                               "continue --result"],
                                "--memory=3000", memory=4000 * MIB)
        self.assertEqual(first["value"], "{system_limit,true}")
        self.assertEqual(again["value"], first["value"])


class HugeTerms(unittest.TestCase):
    def test_no_hash_is_made_of_a_part(self):
        reply, = debug("try erlang:phash(#{a => shared(60)}, 99) catch error:Why -> Why end",
                       ["continue --result"])
        self.assertEqual(reply["value"], "system_limit")

    def test_go_everywhere(self):
        for make in ["shared(100)", "lists:duplicate(1000000, 0)"]:
            with self.subTest(make), tempfile.TemporaryDirectory() as folder:
                replies = debug(f"spread(fun() -> {make} end)", [
                    "continue --count=9", "show trace --count=99", "show mailbox --count=9",
                    "show processes", "show console", "show tables", "show races",
                    "search text absent", "search pattern {_, _} --count=9",
                    f"export {folder}/run.svg", "back 0 3", "show code 0", "show stack 0",
                    "show variables 0 --count=9", "edit 0 Twin Term", "show branches",
                    f"save {folder}/run.unsend", f"open {folder}/run.unsend --memory=500",
                    "continue --count=9",
                ], "--memory=500", memory=1000 * MIB)
                self.assertEqual([reply for reply in replies if not reply["ok"]], [])
                self.assertEqual(replies[0]["status"], "returned")
                self.assertEqual(replies[-1]["status"], "returned")


class Files(unittest.TestCase):
    def test_huge_or_endless_files_are_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in ["a.erl", "a.while", "a.lesson", "a.unsend", "trace_0.log"]:
                path = Path(folder, name)
                Path(folder, "trace_result.log").write_text('call "runaway:recurse()"\nmain_pid 0')
                arguments = [RUNAWAY, "--log", folder] if name.endswith(".log") else [str(path)]
                with path.open("w") as sparse:
                    sparse.truncate(2000 * MIB)
                self.assert_refused(arguments, "is larger than")
                path.unlink()
                os.mkfifo(path)
                self.assert_refused(arguments, "not an ordinary file")

    def assert_refused(self, arguments, cause):
        with self.subTest(arguments), start(["run", *arguments], 300 * MIB) as process:
            self.assertIn(cause, process.communicate()[1])
            self.assertEqual(process.returncode, 2)


class Records(unittest.TestCase):
    def test_defaults_that_double_are_refused(self):
        records = "".join(f"-record(r{n + 1}, {{a = #r{n}{{}}, b = #r{n}{{}}}}).\n"
                          for n in range(40))
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "m.erl")
            source.write_text("-module(m).\n-export([main/0]).\n-record(r0, {}).\n"
                              f"{records}main() -> #r40{{}}.\n")
            with start(["run", str(source)], 300 * MIB) as process:
                message = process.communicate()[1]
        self.assertEqual(process.returncode, 2)
        self.assertRegex(message, r"m\.erl:\d+:\d+: the defaults of this record expand")


if __name__ == "__main__":
    unittest.main()
