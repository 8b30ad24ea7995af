"""What the benchmark measures. Each group of rows is a function that yields its figures."""

import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from runners import MEGABYTE, PROGRAMS, Runners, Session, module_of

CHECKPOINT_CAP_MB = 256
MOST_GROWTH = 15  # for ten times the work


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def is_missed(self) -> bool:
        return ((self.at_most is not None and self.value > self.at_most)
                or (self.at_least is not None and self.value < self.at_least))


Measure = Callable[[Runners], Iterator[Figure]]

# By name, as "group/program".
ROWS: dict[str, Measure] = {}


def row(group: str, cases: dict[str, tuple[object, ...]]) -> Callable[..., None]:
    """Make a row of the decorated function for each case, which gives its further arguments."""
    def bind(function: Callable[..., Iterator[Figure]], arguments: tuple[object, ...]) -> Measure:
        return lambda runners: function(runners, *arguments)

    def register(function: Callable[..., Iterator[Figure]]) -> None:
        for name, arguments in cases.items():
            ROWS[f"{group}/{name}"] = bind(function, arguments)
    return register


def milliseconds(*seconds: float) -> str:
    return " against ".join(f"{each * 1000:,.{0 if each >= 0.01 else 2}f} ms" for each in seconds)


def side_by_side(runners: Runners, system: str, call: str) -> tuple[float, float]:
    ours, theirs = runners.measure("Unsend", call), runners.measure(system, call)
    if ours.value != theirs.value:
        raise RuntimeError(f"{call} gives {ours.value}, but {theirs.value} in {system}")
    return ours.seconds, theirs.seconds


@row("int", {
    "fib": ("fib:main(28)", 20),
    "msort": ("msort:main(30000)", 15),
    "pingpong": ("pingpong:main(50000)", 10),
    "ring": ("ring:main(100, 1000)", 10),
    "bank": ("bank:main(100, 250)", 10),
    "counts": ("counts:main(20000)", None),
    "packets": ("packets:main(50000)", None),
    "deep": ("deep:main(200000)", None),
    "flood": ("flood:main(10000)", None),
})
def against_int(runners: Runners, call: str, target: float | None) -> Iterator[Figure]:
    ours, theirs = side_by_side(runners, "int", call)
    yield Figure(f"`{call}`: speed", theirs / ours, "× `int`’s", at_least=target,
                 detail=milliseconds(ours, theirs))


@row("beam", {
    "pingpong": ("pingpong:main(1000000)", 0.5),
    "ring": ("ring:main(1000, 2000)", 0.5),
    "bank": ("bank:main(100, 5000)", 0.5),
    "calls": ("calls:main(200000)", 1.2),
    "flood": ("flood:main(1000000)", None),
    "fib": ("fib:main(35)", 3),
    "msort": ("msort:main(300000)", 2),
    "counts": ("counts:main(1000000)", None),
    "packets": ("packets:main(1000000)", None),
    "words": ("words:main(20000)", None),
    "deep": ("deep:main(2000000)", None),
})
def against_beam(runners: Runners, call: str, target: float | None) -> Iterator[Figure]:
    ours, theirs = side_by_side(runners, "BEAM", call)
    yield Figure(f"`{call}`: time", ours / theirs, "× the BEAM’s", target,
                 detail=milliseconds(ours, theirs))


@row("memory", {"echo": ()})
def bytes_for_a_message(runners: Runners) -> Iterator[Figure]:
    few, many = (runners.measure("Unsend", f"echo:main({n})") for n in (1000, 1001000))
    yield Figure("history of a message", (many.peak_bytes - few.peak_bytes) / 2e6, "bytes", 96,
                 detail="2 million messages")


@row("memory", {"fib": ()})
def bytes_for_a_step(runners: Runners) -> Iterator[Figure]:
    few, many = (runners.measure("Unsend", f"fib:main({n})") for n in (30, 35))
    yield Figure("`fib:main(35)`: peak memory", many.peak_bytes / MEGABYTE, "MB", 50)
    yield Figure("history of a step", (many.peak_bytes - few.peak_bytes) / (many.steps - few.steps),
                 "bytes", 0.1, detail=f"{many.steps:,} steps")


@row("memory", {"churn": ()})
def bytes_for_checkpoints(runners: Runners) -> Iterator[Figure]:
    few, many = (runners.measure("Unsend", f"churn:main({n})") for n in (2, 3000))
    yield Figure("checkpoints of `churn:main(3000)`", (many.peak_bytes - few.peak_bytes) / MEGABYTE,
                 "MB", CHECKPOINT_CAP_MB)


@row("processes", {"ring": ()})
def many_processes(runners: Runners) -> Iterator[Figure]:
    def cost_of_a_message(processes: int) -> float:
        """Without that of building the ring and stopping it."""
        busy, idle = (runners.measure("Unsend", f"ring:main({processes}, {messages // processes})")
                      for messages in (2000000, 0))
        return (busy.seconds - idle.seconds) / 2000000

    few, many = cost_of_a_message(100), cost_of_a_message(100000)
    yield Figure("a message among 100,000 processes", many / few, "× among 100", 2,
                 detail=f"{many * 1e9:.0f} ns against {few * 1e9:.0f} ns")


@row("scale", {
    "fib": ("fib:main(30)", "fib:main(35)"),
    "msort": ("msort:main(36000)", "msort:main(300000)"),
    "pingpong": ("pingpong:main(100000)", "pingpong:main(1000000)"),
    "ring": ("ring:main(1000, 200)", "ring:main(1000, 2000)"),
    "bank": ("bank:main(100, 500)", "bank:main(100, 5000)"),
    "calls": ("calls:main(20000)", "calls:main(200000)"),
    "counts": ("counts:main(100000)", "counts:main(1000000)"),
    "packets": ("packets:main(100000)", "packets:main(1000000)"),
    "words": ("words:main(2000)", "words:main(20000)"),
    "deep": ("deep:main(200000)", "deep:main(2000000)"),
    "flood": ("flood:main(100000)", "flood:main(1000000)"),
})
def ten_times_the_work(runners: Runners, small: str, large: str) -> Iterator[Figure]:
    less, more = runners.measure("Unsend", small), runners.measure("Unsend", large)
    # Work is counted in steps, and the calls do about ten times as much, not exactly that.
    power = 1 / math.log10(more.steps / less.steps)
    yield Figure(f"`{large}`: time", (more.seconds / less.seconds) ** power, "× a tenth’s",
                 MOST_GROWTH, detail=milliseconds(more.seconds, less.seconds))
    yield Figure(f"`{large}`: memory", (more.peak_bytes / less.peak_bytes) ** power, "× a tenth’s",
                 MOST_GROWTH, detail=f"{more.peak_bytes // MEGABYTE} MB against "
                                     f"{less.peak_bytes // MEGABYTE} MB")


@row("whole", {
    "pingpong": ("pingpong:main(1000000)", 0.6),
    "ring": ("ring:main(1000, 2000)", 0.6),
    "bank": ("bank:main(100, 5000)", 0.6),
    "calls": ("calls:main(200000)", 0.6),
    "fib": ("fib:main(35)", 0.6),
    "flood": ("flood:main(1000000)", 1),
})
def whole_run(runners: Runners, call: str, target: float) -> Iterator[Figure]:
    running = runners.measure("Unsend", call).seconds
    moves = {"roll all": math.inf, "replay all": math.inf}
    with Session(runners.cli, call) as session:
        session.run()
        for move in list(moves) * runners.repeats:
            # The status needs the mailboxes and the machines, which a move leaves for later.
            moves[move] = min(moves[move], session.time(f"{move} --count=0", "show status")[0])
    for move, seconds in moves.items():
        yield Figure(f"`{call}`: {move}", seconds / running, "× running it", target,
                     detail=milliseconds(seconds, running))


@row("rollback", {"pingpong": ("pingpong:main(2500000)",), "bank": ("bank:main(100, 12500)",)})
def small_rollback(runners: Runners, call: str) -> Iterator[Figure]:
    with Session(runners.cli, call) as session:
        session.run()
        total = session.ask("show status")["events"]
        worst = 0.0
        for place in total, total * 3 // 4, total // 2, total // 4, 10000:
            session.ask(f"seek {place} --count=0")
            session.ask("show status")
            seconds, reply = session.time(f"roll event {place - 300} --count=0")
            worst = max(worst, seconds * 100 / max(reply["count"], 100))
    yield Figure(f"`{call}`: a small rollback", worst * 1000, "ms for 100 events", 1,
                 detail=f"worst of 5 places in {total:,} events")


@row("back", {"fib": ("fib:main(40)", 16), "deep": ("deep:main(2000000)", 50),
              "churn": ("churn:main(3000)", 16)})
def step_back(runners: Runners, call: str, target: float) -> Iterator[Figure]:
    with Session(runners.cli, call) as session:
        steps = session.run().steps
        first = later = 0.0
        for place in steps - 10, steps * 3 // 4, steps // 2, steps // 4, steps // 100:
            first = max(first, session.time(f"goto 0 {place}", "back 0", "show code 0")[0])
            later = max(later, *(session.time("back 0", "show code 0")[0] for _ in range(20)))
    detail = f"worst of 5 places in {steps:,} steps"
    yield Figure(f"`{call}`: a step back", later * 1000, "ms", target, detail=detail)
    yield Figure(f"`{call}`: the first one after a jump", first * 1000, "ms", 1000, detail=detail)


@row("start", {"hello": ()})
def start_to_result(runners: Runners) -> Iterator[Figure]:
    def wait_for(command: list[str]) -> float:
        start = time.monotonic()
        if "Hello, {world,[1,2.5]}" not in subprocess.check_output(command, text=True):
            raise RuntimeError(f"{command[0]} printed something else")
        return time.monotonic() - start

    commands = ([str(runners.cli), "run", str(PROGRAMS / "hello.erl")],
                runners.erl_command("hello:main()"))
    ours, theirs = (min(wait_for(command) for _ in range(5)) for command in commands)
    yield Figure("start to result, with `io:format`", ours / theirs, "× `erl -noshell`’s", 1,
                 detail=milliseconds(ours, theirs) + ", by the clock")


@row("record", {"pingpong": ("pingpong:main(500000)",), "ring": ("ring:main(1000, 1000)",),
                "calls": ("calls:main(200000)",)})
def recording(runners: Runners, call: str) -> Iterator[Figure]:
    timed = (f"{{Before, _}} = statistics(runtime), {call}, "
             'io:format("~w~n", [element(1, statistics(runtime)) - Before])')

    def best(command: list[str]) -> float:
        """CPU time again: that of all of erl's threads, the collector's too."""
        return min(int(subprocess.check_output(command, text=True).split()[0]) / 1000
                   for _ in range(runners.repeats))

    source = str(PROGRAMS / f"{module_of(call)}.erl")
    plain = best(runners.erl_command(timed))
    recorded = best([str(runners.cli), "record", source, "--call", timed])
    yield Figure(f"`{call}`: recording", recorded / plain, "× a plain run", 3,
                 detail=milliseconds(recorded, plain))


@row("open", {"pingpong": ("pingpong:main(500000)",), "ring": ("ring:main(1000, 1000)",)})
def opening_a_recording(runners: Runners, call: str) -> Iterator[Figure]:
    running = runners.measure("Unsend", call).seconds
    with tempfile.TemporaryDirectory() as folder, Session(runners.cli, call) as session:
        saved = f"{folder}/run.unsend"
        subprocess.run([runners.cli, "record", PROGRAMS / f"{module_of(call)}.erl", "--call", call,
                        "--save", saved], check=True, stdout=subprocess.DEVNULL)
        opening = min(session.time(f"open {saved}")[0] for _ in range(runners.repeats))
        size = os.path.getsize(saved)
    yield Figure(f"`{call}`: opening its recording", opening / running, "× running it", 5,
                 detail=f"{milliseconds(opening, running)}; {size // 1024:,} kB")


@row("test", {"sleeping": ("sleepy_tests",)})
def suite_that_sleeps(runners: Runners, module: str) -> Iterator[Figure]:
    """By the clock on the wall, each from its start. The BEAM has the module compiled already."""
    def wait_for(command: list[str]) -> float:
        start = time.monotonic()
        subprocess.run(command, check=True, capture_output=True)
        return time.monotonic() - start

    ours = min(wait_for([str(runners.cli), "test", str(PROGRAMS / f"{module}.erl")])
               for _ in range(runners.repeats))
    theirs = wait_for(runners.erl_command(f"ok = eunit:test({module})"))
    yield Figure("a suite that sleeps, faster than on the BEAM", theirs / ours, "×", at_least=5,
                 detail=milliseconds(ours, theirs))
