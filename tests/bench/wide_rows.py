"""Shapes of program on which a feature could grow faster than its work."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from rows import MOST_GROWTH, Figure, milliseconds, row
from runners import Runners, Session

RUN = "continue --count=0"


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
