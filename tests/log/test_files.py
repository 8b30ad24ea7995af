"""The layer over the real disk: what it leaves alone, and how its events are undone and kept."""

import contextlib
import gzip
import json
import os
import shutil
import subprocess
import unittest

from helpers import HERE, PROGRAMS, Case, cli

RANDOM_CALLS = HERE.parent / "differential/files/file_names.erl"


class FileCase(Case):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.scratch))

    def ask(self, *arguments, commands=()):
        done = cli(*arguments, "--json", typed="".join(f"{each}\n" for each in commands))
        self.assertTrue(done.stdout, done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def snapshot(self):
        return {path: (info.st_mode, info.st_mtime_ns, info.st_ctime_ns, info.st_nlink,
                       path.is_file() and path.read_bytes())
                for path in [self.scratch, *self.scratch.rglob("*")] for info in [path.lstat()]}


class RealDisk(FileCase):
    def test_a_program_that_writes_and_deletes_leaves_it_as_it_was(self):
        for name in "kept", "doomed", "folder/inner", "log":
            self.write(name, name)
        source = self.module("""main() ->
            ok = file:write_file("kept", "overwritten"),
            ok = file:write_file("log", "!", [append, sync]),
            ok = file:delete("doomed"),
            ok = file:rename("folder", "moved"),
            ok = file:change_mode("kept", 8#600),
            ok = file:make_link("kept", "hard"),
            ok = file:make_symlink("moved/inner", "soft"),
            {ok, Table} = dets:open_file(table, []),
            ok = dets:insert(Table, {1, 2}),
            ok = dets:close(Table),
            Seen = [file:read_file(Name) || Name <- ["hard", "log", "doomed", "soft"]],
            ok = file:del_dir_r("moved"),
            [{ok, <<"overwritten">>}, {ok, <<"log!">>}, {error, enoent},
             {ok, <<"folder/inner">>}] = Seen,
            ok.""")
        before = self.snapshot()
        self.assertEqual(self.ask("run", source)[0]["value"], "ok")
        self.assertEqual(self.ask("explore", source, "--runs=5", "--jobs=2")[0]["verdict"], "ok")
        self.assertEqual(self.snapshot(), before)

    def test_random_calls_on_real_files_give_what_erl_gives(self):
        subprocess.run(["erlc", "-DSEED=1", "-DSCALE=1", RANDOM_CALLS], check=True)
        for seed in range(4):
            top = self.scratch / str(seed)
            for name in "a/a/a", "a/b", "b/c":
                self.write(top / name, name)
            (top / "c").symlink_to("a/a")
            (top / "b/a").symlink_to("../a/b")
            call = f"""begin ok = file:set_cwd("{seed}"), rand:seed(exsss, {seed}),
                [file_names:step() || _ <- lists:seq(1, 150)],
                io:format("~0p~n", [file_names:tree(".")]) end"""
            ours = self.ask("run", RANDOM_CALLS, "-DSEED=1", "-DSCALE=1", "--call", call)[0]
            command = ["erl", "-noshell", "-pa", self.scratch, "-eval", f"{call}, halt()."]
            theirs = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
            self.assertEqual(ours["output"].split("\n"), theirs.stdout.split("\n"))

    def test_marked_work_can_write_and_still_sees_only_its_folder(self):
        self.write("secret", "hidden")
        source = self.write("work/m.erl", f"""-module(m). -export([main/0]). main() ->
            ok = file:write_file("/tmp/note", "x"), {{ok, 1}} = file:copy("/tmp/note", "note"),
            ok = file:make_symlink("{self.scratch}/secret", "link"),
            [file:read_file(Name) || Name <- ["note", "link", "../secret"]]
                ++ [file:rename("../secret", "mine"), file:make_link("../secret", "mine")].""")
        reply, = self.ask("run", source, "--confine", source.parent, "--allow", source.parent)
        self.assertEqual(reply["value"], "[{ok,<<120>>}" + 4 * ",{error,enoent}" + "]")

    def test_a_device_stops_the_run_by_name(self):
        for name in "/dev/zero", "/dev/stdout":
            source = self.module(f'main() -> file:write_file("{name}", "x").')
            self.assertIn(f"({name}) is not supported", self.refused("run", source))


class Events(FileCase):
    WRITERS = """main() -> Main = self(),
        [spawn(fun() -> ok = file:write_file(Name, Text), Main ! Text end)
         || {Name, Text} <- [{"one", "1"}, {%s, "2"}]],
        [receive Text -> ok end || Text <- ["1", "2"]],
        file:read_file("one")."""

    def test_different_files_are_independent(self):
        source = self.module(self.WRITERS % '"two"')
        ask = self.converse(source)
        first, *_ = ask("continue", "show file one")["events"]
        left = ask(f"roll event {first['id']}", "show files")["files"]
        self.assertEqual([file["path"] for file in left], ["two"])
        self.assertEqual(self.ask("explore", source, "--all")[0]["runs"], 1)

    def test_writes_of_one_file_race(self):
        found, = self.ask("explore", self.module(self.WRITERS % '"./one"'), "--all")
        self.assertEqual((sorted(found["values"]), found["complete"]),
                         (["{ok,<<49>>}", "{ok,<<50>>}"], True))

    def test_only_an_open_file_sees_write_file_half_done(self):
        self.write("f", "a")
        by_handle = 'file:read(element(2, file:open("f", [raw, binary])), 9)'
        for writer in 'file:write_file("f", "bb")', 'file:copy("new", "f")':
            for reader, seen in [('file:read_file("f")', []), (by_handle, ["eof"])]:
                found, = self.ask("explore", self.module(f"""main() ->
                    ok = file:write_file("new", "bb"), Writer = spawn(fun() -> {writer} end),
                    spawn(fun() -> exit(Writer, kill) end), {reader}."""), "--all")
                self.assertEqual(sorted(found["values"]), seen + ["{ok,<<97>>}", "{ok,<<98,98>>}"])

    def test_files_are_shown_as_of_now_with_their_history(self):
        self.write("old", "real")
        self.write("log", "real")
        ask = self.converse(self.module("""main() -> ok = file:make_dir("d"),
            {ok, File} = file:open("d/draft", [write, raw]),
            ok = file:write(File, "one"), ok = file:sync(File), ok = file:write(File, [255]),
            ok = file:rename("d/draft", "d/final"), ok = file:delete("old"),
            ok = file:write_file("log", "more", [append, raw])."""))
        self.assertEqual([(file["path"], file["state"], file.get("size"), file.get("synced"))
                          for file in ask("continue", "show files")["files"]],
                         [("d", "new", None, None), ("d/final", "new", 4, False),
                          ("log", "changed", 8, False), ("old", "deleted", None, None)])
        self.assertEqual(ask("show contents d/final")["text"], '<<"oneÿ">>')
        self.assertIn("from offset 4", ask("show contents log")["notice"])
        events = ask("show file d/final")["events"]
        self.assertEqual([event["text"] for event in events[1::3]],
                         ['file:write("d/draft", <<"one">>)', 'file:rename("d/draft", "d/final")'])

        _, draft = ask(f"roll event {events[3]['id']}", "show files")["files"]
        self.assertEqual((draft["path"], draft["text"], draft["synced"]),
                         ("d/draft", '<<"one">>', True))
        self.assertEqual([event["done"] for event in ask("show file d/draft")["events"]],
                         [True, True, True, False, False])

    def test_a_crash_loses_only_what_its_node_did_not_sync(self):
        ask = self.converse(self.module("""main() -> {ok, _, Node} = peer:start(#{name => a}),
            ok = file:write_file("other", "kept"),
            erpc:call(Node, fun() -> {ok, File} = file:open("log", [write, raw]),
                ok = file:write(File, "kept"), ok = file:sync(File), ok = file:write(File, "lost"),
                ok = file:write_file("always", "kept", [sync]),
                ok = file:write_file("draft", "lost"), ok = file:rename("draft", "final") end)."""))
        files = ask("continue", "fault crash a@nohost", "continue", "show files")["files"]
        self.assertEqual({file["path"]: file["size"] for file in files},
                         {"always": 4, "final": 0, "log": 4, "other": 4})

    def test_a_write_costs_its_own_size(self):
        source = self.module("""main() -> {ok, File} = file:open("f", [read, write, raw, binary]),
            ok = file:write(File, <<0:80000000>>),
            [{ok, ok} = {file:write(File, <<N:32>>), file:pwrite(File, N * 997, <<N:32>>)}
             || N <- lists:seq(1, 10000)],
            file:pread(File, [{997 * 5000, 4}, {10000000 + 4 * 4999, 4}]).""")
        self.assertEqual(self.ask("run", source, "--memory=48")[0]["value"],
                         "{ok,[<<0,0,19,136>>,<<0,0,19,136>>]}")


class Saving(FileCase):
    def test_a_saved_run_needs_no_disk_and_holds_only_what_it_read(self):
        self.write("data/read", "seen")
        self.write("data/appended", "unseen")
        source = self.module("""main() -> ok = file:write_file("data/appended", "!", [append]),
            ok = file:rename("data", "moved"), timer:sleep(5000),
            ok = file:write_file("moved/read", "!", [append]),
            {file:read_file("moved/read"), file:read_file_info("moved/appended")}.""")
        first, files, _, saved = self.debug([source], "continue", "show files", "roll all",
                                            "save run.unsend")
        self.assertEqual(saved["holds"]["files"], ["data/read"])
        shutil.rmtree("data")
        self.assertEqual([first["value"], files["files"]],
                         [reply.get("value", reply.get("files"))
                          for reply in self.debug(["run.unsend"], "continue", "show files")])

    def test_a_new_future_makes_files_unless_it_would_have_to_guess(self):
        def explore(calls):
            source = self.module("""main() -> Main = self(),
                [spawn(fun() -> Main ! Name end) || Name <- ["1", "2"]],
                receive N -> %s end.""" % calls)
            self.debug([source], "continue", "save run.unsend")
            return cli("explore", "run.unsend", "--all")

        for calls in ('ok = file:write_file(N, N), ok = file:rename(N, N ++ "x"),'
                      '{ok, <<_>>} = file:read_file(N ++ "x")',
                      'ok = file:make_dir("own"), {ok, _} = file:open("own/" ++ N, [append])',
                      'file:list_dir("."), ok = file:make_dir(N)'):
            done = explore(calls)
            self.assertEqual((done.returncode, done.stderr), (0, ""), calls)
        for calls in ("file:open(N, [append])", "file:open(N, [exclusive])", "file:read_file(N)",
                      "file:make_dir(N)", 'file:write_file(N ++ "/x", "")'):
            self.assertIn("does not hold “2", explore(calls).stderr, calls)

    def test_damaged_answers_are_no_crash(self):
        self.write("data", "x")
        source = self.module('main() -> file:read_file("data").')
        self.debug([source], "continue", "save run.unsend")
        with gzip.open("run.unsend", "rt") as file:
            content = json.load(file)
        for damage in 7, "", "g2o=":
            content["runs"][0]["schedule"]["disk"] = damage
            with gzip.open("run.unsend", "wt") as file:
                json.dump(content, file)
            self.assertIn("does not hold “data”", self.refused("run", "run.unsend"))

    def test_mnesia_across_nodes_is_saved_and_undone(self):
        first, files, _ = self.debug([PROGRAMS / "ledger.erl"], "continue", "show files",
                                     "save run.unsend")
        self.assertEqual(first["value"], "[{count,total,4}]")
        self.assertIn("Mnesia.c@nohost/schema.DAT", [file["path"] for file in files["files"]])
        again, _, undone = self.debug(["run.unsend"], "show files", "roll all", "show files")
        self.assertEqual((again["files"], undone["files"]), (files["files"], []))
        self.assertEqual(os.listdir(), ["run.unsend"])

    def test_a_recording_uses_the_real_disk_once(self):
        source = self.module("""main() -> {ok, File} = file:open("out", [append, raw]),
            {ok, Table} = dets:open_file(table, []), ok = dets:insert(Table, {k, 1}),
            Text = "x",
            ok = file:write(File, Text), ok = file:close(File),
            {file:read_file("out"), dets:lookup(Table, k), dets:close(Table)}.""")
        value = self.ask("record", source, "--save=run.unsend")[0]["value"]
        self.assertEqual(value, "{{ok,<<120>>},[{k,1}],ok}")
        self.assertEqual(self.ask("run", "run.unsend")[0]["value"], value)
        moves = ["roll all", "run to m.erl 5", 'edit main Text "y"', "continue"]
        *_, other = self.ask("debug", "run.unsend", commands=moves)
        self.assertIn("opened while recording", other["notice"])
        self.assertEqual((self.scratch / "out").read_text(), "x")


if __name__ == "__main__":
    unittest.main()
