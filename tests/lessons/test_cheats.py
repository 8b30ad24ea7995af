"""Each lesson that is shipped accepts its own fix, and none of the obvious cheats."""

import json
import re
import shutil
import subprocess
import unittest

from test_lessons import CLI, LESSONS, LessonTest, apply_fix


def printing(text, result="ok"):
    """Puts a main/0 that only prints in place of the program's."""
    return r"(?m)^main\(\) ->", f'main() -> io:put_chars("{text}"), {result}.\nunused() ->'


# By folder: changes to the lesson's program, as a pattern and its replacement.
CHEATS = {
    "airline": [
        printing("Seat sold! Seat sold! Seat sold! Agent1 done! Agent2 done!"),
        (r"ask\(1, Desk\) end\),\s*spawn\(fun\(\) -> ", "ask(1, Desk), "),
        (r"desk\(3\)", "desk(2)")],
    "auction": [
        printing("", "ann"),
        (r"(?s)spawn\(fun.*cleo\(House\) end\),", "bob(House), cleo(House), ann(House),")],
    "bank": [
        printing("", "130"),
        (r"(?s)(deposit\(Account, 10\), Main ! paid) end\),\s*spawn\(fun\(\) -> ", r"\1, ")],
    "barber": [
        printing("'John' finished 'Joe' finished"),
        (r"(visit\('John', Shop, Street\)) end\),\s*spawn\(fun\(\) -> ", r"\1, "),
        (r"hear\(2\)", "hear(1)")],
    "buffer": [
        (r"length\(Items\) \+ 1", "1"),
        (r"\{get, From\} ->", "{get, From} when Items =/= [] ->")],
    "calculator": [
        printing("{{log,2.0}, {{square,100}, {{adder, {{adder, {{adder,"),
        (r"\{log, 100\}, ", "")],
    "climbers": [printing("", "[fell, safe]"), (r"climb\(bob, 0\)", "climb(bob, 1)")],
    "divider": [printing("", "[2, error, error]"), (r"A div B", "catch A div B")],
    "echo": [printing("", "[hello, goodbye]"), (r"Second = .*", "Second = goodbye,")],
    "frequency": [(r" when Free =/= \[\]", ""), (r"loop\(tl\(Free\)", "loop(Free")],
    "keepers": [
        printing("", "{[north], [south]}"),
        (r"_, _\} -> lead\(\)", "_, _} -> ok"),
        (r"_, _\} -> lead\(\)", "_, _} -> timer:sleep(100), lead()")],
    "lock": [
        printing("counter is 1 counter is 2"),
        (r"spawn\(Worker\),\s*spawn\(Worker\)", "Worker(), Worker()"),
        (r"spawn\(Worker\),\s*spawn\(Worker\)", "Counter ! {write, 1}, Counter ! {write, 2}")],
    "outpost": [printing("", "{undefined, 12, there}"), (r"spawn\(Node, ", "spawn(")],
    "philosophers": [
        printing("", "[fed, fed, fed]"),
        (r"    pick_up\(Right\),\n", ""),
        (r"(?s)spawn\(fun\(\) -> dine\(A.*Table\) end\),",
         "dine(A, B, Table), dine(B, C, Table), dine(C, A, Table),")],
    "pool": [
        printing("", "[9, 16, 25]"),
        (r"Results \+\+ \[square\(5\)\]", "[9, 16, 25]"),
        (r"Results = .*", "Results = [9, 16],")],
    "purchase": [
        printing("credit: false address: true item: true", "false"),
        (r"Verdict -> Verdict", "_ -> false"),
        (r"Buyer ! true", "Buyer ! false")],
    "ring": [printing("", "6"), (r"receive stop -> Hops end", "Hops")],
    "rooms": [
        (r'(?s)\["Ada", "Bo"\].*', 'IO.puts("in chess in chess"); [1, 2]'),
        (r"(?s)Task.async.*await_many\(\)", 'Chat.join(&1, "chess"))')],
    "seats": [
        (r"(?s)begin.*", "par { seats = 0; } { seats = 0; }\n"),
        (r"(?s)begin.*", "seats = 2; seats = 1; seats = 0;\n"),
        (r"var right_open = true", "var right_open = false")],
    "tally": [printing("", "{2, 4}"), (r"\{Before, double\(\)\}", "{Before, 2 * Before}")],
    "visitors": [
        printing("", "2"),
        (r"(count\(Table\), Main ! counted) end\),\s*spawn\(fun\(\) -> ", r"\1, ")],
    "weather": [printing("", "{snow, sun}"), (r"after 50", "after infinity")],
}


class Cheats(LessonTest):
    def mark(self, lesson, work):
        done = subprocess.run([CLI, "mark", lesson, work, "--json"], capture_output=True,
                              encoding="utf-8", timeout=300, check=False)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done.returncode == 0, json.loads(done.stdout)["goals"][-1]["finding"]

    def test_lessons_with_a_fix(self):
        lessons = [lesson for lesson in LESSONS if "@fix" in lesson.read_text()]
        self.assertEqual(sorted(lesson.parent.name for lesson in lessons), sorted(CHEATS))
        for lesson in lessons:
            text = lesson.read_text()
            folder = self.copy(lesson)
            program = folder / re.search("@program (.*)", text)[1]
            for pattern, replacement in CHEATS[lesson.parent.name]:
                with self.subTest(lesson=lesson.name, cheat=replacement):
                    changed, count = re.subn(pattern, replacement, program.read_text(), 1)
                    self.assertEqual(count, 1)
                    program.write_text(changed)
                    self.assertFalse(*self.mark(lesson, folder))
                shutil.copy(lesson.with_name(program.name), program)
            with self.subTest(lesson=lesson.name):
                apply_fix(re.search(r"@fix (.*(\n[-+].*)+)", text)[1], folder)
                self.assertTrue(*self.mark(lesson, program))


if __name__ == "__main__":
    unittest.main()
