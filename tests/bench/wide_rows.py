"""Shapes of program on which a feature could grow faster than its work."""

import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rows import MOST_GROWTH, Figure, milliseconds, row
from runners import Runners, Session

RUN = "continue --count=0"
ORIGIN = "origin 0 Result"


def growth(what: str, less: float, more: float) -> Figure:
    return Figure(what, more / less, "× a tenth’s", MOST_GROWTH, detail=milliseconds(more, less))


@row("wide", {
    "fold": ("fold", 5000, [RUN], "export FOLDER/diagram.svg"),
    "backlog": ("backlog", 10000, [RUN, "save FOLDER/run.unsend"], "open FOLDER/run.unsend"),
    "drain": ("drain", 10000, [], RUN),
    "watchers": ("watchers", 10000, [], RUN),
    "binaries": ("binaries", 10000, [RUN], "export log FOLDER/log"),
    "senders": ("senders", 2000, [RUN], "show races --count=50"),
    "timers": ("timers", 2000, [], "explore --runs=2"),
    "recursion": ("recursion", 20000, [RUN], ORIGIN),
    "merges": ("merges", 15000, [RUN], ORIGIN),
    "rows": ("rows", 5000, [RUN], ORIGIN),
    "partition": ("remote", 2000, [RUN], "fault partition far"),
    "suspended": ("suspended", 1000, [], RUN),
})
def ten_times_as_wide(runners: Runners, function: str, size: int, before: list[str],
                      command: str) -> Iterator[Figure]:
    def once(call: str) -> float:
        with tempfile.TemporaryDirectory() as folder, Session(runners.cli, call) as session:
            for each in before:
                session.ask(each.replace("FOLDER", folder))
            return session.time(command.replace("FOLDER", folder))[0]

    calls = [f"wide:{function}({each})" for each in (size, 10 * size)]
    less, more = (min(once(call) for _ in range(runners.repeats)) for call in calls)
    name = " ".join(word for word in command.split() if word.isalpha())
    yield growth(f"`{calls[1]}`: {name}", less, more)


@row("wide", {"clauses": ()})
def many_clauses(runners: Runners) -> Iterator[Figure]:
    def once(count: int) -> float:
        with tempfile.TemporaryDirectory() as folder, \
                Session(runners.cli, "hello:main()") as session:
            source = Path(folder, "table.erl")
            source.write_text(
                "-module(table).\n-export([main/0]).\n"
                f"main() -> lists:sum([f(integer_to_binary(N)) || N <- lists:seq(1, {count})]).\n"
                + "".join(f'f(<<"{n}">>) -> {n};\n' for n in range(count)) + "f(_) -> 0.\n",
                encoding="utf-8")
            return session.time(f"open {source}", RUN)[0]

    less, more = (min(once(count) for _ in range(runners.repeats)) for count in (2000, 20000))
    yield growth("20,000 clauses of binaries, each called once", less, more)


@row("wide", {"tests": (500, "ok", 0), "unsupported": (20, "gen_sctp:open()", 3)})
def many_tests(runners: Runners, size: int, body: str, status: int) -> Iterator[Figure]:
    def get_children_time() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def once(count: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "many_tests.erl")
            source.write_text(
                '-module(many_tests).\n-include_lib("eunit/include/eunit.hrl").\n'
                + "".join(f"t{n}_test() -> {body}.\n" for n in range(count)), encoding="utf-8")
            before = get_children_time()
            done = subprocess.run([runners.cli, "test", source, "--jobs=1"], capture_output=True,
                                  text=True, check=False)
            if done.returncode != status:
                raise RuntimeError(done.stdout + done.stderr)
            return get_children_time() - before

    less, more = (min(once(count) for _ in range(runners.repeats)) for count in (size, 10 * size))
    yield growth(f"{10 * size:,} tests of `{body}` in one module", less, more)
