"""Elixir programs run as under the real elixir and mix, and read as Elixir."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import shop

CLI = os.environ["UNSEND_CLI"]
HERE = Path(__file__).resolve().parent
ROOMS = HERE.parents[1] / "data/examples/rooms/rooms.exs"


def run(*command, cwd=HERE, text="", **variables):
    return subprocess.run(command, cwd=cwd, input=text, capture_output=True, timeout=500,
                          encoding="utf-8", check=False, env={**os.environ, **variables})


def reply(*arguments, **options):
    done = run(CLI, *arguments, "--json", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def debug(arguments, *commands, **options):
    done = run(CLI, "debug", *arguments, "--json", text="\n".join(commands), **options)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(replies) == len(commands), done.stderr
    return replies


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def hide_elixir(scratch):
    """Returns the options and the variables with which OTP is found, and Elixir is not."""
    root = run("erl", "-noshell", "-eval", "io:put_chars(code:root_dir()), halt().").stdout
    (scratch / "otp").symlink_to(root)
    return ["--otp", str(scratch / "otp")], {"PATH": "/nonexistent", "ERL_LIBS": ""}


@unittest.skipUnless(shutil.which("elixir"), "needs Elixir")
class Case(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Differential(Case):
    def test_programs_print_what_they_print_under_elixir(self):
        for program in sorted((HERE / "programs").glob("*.exs")):
            with self.subTest(program.name):
                real = run("elixir", program.name, cwd=program.parent)
                ours = reply("run", program.name, cwd=program.parent)
                self.assertEqual(real.returncode, 0, real.stderr)
                self.assertEqual((ours["status"], ours["output"].splitlines()),
                                 ("returned", real.stdout.splitlines()))

    def test_terms_are_shown_as_inspect_shows_them(self):
        expected = run("elixir", "terms.exs").stdout.splitlines()
        rows = debug(["terms.exs"], "set inspect on", "break line terms.exs 21", "continue",
                     *[f"eval 0 Enum.at(terms, {i})" for i in range(len(expected))])
        self.assertEqual(len(expected), 12)
        self.assertEqual([row["value"] for row in rows[3:]], expected)


class Reading(Case):
    def test_a_step_follows_the_stages_of_a_pipeline_and_passes_over_macros(self):
        rows = debug(["stepping.exs"], "break function Steps.total/1", "continue",
                     *["show code 0", "step over 0"] * 10)
        source = (HERE / "stepping.exs").read_text().splitlines()
        spans = [(row["line"], row["column"], row["end_line"], row["end_column"])
                 for row in rows[2::2]]
        self.assertEqual([source[line - 1][column - 1:end - 1] if line == last else line
                          for line, column, last, end in spans],
                         ["Enum.map(&double/1)", "Enum.sum()", 6, "sum + 1", "sum = sum + 1",
                          'Logger.debug("sum")', 14, "sum", "sum > 3",
                          "{:ok, sum}"])

    def test_a_variable_has_its_latest_binding_in_scope(self):
        rows = debug(["stepping.exs"], "break line stepping.exs 11", "break line stepping.exs 15",
                     "break line stepping.exs 21", *["continue", "show bindings 0"] * 3)
        self.assertEqual([row["bindings"] for row in rows[4::2]],
                         [{"prices": "[1,2]", "sum": value} for value in ("6", "100", "7")])

    def test_what_is_typed_is_elixir_in_the_scope_of_the_frame(self):
        rows = debug(["stepping.exs"], "break line stepping.exs 28 price > 1 && price", "continue",
                     "eval 0 Many.map([price], &double/1)", "eval 0 %{a: price}.b", "eval 0 sum",
                     "edit 0 price price |> double()", "delete 1", "continue",
                     f"save {self.scratch}/edited.unsend", "show trace --count=1",
                     "search pattern {:other, n} when n > 5")
        self.assertEqual(rows[2]["result"]["text"], "[4]")
        self.assertIn("(KeyError) key :b not found", rows[3]["error"])
        self.assertRegex(rows[4]["error"], "undefined .*sum")
        self.assertEqual(rows[7]["value"], "{ok,11}")
        self.assertEqual(reply("run", self.scratch / "edited.unsend")["value"], "{ok,11}")
        self.assertEqual(rows[10]["total"], 2)

    def test_processes_crashes_and_states(self):
        rows = debug([ROOMS], "continue", "show processes", "show states 7", "roll crash 6",
                     "show stack 6", "show history 5", "origin 6 topic",
                     "show definition rooms.exs 25 12", "show definitions Room.init")
        processes = rows[1]["processes"]
        self.assertEqual([process["label"] for process in processes],
                         ["main", "Chat", "Rooms", "Rooms.PIDPartition0", "Hall", "join 1",
                          "join 2", '{Rooms, "chess"}'])
        self.assertRegex(processes[6]["reason"], r"^\(MatchError\) no match .* \{:error, ")
        self.assertEqual([state["text"] for state in rows[2]["states"]],
                         ['%Room{topic: "chess", guests: []}',
                          '%Room{topic: "chess", guests: ["Ada"]}'])
        self.assertEqual([frame["text"] for frame in rows[4]["frames"][:2]],
                         ['Chat.find_or_open("chess")', 'Chat.join("Bo", "chess")'])
        self.assertEqual(rows[5]["events"][0]["text"],
                         'task {Chat, :join, ["Ada", "chess"]} ← main')
        self.assertEqual(rows[6]["chain"][-1]["line"], 48)
        self.assertEqual((rows[7]["name"], rows[7]["line"]), ("Chat.find_or_open/1", 32))
        self.assertEqual([found["name"] for found in rows[8]["definitions"]], ["Room.init/1"])

    def test_why_finds_the_race_of_the_example(self):
        rows = debug([ROOMS], "continue", "why")
        [cause] = rows[1]["causes"]
        self.assertRegex(cause["text"], r"^main crashes with \(MatchError\).* into Registry at")
        self.assertEqual((cause["line"], cause["value"]), (33, "[1,2]"))

    def test_the_logger_does_not_keep_a_stuck_program_running(self):
        write(self.scratch, {"stuck.exs": "receive do: (:never -> :ok)"})
        self.assertEqual(reply("run", "stuck.exs", "--memory", "100", cwd=self.scratch)["status"],
                         "blocked")

    def test_processes_that_log_do_not_race(self):
        write(self.scratch, {"log.exs": """require Logger
            for n <- 1..3, do: spawn(fn -> Logger.warning("low on #{n}") end)"""})
        self.assertIn("[warning] low on 2\n", reply("run", "log.exs", cwd=self.scratch)["output"])
        found = reply("explore", "log.exs", cwd=self.scratch)
        self.assertEqual((found["runs"], found["complete"]), (1, True))


class Opening(Case):
    def test_a_fault_has_its_place_and_elixirs_message(self):
        for body, line, message in [("def f, do: (1 +)\nend", 2, "syntax error before"),
                                    ("def f do\n g(1)\nend\nend", 3, "undefined function g/1"),
                                    ('\n\nraise "no tea"\nend', 4, r"\(RuntimeError\) no tea")]:
            with self.subTest(message):
                write(self.scratch, {"bad.ex": "defmodule Bad do\n" + body})
                done = run(CLI, "run", "bad.ex", cwd=self.scratch)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"^bad.ex:{line}:[0-9: ]+{message}")

    def test_the_cache_follows_the_content_of_all_that_the_build_read(self):
        def value(**files):
            write(self.scratch, {name.replace("_", "."): text for name, text in files.items()})
            for name in files:
                os.utime(self.scratch / name.replace("_", "."), (1e9, 1e9))
            return reply("run", "m.ex", cwd=self.scratch)["value"]

        module = """defmodule M do
            File.write!("made", "by the build")
            @n "n.txt" |> File.read!() |> String.to_integer()
            def main, do: @n + %d
            end"""
        self.assertEqual(value(m_ex=module % 1, n_txt="10"), "11")
        self.assertEqual(value(n_txt="20"), "21")
        self.assertEqual(value(m_ex=module % 2), "22")
        self.assertFalse((self.scratch / "made").exists())

        def list_entries():
            return {entry.name: entry.stat().st_ino for entry in cache.iterdir()}

        cache = Path(os.environ["XDG_CACHE_HOME"], "unsend/elixir")
        before = list_entries()
        self.assertEqual(value(), "22")
        self.assertLessEqual(before.items(), list_entries().items())

    def test_saving_names_what_the_build_read(self):
        write(self.scratch, {"key": "secret", "m.ex": """defmodule M do
            @secrets {System.get_env("TOKEN"), File.read!("key")}
            def main, do: tuple_size(@secrets)
            end"""})
        for source in "compiled", "cached":
            saved = debug(["m.ex", "--env", "TOKEN=a", "--env", "UNREAD=b"],
                          f"save {source}.unsend", cwd=self.scratch)[0]
            self.assertEqual(saved["holds"], {"files": ["key"], "variables": ["TOKEN"]})
            self.assertEqual((self.scratch / f"{source}.unsend").stat().st_mode & 0o077, 0)

    def test_without_elixir_only_a_saved_session_opens(self):
        saved = self.scratch / "rooms.unsend"
        first = reply("run", ROOMS, "--save", saved)
        options, variables = hide_elixir(self.scratch)
        variables["XDG_CACHE_HOME"] = str(self.scratch / "cache")
        self.assertIn("Install it (Debian: elixir)",
                      run(CLI, "run", ROOMS, *options, **variables).stderr)
        rows = debug([saved, *options], "roll all", "continue", "roll crash 6", "show variables 6",
                     "eval 6 topic <> topic", **variables)
        self.assertEqual((rows[1]["value"], rows[1]["output"]), (first["value"], first["output"]))
        self.assertEqual(rows[3]["variables"][0]["text"], '"chess"')
        self.assertRegex(rows[4]["error"], r"needs Elixir 1\.")

    def test_a_script_may_hold_tests(self):
        write(self.scratch, {"one.exs": """ExUnit.start()
            defmodule One do
              use ExUnit.Case
              test "node" do
                {:ok, _} = Node.start(:one@here, :shortnames)
                assert node() == :one@here and System.schedulers_online() > 1
              end
            end"""})
        self.assertEqual(reply("test", "one.exs", cwd=self.scratch)["passed"], 1)

    def test_a_recording_replays(self):
        write(self.scratch, {"sum.exs": """{:ok, agent} = Agent.start_link(fn -> 0 end)
            1..3 |> Enum.map(&Task.async(fn -> Agent.update(agent, fn n -> n + &1 end) end))
            |> Task.await_many()
            IO.inspect(Agent.get(agent, & &1))"""})
        recorded = reply("record", "sum.exs", "--save", "sum.unsend", cwd=self.scratch)
        replayed = reply("run", "sum.unsend", cwd=self.scratch)
        self.assertEqual((recorded["value"], replayed["value"], replayed["output"]),
                         ("6", "6", "6\n"))
        self.assertEqual(replayed["totals"]["processes"], 5)


class Mix(Case):
    def test_an_umbrella_is_built_and_tested_as_by_mix(self):
        root = self.scratch / "my shop"
        write(root, shop.FILES)
        ours = reply("run", root, "--call", "Till.main()", "--env", "HOUR=ten")
        tested = reply("test", root)
        by_line = reply("test", root, "--test", "stock/test/stock_test.exs:51")
        self.assertFalse((root / "_build").exists())

        variables = {"MIX_REBAR3": shutil.which("rebar3"), "HOME": str(self.scratch), "HOUR": "ten"}
        real = run("mix", "do", "compile", "+", "run", "-e", 'IO.puts("---"); Till.main()',
                   cwd=root, **variables)
        self.assertEqual(ours["output"], real.stdout.partition("---\n")[2], real.stderr)

        report = run("mix", "test", cwd=root, **variables).stdout
        failed = re.findall(r"^ +\d+\) (?:test )?(.*) \((\w+)\)$", report, re.M)
        self.assertIn("BrokenTest: failure on setup_all", report)
        self.assertEqual({row["name"] for row in tested["tests"] if row["result"] == "failed"},
                         {f"{module}:{name}" for name, module in failed}
                         | {"BrokenTest:never runs"})
        self.assertEqual((len(failed), tested["passed"], tested["skipped"]), (6, 8, 2))

        [wrong] = by_line["tests"]
        self.assertEqual((wrong["name"], wrong["line"]), ("StockTest:wrong", 51))
        self.assertEqual(wrong["reason"], "Assertion with == failed; left: 5; right: 4")

    def test_an_alias_of_test_and_what_tests_expect_of_mix(self):
        write(self.scratch, {
            "mix.exs": shop.project("A", 'app: :a, aliases: [test: "test --no-start --exclude x"]',
                                    "[mod: {Absent, []}]"),
            "test/test_helper.exs": 'ExUnit.start()\n{_, 0} = System.cmd("epmd", ["-daemon"])',
            "lib/task.ex": "defmodule Mix.Tasks.Own, do: (use Mix.Task; def run(_), do: :ok)",
            "test/a_test.exs": """defmodule ATest do
              use ExUnit.Case
              setup do: [tree: start()]
              def start do
                {:ok, tree} = Supervisor.start_link([{Agent, fn -> 1 end}], name: Tree,
                                                    strategy: :one_for_one)
                tree
              end
              test "loaded", do: assert(Application.spec(:a, :vsn))
              test "tasks", do: assert(Mix.Tasks.Own in Mix.Task.load_all())
              @tag :x
              test "excluded", do: flunk()
            end"""})
        tested = reply("test", cwd=self.scratch)
        self.assertEqual([tested[key] for key in ("passed", "failed", "skipped")], [2, 0, 1])

    def test_a_dependency_that_was_not_fetched_is_named(self):
        write(self.scratch, {
            "mix.exs": shop.project("A", """app: :a, deps: [{:jason, "~> 1.0"},
                                            {:ex_doc, "~> 0.1", only: :dev}]"""),
            "lib/a.ex": "defmodule A do\n  require Jason\nend"})
        error = run(CLI, "run", ".", "--call", "1", cwd=self.scratch).stderr
        self.assertRegex(error, "^lib/a.ex:2:.*Jason is not.*jason is not in “deps/jason”")
        self.assertNotIn("ex_doc", error)


if __name__ == "__main__":
    unittest.main()
