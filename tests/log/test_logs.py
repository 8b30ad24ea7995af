"""Following and exporting CauDEr's logs."""

import json
import os
import subprocess
import unittest

from helpers import CLI, EXAMPLES, Case, cli, fill_disk

PAIR = """main() -> Self = self(),
    spawn(fun() -> Self ! a end),
    spawn(fun() -> Self ! b end),
    receive First -> receive Second -> {First, Second} end end."""
RESULT = "{call,{m,main,[]}}.\n{pid,1}.\n"
SPAWNS = "{trace_spawn,nonode@nohost,2,true}.\n{trace_spawn,nonode@nohost,3,true}.\n"
PAIR_LOG = {"result": RESULT, 1: SPAWNS + "{trace_receive,7}.\n{trace_receive,5}.\n",
            2: "{trace_send,5}.\n", 3: "{trace_send,7}.\n"}


class Logs(Case):
    def log(self, body, files):
        for old in self.scratch.glob("log/*"):
            old.unlink()
        for name, text in files.items():
            self.write(f"log/trace_{name}.log", text)
        return [self.module(body), "--log", self.scratch / "log"]

    def follow(self, arguments):
        """The logged kinds of action, by process, and the status at the end of the log."""
        replay, status = self.debug(arguments, "replay all", "show status")
        actions = {}
        for event in replay["events"]:
            if event["kind"] in ("spawn", "send", "receive", "start", "nodes"):
                number = event.get("message", event.get("child", ""))
                actions.setdefault(event["process"], []).append(f"{event['kind']} {number}".strip())
        return actions, status.get("value", status["status"])

    def test_formats_as_people_save_them(self):
        windows = {name: "\ufeff" + text.replace(",", ", ").replace("\n", " \r\n\r\n")
                   for name, text in PAIR_LOG.items()}
        odd_result = ("%% a comment\n{call,\n {m,main,[]}}.\n{comp,1}.\n{node,nonode@nohost}.\n"
                      "{pid,1}.\n{return,{value,{#Ref<0.1.2.3>,<9.8.0>}}}.\n{tracing,timeout}.")
        first = {"result": 'call "m:main()"\ncomp "m.erl" 7\nmain_pid 1\nresult <9.1.0>',
                 1: "{1,spawn,2}\n{1,spawn,3}\n{1,'receive',7}\n{1,'receive',5}",
                 2: "{2,send,5}\n", 3: "{3,send,7}", 9: ""}
        expected = {1: ["spawn 2", "spawn 3", "receive 7", "receive 5"], 2: ["send 5"],
                    3: ["send 7"]}
        for files in PAIR_LOG, windows, {**PAIR_LOG, "result": odd_result}, first:
            with self.subTest(files):
                self.assertEqual(self.follow(self.log(PAIR, files)), (expected, "{b,a}"))

    def test_a_log_that_ends_mid_run(self):
        arguments = self.log(PAIR, {"result": RESULT, 1: SPAWNS, 3: "{trace_send,7}."})
        self.assertEqual(self.follow(arguments),
                         ({1: ["spawn 2", "spawn 3"], 3: ["send 7"]}, "ready"))
        self.assertEqual(self.debug(arguments, "continue")[0]["value"], "{b,a}")

    def test_after_its_log_a_process_neither_times_out_nor_loops_for_ever(self):
        body = "main() -> spawn(fun Loop() -> Loop() end), receive after 1 -> late end."
        arguments = self.log(body, {"result": RESULT, 1: "{trace_spawn,nonode@nohost,2,true}."})
        self.assertEqual(self.follow(arguments), ({1: ["spawn 2"]}, "blocked"))

    def test_a_send_to_a_process_that_has_exited_is_not_logged(self):
        body = "main() -> spawn(fun() -> ok end) ! lost, self() ! kept, receive M -> M end."
        files = {"result": RESULT,
                 1: "{trace_spawn,nonode@nohost,2,true}.\n{trace_send,4}.\n{trace_receive,4}."}
        self.assertEqual(self.follow(self.log(body, files)),
                         ({1: ["spawn 2", "send 5", "send 4", "receive 4"]}, "kept"))

    def test_a_send_to_a_name_waits_for_its_register(self):
        body = """main() ->
            spawn(fun() -> timer:sleep(5), register(n, self()), receive _ -> ok end end),
            n ! hello."""
        files = {"result": RESULT, 1: "{trace_spawn,nonode@nohost,2,true}.\n{trace_send,0}.",
                 2: "{trace_receive,0}."}
        self.assertEqual(self.follow(self.log(body, files))[1], "hello")

    def test_the_log_decides_who_gets_a_contested_name(self):
        body = """main() -> Self = self(),
            Try = fun() -> register(n, self()), Self ! self(), receive after infinity -> ok end end,
            spawn(Try), spawn(Try), receive Winner -> Winner end."""
        for winner in 2, 3:
            files = {"result": RESULT, 1: SPAWNS + "{trace_receive,0}.", winner: "{trace_send,0}."}
            self.assertEqual(self.follow(self.log(body, files))[1], f"<0.{winner}.0>")

    def test_nodes(self):
        body = """main() -> Self = self(), spawn(fun() -> Self ! nodes() end),
            spawn(b@h, fun() -> ok end), slave:start(h, b), {error, _} = slave:start(h, b),
            spawn(b@h, fun() -> ok end), receive Seen -> Seen end."""
        main = ("{trace_spawn,a@h,2,true}.\n{trace_spawn,b@h,3,false}.\n{trace_start,b@h,true}.\n"
                "{trace_start,b@h,false}.\n{trace_spawn,b@h,4,true}.\n{trace_receive,0}.")
        for seen in "[]", "[b@h]":
            files = {"result": RESULT + "{node,a@h}.", 1: main,
                     2: f"{{trace_nodes,\n {seen}}}.\n{{trace_send,0}}."}
            self.assertEqual(self.follow(self.log(body, files))[1], seen)

    def test_what_does_not_fit_is_named(self):
        for change, *causes in [
            ({1: "{trace_send,0}."}, "trace_1.log:1: ", "sends message 0",
             "spawns a process at m.erl:3"),
            ({1: SPAWNS + "{trace_receive,9}."}, "trace_1.log:3: ",
             "no process in the log sends", "m.erl:5"),
            ({2: "{trace_send,5}.\n{trace_send,6}."}, "trace_2.log:2: ", "ends at m.erl:3"),
            ({8: "\n{trace_send,6}."}, "trace_8.log:2: ", "never spawned"),
            ({2: "{trace_send,7}."}, "trace_3.log:1: ", "message 7 is sent twice"),
            ({2: "\n{trace_send,five}."}, "trace_2.log:2: ", "is not an action"),
            ({2: "{3,send,5}"}, "trace_2.log:1: ", "is not an action of process 2"),
            ({2: "{trace_send,5"}, "trace_2.log:1:"),
            ({2: b"\xff\xfe\x00\x01"}, "trace_2.log:1:"),
            ({"result": "{call,{m,main,[]}}."}, "trace_result.log:1: ", "first process"),
            ({"result": 'main_pid 1\ncall "m:main()\\"'}, "trace_result.log:2: ", "closing quote"),
            ({"result": "{pid,1}.\n{call,main}."}, "trace_result.log:2: ", "{Module,Function"),
        ]:
            with self.subTest(change):
                message = self.refused("run", *self.log(PAIR, {**PAIR_LOG, **change}))
                for cause in causes:
                    self.assertIn(cause, message)
        self.assertIn("is not a log", self.refused("run", self.module(PAIR), "--log", self.scratch))

    def test_an_order_that_erlang_does_not_allow(self):
        body = "main() -> self() ! a, self() ! b, receive M -> M end."
        files = {"result": RESULT, 1: "{trace_send,0}.\n{trace_send,1}.\n{trace_receive,1}."}
        self.assertRegex(self.refused("run", *self.log(body, files)),
                         "trace_1.log:3: .*earlier message")

    def test_an_exported_log_gives_the_same_run(self):
        folder = self.scratch / "exported"
        for name, seed in ("airline", 1), ("airline", 2), ("purchase", 3), ("calculator", 4):
            source = EXAMPLES / name / f"{name}.erl"
            run, _ = self.debug([source, "--seed", seed], "continue", f"export log '{folder}'")
            again, = self.debug([source, "--log", folder], "replay all")
            with self.subTest(name=name, seed=seed):
                first, second = (sorted((e["process"], e["index"], e["text"])
                                        for e in reply["events"])
                                 for reply in (run, again))
                self.assertEqual(first, second)

    def test_a_run_that_no_log_can_hold_is_not_exported(self):
        source = self.module("main() -> spawn_monitor(fun() -> ok end),\n receive _ -> ok end.")
        done = cli("debug", source, typed=f"continue\nexport log '{self.scratch / 'out'}'\n")
        self.assertRegex(done.stdout + done.stderr,
                         "cannot hold this run: main receives .* m.erl:3")
        self.assertFalse((self.scratch / "out").exists())

    def test_a_race_that_the_log_leaves_out_is_exported_only_if_it_goes_the_same(self):
        source = self.module("""main() -> spawn(fun() -> register(n, self()), timer:sleep(9) end),
            Found = whereis(n), receive after 5 -> Found end.""")
        folder = self.scratch / "out"
        export = f"continue\nexport log '{folder}'\n"
        self.assertRegex(cli("debug", source, typed=export).stdout,
                         r"cannot hold this run: .*whereis\(n\) = undefined.*main at m.erl:3")
        self.assertFalse(folder.exists())
        self.debug([source], "tick", "step 1 5", export.strip())
        self.assertEqual(self.debug([source, "--log", folder], "continue")[0]["value"], "<0.1.0>")

    def test_a_while_program_is_not_exported(self):
        done = cli("debug", self.write("w.while", "x = 1;"), typed="export log out\n",
                   cwd=self.scratch)
        self.assertIn("A while-program has no log", done.stdout)

    def test_a_full_disk_leaves_the_old_log(self):
        def contents():
            return {path.name: path.read_text() for path in arguments[2].iterdir()}

        arguments = self.log(PAIR, PAIR_LOG)
        old = contents()
        done = cli("debug", arguments[0], typed=f"continue\nexport log '{arguments[2]}'\n",
                   preexec_fn=fill_disk)
        self.assertEqual((done.returncode, contents()), (1, old))

    def test_an_export_replaces_only_a_log(self):
        source, _, folder = self.log(PAIR, PAIR_LOG)
        export = f"continue\nexport log '{folder}'\n"
        for has_log, name, text in [(True, "trace_20240115.log", "Monday: all quiet\n"),
                                    (True, "trace_20240115.log", ""),
                                    (False, "trace_20240115.log", ""),
                                    (False, "trace_0.log", "mine\n"),
                                    (False, "trace_result.log", "mine\n")]:
            with self.subTest(has_log=has_log, name=name, text=text):
                for path in [] if has_log else list(folder.iterdir()):
                    path.unlink()
                (folder / name).write_text(text)
                old = {path: path.read_text() for path in folder.iterdir()}
                done = cli("debug", source, typed=export)
                self.assertRegex(done.stdout, f"Exporting to .* would replace.*{name}")
                self.assertEqual((done.returncode, old),
                                 (1, {path: path.read_text() for path in folder.iterdir()}))

    def test_an_export_leaves_other_files_alone(self):
        source, _, folder = self.log(PAIR, PAIR_LOG)
        notes = folder / "trace_notes.log"
        notes.write_text("mine")
        self.debug([source], f"export log '{folder}'")
        self.assertEqual(sorted(path.name for path in folder.iterdir()),
                         ["trace_0.log", "trace_notes.log", "trace_result.log"])

    def test_exporting_to_a_folder_whose_name_is_not_utf8(self):
        subprocess.run([CLI, "debug", self.module(PAIR)], input=b"export log a\xf1o\n",
                       cwd=self.scratch, capture_output=True, timeout=60, check=True)
        self.assertTrue((self.scratch / os.fsdecode(b"a\xf1o/trace_result.log")).exists())


class LongRuns(Case):
    def take_last(self, body, first, last):
        """The final receive is to take the message `last`, and not `first`, which waits too."""
        source = self.module(body + """
            serve(Count) -> [receive N when is_integer(N) -> ok end || _ <- lists:seq(1, Count)].
            finish() -> timer:sleep(9000), receive Message -> Message end.""")
        done = cli("debug", source, "--json",
                   typed=f"continue\nroll receive {first}\ntake 0 {last}\ncontinue\n")
        plain, _, taken, end = map(json.loads, done.stdout.splitlines())
        self.assertEqual((plain["value"], taken.get("notice"), end["value"]),
                         ("first", "The old run is kept as branch 1.", "last"))

    def test_a_message_overtakes_many_with_no_delay(self):
        self.take_last("""main() -> Self = self(),
            spawn(fun() -> Self ! first, [Self ! N || N <- lists:seq(1, 2000)] end),
            spawn(fun() -> timer:sleep(1000), Self ! last end), serve(2000), finish().""", 0, 2001)

    def test_a_server_with_many_clients(self):
        # Trying each client's message at each receive would take minutes.
        self.take_last("""main() -> Self = self(),
            Client = fun(N) -> spawn(fun() -> Self ! N end), timer:sleep(1) end,
            spawn(fun() -> lists:foreach(Client, lists:seq(1, 60000)),
                           spawn(fun() -> timer:sleep(1), Self ! last end), Self ! first end),
            serve(60000), finish().""", 60000, 60001)


if __name__ == "__main__":
    unittest.main()
