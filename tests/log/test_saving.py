"""Saved sessions, and reloading a program that has changed."""

import base64
import gzip
import json
import os
import random
import signal
import subprocess
import unittest

from helpers import CLI, EXAMPLES, HERE, PROGRAMS, Case, cli, fill_disk

# More seeds, and more damage: UNSEND_ROUNDS=50
ROUNDS = int(os.environ.get("UNSEND_ROUNDS", 1))
AIRLINE = [EXAMPLES / "airline/airline.erl", "--log", EXAMPLES / "airline/trace"]
SCRIPT = HERE.parent / "world/programs/script.erl"
FEATURES = ["timeouts", "timers", "names", "links", "monitors", "ets", "nodes", "inspection"]


def without_ids(value):
    """Events are numbered afresh if some were dropped."""
    if isinstance(value, dict):
        return {key: without_ids(each) for key, each in value.items()
                if key not in ("id", "event", "partner", "term", "spawn", "action", "command")}
    return list(map(without_ids, value)) if isinstance(value, list) else value


def random_move(dice):
    process, number = dice.randrange(3), dice.randrange(20)
    return dice.choice([
        "continue", "tick", f"step {process} {number * 20 + 1}", f"back {process} {number + 1}",
        f"roll event {number}", f"seek {number}", f"take {process} {number // 3}",
        f"timeout {process}", f"edit {process} Seen Seen", f"take race {number}", "branch go 1"])


class Saving(Case):
    def setUp(self):
        super().setUp()
        self.file = self.scratch / "run.unsend"
        self.save = f"save '{self.file}'"

    def reopens_alike(self, arguments, moves, looks):
        before = self.debug(arguments, *moves, self.save, *looks)[-len(looks):]
        after = self.debug([self.file], *looks)
        self.assertEqual(without_ids(before), without_ids(after))
        return after

    def test_cut_future_breakpoints_and_notes(self):
        moves = ["replay send 5", "bookmark add ¿two <seats>?", "replay all", "roll receive 7",
                 "back 1 2", "break line airline.erl 17"]
        looks = ["show trace", "show code 1", "show bindings 1", "show mailbox", "show breakpoints",
                 "show bookmarks", "bookmark go 1", "replay all"]
        self.assertEqual(self.reopens_alike(AIRLINE, moves, looks)[5]["bookmarks"][0]["note"],
                         "¿two <seats>?")

    def test_random_runs_of_racy_programs(self):
        call = "racy:main([messages, monitors, calls, counters, names, timers, signals])"
        for seed in range(2 * ROUNDS):
            with self.subTest(seed):
                moves = ["continue", f"seek {random.Random(seed).randrange(900)}"]
                looks = ["show trace", "show processes", "show mailbox", "show signals", "continue"]
                self.reopens_alike([PROGRAMS / "racy.erl", "--call", call, "--seed", seed],
                                   moves, looks)

    def test_random_sessions(self):
        """Many of the moves and looks are refused, which they must be both times."""
        def replies(arguments, commands):
            done = cli("debug", *arguments, "--json", typed="\n".join(commands))
            self.assertRegex(done.stderr, "^(.*which Erlang allows.\n)?$")
            return [without_ids(json.loads(line)) for line in done.stdout.splitlines()]

        state = ["show trace", "show mailbox", "show signals", "show tables", "show console",
                 *(f"show {what} {process}" for what in ("stack", "bindings") for process in "012")]
        looks = ["show branches", *state, "bookmark go 1", *state, "branch go 1", *state]
        for seed in range(12 * ROUNDS):
            dice = random.Random(seed)
            call = f"script:main({seed}, 40, [{', '.join(dice.sample(FEATURES, 4))}])"
            moves = [random_move(dice) for _ in range(25)]
            moves.insert(20, "bookmark add here")
            with self.subTest(seed):
                before = replies([SCRIPT, "--call", call, "--seed", seed],
                                 [*moves, self.save, *looks])
                self.assertTrue(before[len(moves)]["ok"])
                self.assertEqual(before[-len(looks):], replies([self.file], looks))

    def test_taking_a_race_gives_no_message_number_twice(self):
        call = "script:main(134, 30, [links, ets, monitors, timers])"
        moves = ["continue", "take race 22 24", "take race 25 8", "take race 22 23"]
        trace, = self.reopens_alike([SCRIPT, "--call", call, "--seed", 134], moves, ["show trace"])
        self.assertIn("deliver", [each["kind"] for each in trace["events"]])

    def test_an_input_that_failed(self):
        source = self.module("""main() -> [catch os:getenv(1), catch list_to_existing_atom("no!"),
            catch binary_to_existing_atom(binary:copy(<<"a">>, 300), utf8)].""")
        trace, = self.reopens_alike([source], ["continue"], ["show trace"])
        self.assertEqual([each["kind"] for each in trace["events"]], ["failed"] * 3 + ["exit"])

    def test_odd_text_is_kept_and_is_json(self):
        note = "".join(chr(code) for code in range(1, 32) if chr(code) not in "\r\n") + "\\ '😀/#"
        self.debug([self.module("main() -> ok.")], f"bookmark add {note}", self.save)
        self.rewrite(lambda content: None)
        self.assertEqual(self.debug([self.file], "show bookmarks")[0]["bookmarks"][0]["note"], note)

    def test_paths_that_are_not_utf8(self):
        folder = os.fsdecode(b"a\xf1o")
        source = self.write(f"{folder}/count.while", "x = 1;\nx = 2;\n")
        self.debug([source, "--save", self.file], "break line count.while 2")
        written = gzip.decompress(self.file.read_bytes()).decode()

        # Version 0.1.0 left the byte in a breakpoint's path.
        raw = written.encode().replace("\ufffdo/count.while'".encode(), b"\xf1o/count.while'")
        self.assertIn(b"\xf1", raw)
        for content in written.encode(), raw:
            self.file.write_bytes(gzip.compress(content))
            self.assertEqual(self.debug([self.file], "continue")[0]["variables"], {"x": "1"})

    def test_a_while_program(self):
        source = self.write("count.while", "x = 0;\npar { x = x + 1; } { x = x * 2; }\n")
        self.reopens_alike([source, "--seed", 3], ["continue", "seek 3"],
                           ["show trace", "continue"])

    def test_inputs_and_edits_outlive_their_sources(self):
        data = self.write("data", "kept")
        source = self.module(f"""-on_load(load/0).
            load() -> persistent_term:put(loaded, file:read_file("{data}")).
            main() -> Twice = 2, Fun = none,
                Read = {{io:get_line(""), file:read_file("{data}"), persistent_term:get(loaded)}},
                {{Read, Twice, Fun(3)}}.""")
        moves = ["run to m.erl 5", "edit 0 Twice 7", "edit 0 Fun fun(X) -> X * Twice end",
                 "continue", "input typed", "continue", "roll all", self.save]
        value = self.debug([source], *moves)[5]["value"]
        self.assertRegex(value, r"^{{\[116,121,112,101,100,10\],{ok,<<107.*},7,21}$")
        source.unlink()
        data.write_text("changed")
        self.assertEqual(self.debug([self.file], "continue")[0]["value"], value)

    def test_an_edit_with_a_fun_keeps_the_inputs_that_it_read(self):
        data = self.write("data", "one")
        edit = f"""edit 0 V {{fun() -> 1 end, file:read_file("{data}"), rand:uniform(1 bsl 50)}}"""
        source = self.module("main() -> V = 0,\n erlang:delete_element(1, V).")
        value = self.debug([source], "run to m.erl 3", edit, "continue", self.save)[2]["value"]
        data.write_text("two")
        for _ in range(2):
            self.assertEqual(self.debug([self.file], "continue", self.save)[0]["value"], value)

        def drop_inputs(content):
            terms = content["runs"][0]["schedule"]["terms"]
            term = base64.b64decode(terms[0])
            end = term.index(b"bsl 50)}") + len(b"bsl 50)}")
            terms[0] = base64.b64encode(term[:2] + b"\4" + term[3:end]).decode()
            del content["program"]["setup_inputs"]

        self.rewrite(drop_inputs)
        self.assertIn("cannot work out the new value of V", cli("debug", self.file).stderr)

    def test_opening_reads_no_path_that_the_file_names(self):
        data = self.write("data", "one")
        source = self.module(f"""-on_load(load/0).
            load() -> {{ok, _}} = file:read_file("{data}"), ok.
            main() -> ok.""")
        self.debug([source], self.save)
        self.rewrite(lambda content: content["program"].pop("setup_inputs"))
        self.assertIn("does not hold", self.refused("run", self.file))

    def test_a_new_future_reads_the_otp_that_is_named(self):
        self.debug([self.module("main() -> lists:seq(1, 2).")], self.save)
        sources = json.loads(gzip.decompress(self.file.read_bytes()))["program"]["sources"]
        release = sources["otp_version"].split(".")[0]
        version = self.write(f"otp/releases/{release}/OTP_VERSION", f"{release}.99\n")
        otp = version.parents[2]
        (otp / "lib").symlink_to(f"{sources['otp_root']}/lib")
        self.debug([self.scratch / "m.erl", "--otp", otp], self.save)
        self.assertIn("does not hold it", self.refused("run", self.file))
        self.assertEqual(self.debug([self.file, "--otp", otp], "continue")[0]["value"], "[1,2]")

    def test_loading_sees_the_environment_that_it_saw(self):
        self.write("include/x.hrl", "-define(X, x).")
        source = self.module("""-include("$UNSEND_X/x.hrl"). -on_load(load/0).
            load() -> Listed = [Pair || "UNSEND_X=" ++ _ = Pair <- os:getenv()],
                persistent_term:put(seen, {os:getenv("UNSEND_X"), Listed, file:get_cwd()}).
            main() -> {?X, persistent_term:get(seen)}.""")
        first = cli("run", source, "--env=UNSEND_X", "--save", self.file, cwd=self.scratch,
                    env={**os.environ, "UNSEND_X": "include"})
        self.assertIn('{x,{"include",["UNSEND_X=include"]', first.stdout)
        self.assertEqual(cli("run", self.file).stdout, first.stdout)

    def test_version_1_still_opens(self):
        bookmarks, code, end = self.debug([HERE / "version-1.unsend"],
                                          "show bookmarks", "show code 0", "continue")
        self.assertEqual([each["note"] for each in bookmarks["bookmarks"]], ["before the kill"])
        self.assertEqual((code["line"], end["value"]), (13, "{killed,[49],42}"))

    def test_version_1_keeps_its_order_of_evaluation_when_saved_again(self):
        self.assertEqual(self.debug([PROGRAMS / "appended.erl"], "continue")[0]["value"],
                         "[second,first]")
        for file in HERE / "version-1-append.unsend", self.file:
            _, end, _ = self.debug([file], "roll all", "continue", f"save '{self.file}'")
            self.assertEqual(end["value"], "[first,second]")

    def test_version_2_keeps_the_order_of_references(self):
        # Looking at another program must not lose that order, and opening one must not keep it.
        source = PROGRAMS / "ranked.erl"
        *_, recorded, _, afresh = self.debug(
            [HERE / "version-2.unsend"], f"save '{self.file}'", f"open '{self.file}'", "roll all",
            f"inspect '{source}'", "continue", "back 101 1", "eval 101 First < Second",
            f"open '{source}'", "continue")
        self.assertEqual((recorded["value"], afresh["value"]), ("true", "{true,false}"))

    def rewrite(self, change):
        content = json.loads(gzip.decompress(self.file.read_bytes()))
        change(content)
        self.file.write_bytes(gzip.compress(json.dumps(content).encode()))

    def test_files_that_cannot_be_opened(self):
        good = (HERE / "version-1.unsend").read_bytes()
        text = gzip.decompress(good)
        newer = b'{"format": "unsend", "version": 99, "written_by": "9.1"}'
        for content, cause in [
            (b"", "it is empty"), (b"-module(m).", "not a saved session"), (good[:-30], "cut off"),
            (good[:200] + bytes(20) + good[220:], "damaged"),
            (gzip.compress(newer), "newer Unsend.*9.1"),
            (gzip.compress(b"[" * 1000000), "not a saved session"),
            (gzip.compress(b'{"format": "unsend", "version": 1}'), "damaged, in its “program”"),
            (text, "not compressed"),
            (gzip.compress(text + b"\n{}"), "JSON is damaged, in line 2"),
            (gzip.compress(b'{"a":' * 1000000), "JSON is damaged, in line 1"),
            (gzip.compress(text.replace(b'"runs"', b'\n\n"runs" ,')), "JSON is damaged, in line 3"),
            (gzip.compress(text.replace(b'"runs"', b"\n'runs'")), "JSON is damaged, in line 2"),
            (gzip.compress(text.replace(b'"runs"', b'"seed":"x","runs"')), "in its “seed”"),
            (gzip.compress(text.replace(b'"length": 18', b'"length": 17')), "in its “length”"),
            (gzip.compress(text.replace(b"Bonus = 1", b"Bonus = ")), "kept.erl:10:.*syntax error"),
        ]:
            with self.subTest(cause):
                self.file.write_bytes(content)
                self.assertRegex(self.refused("debug", self.file), f"run.unsend.*{cause}")
        self.assertIn("takes no other path", self.refused("run", PROGRAMS / "kept.erl", self.file))

    def test_damage_inside_never_crashes(self):
        def damage(value, dice):
            if isinstance(value, (dict, list)) and value and dice.random() < 0.93:
                key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
                value[key] = damage(value[key], dice)
                return value
            if isinstance(value, str) and value:
                place = dice.randrange(len(value))
                return value[:place] + dice.choice("019psrtxoaiuncdfmkleNPWFS") + value[place + 1:]
            return dice.choice([None, -1, 0, 3, 1 << 40, "x", [], {}])

        for seed in range(40 * ROUNDS):
            dice = random.Random(seed)
            self.file.write_bytes((HERE / "version-1.unsend").read_bytes())
            self.rewrite(lambda content: damage(
                content if seed % 4 == 0 else content["runs"][0]["schedule"], dice))
            with subprocess.Popen([CLI, "debug", self.file], stdin=subprocess.PIPE,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                try:
                    said = process.communicate(b"replay all\nshow processes\nroll all\n", 2)[1]
                except subprocess.TimeoutExpired:
                    # A damaged run may leave the spinning process unkilled.
                    process.send_signal(signal.SIGINT)
                    said = process.communicate(timeout=60)[1]
                self.assertIn(process.returncode, (0, 1, 2), f"seed {seed}: {said}")

    def test_a_full_disk_leaves_the_old_file(self):
        self.file.write_bytes(b"old")
        done = cli("run", *AIRLINE, "--save", self.file, preexec_fn=fill_disk)
        self.assertEqual(done.returncode, 2)
        self.assertIn("Cannot save", done.stderr)
        self.assertEqual([(p, p.read_bytes()) for p in self.scratch.iterdir()],
                         [(self.file, b"old")])

    def test_saving_through_a_link_keeps_the_link_and_the_permissions(self):
        target = self.scratch / "target"
        self.file.symlink_to("target")
        self.debug(AIRLINE, self.save)
        target.chmod(0o666)
        self.debug(AIRLINE, "bookmark add second", self.save)
        self.assertTrue(self.file.is_symlink())
        self.assertEqual(target.stat().st_mode & 0o777, 0o666)
        self.assertIn(b"second", gzip.decompress(target.read_bytes()))

    def test_what_cannot_be_saved_to_is_said_before_the_work(self):
        self.file.write_bytes(b"old")
        self.file.chmod(0o444)
        for path, cause in (self.file, "read-only"), (self.scratch / "no/x.unsend", "No such file"):
            done = cli("debug", *AIRLINE, "--save", path, typed="continue\n")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)
            self.assertIn(cause, cli("debug", *AIRLINE, typed=f"save '{path}'\n").stdout)
        self.assertEqual(self.file.read_bytes(), b"old")

    def test_saving_never_replaces_a_source(self):
        source = self.module("main() -> ok.")
        self.assertIn("ends in .unsend", self.refused("run", source, "--save", source))
        self.assertIn("main()", source.read_text())


class Reloading(Case):
    BODY = """main() -> Self = self(),
        [spawn(fun() -> Self ! N end) || N <- [1, 2]],
        receive First -> {} end."""

    def around_a_change(self, body, before, changed, after):
        """The replies to the commands `after` the program's body has changed."""
        with subprocess.Popen(["timeout", "60", CLI, "debug", self.module(body), "--json"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              encoding="utf-8") as process:
            def ask(command):
                print(command, file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            for command in before:
                self.assertTrue(ask(command)["ok"], command)
            self.module(changed)
            return [ask(command) for command in after]

    def reload(self, ending):
        """Take the second message, change how the program ends, and reload."""
        return self.around_a_change(
            self.BODY.format('io:format("a"), First'),
            ["continue", "roll receive 0", "take 0 1", "bookmark add here", "continue"],
            self.BODY.format(ending), ["reload", "continue", "show bookmarks", "reload --afresh"])

    def test_an_endless_loop_that_has_moved(self):
        body = """main() -> Killed = spawn(fun() -> spin(0) end), spawn(fun() -> spin(0) end),
                timer:sleep(5), exit(Killed, kill).
            spin(Count) -> spin(Count + 1)."""
        moves = ["step 0 100", "step 1 50", "step 2 50", "timeout 0", "step 0 100", "deliver 3"]
        reloaded, = self.around_a_change(body, moves, f"\n{body}", ["reload"])
        self.assertNotIn("notice", reloaded)
        self.assertEqual((reloaded["exited"], reloaded["ready"]), (2, 1))

    def test_the_run_is_kept_whatever_is_printed(self):
        for ending, output in [('io:format("b"), io:format("c"), -First', "bc"),
                               ("-First", "")]:
            reloaded, end, bookmarks, afresh = self.reload(ending)
            self.assertNotIn("notice", reloaded)
            self.assertEqual((end["value"], end["output"]), ("-2", output))
            self.assertEqual((bookmarks["bookmarks"][0]["note"], afresh["events"]), ("here", 0))

    def test_it_says_where_the_run_stops_fitting(self):
        reloaded, end, _, _ = self.reload("Self ! again, First")
        self.assertRegex(reloaded["notice"],
                         "main ended, but now it sends a message at m.erl:4")
        self.assertEqual(end["value"], "2")


if __name__ == "__main__":
    unittest.main()
