"""unsend-cli as a user meets it: what it prints, what it reads, and how it exits."""

import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

CLI = os.environ["UNSEND_CLI"]
PROGRAMS = Path(__file__).resolve().parents[1] / "session" / "programs"


def cli(*arguments, typed="", env=None):
    return subprocess.run(
        [CLI, *arguments], input=typed, cwd=PROGRAMS, capture_output=True, encoding="utf-8",
        timeout=60, check=False, env={**os.environ, **(env or {})},
    )


def call(expression, *options, typed=""):
    return cli("run", "shop.erl", "--call", expression, *options, typed=typed)


class Usage(unittest.TestCase):
    def test_help_lists_commands_and_options(self):
        self.assertRegex(cli("--help").stdout, r"(?s)run .*debug ")
        self.assertIn("--max-steps", cli("run", "--help").stdout)
        self.assertIn(".while", cli("run", "--help").stdout)
        self.assertRegex(cli("--version").stdout, r"^unsend-cli \d")

    def test_bad_usage_is_status_2_with_a_cause(self):
        for arguments, cause in [
            ([], "Usage"),
            (["fly"], "fly"),
            (["run"], "source file"),
            (["run", "shop.erl", "--colour"], "--colour"),
            (["run", "shop.erl", "--max-steps", "-1"], "-1"),
            (["debug", "absent.erl", "--json"], "absent.erl"),
            (["run", "heavy.erl"], "--call"),
            (["run", "heavy.erl", "--call", "heavy:native()"], "erlang:load_nif"),
        ]:
            with self.subTest(arguments):
                done = cli(*arguments)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)


class Run(unittest.TestCase):
    def test_prints_output_then_result(self):
        done = cli("run", "shop.erl")
        self.assertEqual((done.returncode, done.stdout), (0, "sold 2\nReturned 2\n"))

    def test_json_is_one_object(self):
        reply = json.loads(cli("run", "shop.erl", "--json").stdout)
        self.assertEqual(
            (reply["status"], reply["value"], reply["output"], reply["totals"]["processes"]),
            ("returned", "2", "sold 2\n", 2),
        )

    def test_a_crash_shows_its_place(self):
        done = call("divide(1, 0)")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"(?s)Crashed with \{error,badarith\}.*shop.erl:48")

    def test_another_process_s_crash_is_reported(self):
        done = call("shop:failing()")
        self.assertEqual(done.returncode, 0)
        self.assertIn("divide crashed: error badarith\n", done.stdout)

    def test_a_blocked_run_says_who_waits_for_what(self):
        done = call("shop:picky()")
        self.assertEqual(done.returncode, 1)
        self.assertIn("picky waits in picky/0 (shop.erl:29)", done.stdout)
        self.assertIn("it leaves {sell,1}: clause 1 wants buy, not sell", done.stdout)

    def test_halt_decides_the_status(self):
        self.assertEqual([call(f"halt({n})").returncode for n in (0, 3)], [0, 1])

    def test_the_program_reads_standard_input(self):
        for typed, value in [
            ("Zoë\r\n  two  ", '{"Zoë\\n","  two  "}'),
            ("", "{eof,eof}"),
        ]:
            with self.subTest(typed):
                done = call("io:setopts([{encoding, unicode}]), shop:asking()", typed=typed)
                self.assertEqual(done.stdout, f"Name? More? \nReturned {value}\n")

    def test_paths_and_macros_may_have_spaces_and_accents_in_any_locale(self):
        with tempfile.TemporaryDirectory(prefix="l'été ") as folder:
            source = Path(folder) / "m.erl"
            source.write_text("-module(m).\n-export([main/0]).\nmain() -> ?WORD.\n")
            done = cli("run", str(source), "-DWORD='é b'", env={"LC_ALL": "C"})
        self.assertEqual((done.stderr, done.stdout), ("", "Returned 'é b'\n"))

    def test_ctrl_c_stops_an_endless_run(self):
        endless = 'io:format("started~n"), heavy:spin()'
        with subprocess.Popen(
            [CLI, "run", "heavy.erl", "--call", endless], cwd=PROGRAMS, stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process:
            self.assertEqual(process.stdout.readline(), "started\n")
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.stdout.read(), "Stopped before the end.\n")
        self.assertEqual(process.returncode, 1)


class Debug(unittest.TestCase):
    def test_json_has_one_reply_to_a_command(self):
        typed = "\ufeffcontinue\r\n\n# a comment\nroll send 1\r\nquit\nroll all\n"
        done = cli("debug", "shop.erl", "--json", typed=typed)
        counts = [json.loads(line)["count"] for line in done.stdout.splitlines()]
        self.assertEqual((done.returncode, counts), (0, [12, 8]))

    def test_a_refused_command_is_status_1_and_the_rest_still_run(self):
        done = cli("debug", "shop.erl", typed="roll send 9\nstep 0\n")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"^There is no message 9\.\n(?s:.*)Did 1 event")

    def test_a_stop_says_where_it_is(self):
        done = cli("debug", "shop.erl", typed="break line shop.erl 19\ncontinue\ncontinue\n")
        self.assertIn("Breakpoint 1. keeper is at shop.erl:19, before: 0 + 2\n", done.stdout)
        self.assertRegex(done.stdout, r"(?s)\nsold 2\n.*\nReturned 2\n$")

    def test_a_reload_names_each_breakpoint_that_it_drops(self):
        header = "-module(m).\n-compile([export_all, nowarn_export_all]).\nmain() -> ok.\n"
        with tempfile.TemporaryDirectory() as before, tempfile.TemporaryDirectory() as after:
            Path(before, "m.erl").write_text(header + "one() -> 1.\ntwo() -> 2.\n")
            Path(after, "m.erl").write_text(header)
            done = cli("debug", f"{before}/m.erl", "--json", typed=(
                f"break function m:one/0\nbreak function m:two/0\nreload --folder={after}\n"))
        self.assertRegex(json.loads(done.stdout.splitlines()[-1])["notice"], "m:one/0.*m:two/0")

    def test_lists_are_tables(self):
        done = cli("debug", "shop.erl", typed="continue\nshow map\n")
        self.assertRegex(done.stdout, r"NAME +PROCESS +TUPLE +ALIVE.*\n +keeper +1 +0 +no")


if __name__ == "__main__":
    unittest.main()
