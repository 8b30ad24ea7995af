"""Origin against a model: random programs, written one expression to a line, in which the model
knows the line that builds each part of the result."""

import os
import random
import sys
import unittest
from dataclasses import dataclass, field
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "log"))
from helpers import Case  # noqa: E402

SEEDS = int(os.environ.get("UNSEND_SEEDS", 40))
HELPERS = """-record(r, {a, b}).
id(X) -> X.
second(_, X) -> X.
nest(0, X) -> X; nest(N, X) -> [Y] = [nest(N - 1, X)], Y.
echo(X) -> Self = self(), spawn(fun() -> Self ! {echo, X} end), receive {echo, Y} -> Y end.
main() -> V = id(7), Result = make(V), receive never -> Result end.
make(V) ->"""

# What builds a term of its own, one of two parts, and what only hands its part on.
LEAVES = ["{leaf, V}", "[V]", "length([V, V])", "[V || true]"]
BUILDERS = [("{", ",", "}"), ("[", ",", "]"), ("#r{a =", ", b =", "}"), ("#{1 =>", ", 2 =>", "}")]
CARRIERS = [("id(", ")"), ("second(length([V]),", ")"), ("echo(", ")"), ("hd([", ", id(V)])"),
            ("case id(V) of 7 ->", "end"), ("(fun() ->", "end)()"), ("element(1, {", ", V - 1})"),
            ("try throw(", ") catch TLINE -> TLINE end"), ("nest(3,", ")"),
            ("map_get(k, maps:merge(#{k =>", "}, #{j => V}))"),
            ("map_get(k, maps:merge(#{k => V}, #{k =>", "}))"),
            ("element(1, maps:take(k, #{j => V, k =>", "}))"),
            ("map_get(k, element(2, maps:take(j, #{j => V, k =>", "})))")]


@dataclass
class Value:
    line: int
    parts: list = field(default_factory=list)


class Program:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.lines = HELPERS.split("\n")
        self.value = self.write(4)

    def write(self, depth):
        line = len(self.lines) + 2
        if depth == 0:
            self.lines.append(self.dice.choice(LEAVES))
            return Value(line)
        builds = self.dice.random() < 0.6
        first, *rest = self.dice.choice(BUILDERS if builds else CARRIERS)
        self.lines.append(first)
        parts = []
        for text in rest:
            parts.append(self.write(depth - 1))
            self.lines.append(text.replace("LINE", str(line)))
        return Value(line, parts) if builds else parts[0]


def list_parts(value, path):
    yield path, value.line
    for index, part in enumerate(value.parts):
        yield from list_parts(part, f"{path}/{index}")


class Model(Case):
    def test_each_part_leads_to_the_line_that_built_it(self):
        for seed in range(SEEDS):
            with self.subTest(seed):
                program = Program(seed)
                source = self.module("\n".join(program.lines) + ".")
                expected = dict(list_parts(program.value, "Result"))
                _, *replies = self.debug([source], "continue",
                                         *(f"origin 0 {path}" for path in expected))
                self.assertEqual({path: reply["chain"][-1]["line"]
                                  for path, reply in zip(expected, replies)}, expected)


if __name__ == "__main__":
    unittest.main()
