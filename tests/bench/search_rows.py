"""The speed of Explore."""

import json
import subprocess
import time
from collections.abc import Iterator

from rows import Figure, milliseconds, row
from runners import MEGABYTE, PROGRAMS, Runners, Session


@row("explore", {"senders": ("senders:main(8)", 40320, 50000),
                 "readers": ("readers:main(12)", 4096, 20000)})
def exploration(runners: Runners, call: str, runs: int, target: float) -> Iterator[Figure]:
    def explore(options: str, expected: int) -> tuple[float, int]:
        with Session(runners.cli, call) as session:
            seconds, reply = session.time(f"explore --strategy=exhaustive {options}")
            if reply["runs"] != expected:
                raise RuntimeError(f"{call} has {expected} runs, not {reply['runs']}")
            return seconds, session.peak_bytes()

    seconds, many = min(explore("", runs) for _ in range(runners.repeats))
    few = explore(f"--runs={runs // 10}", runs // 10)[1]
    yield Figure(f"`{call}`: explore", runs / seconds, "runs a second", at_least=target,
                 detail=f"{runs:,} runs in {milliseconds(seconds)}")
    yield Figure(f"`{call}`: memory of all its runs", many / few, "× a tenth’s", 1.1,
                 detail=f"{many / MEGABYTE:.1f} MB against {few / MEGABYTE:.1f} MB")


@row("explore", {"tellers": ()})
def events_in_a_search(runners: Runners) -> Iterator[Figure]:
    def rate(call: str, command: str) -> float:
        with Session(runners.cli, call) as session:
            seconds, reply = session.time(command)
            session.ask("continue --count=0")
            return float(reply.get("runs", 1) * session.ask("show status")["events"] / seconds)

    searching, running = (max(rate(*work) for _ in range(runners.repeats)) for work in (
        ("tellers:main(3, 4)", "explore --strategy=exhaustive"),
        ("calls:main(200000)", "continue --count=0")))
    yield Figure("`tellers:main(3, 4)`: events a second", searching / running,
                 "× a plain run of `calls`", at_least=0.5,
                 detail=f"{searching:,.0f} against {running:,.0f}")


@row("explore", {"jobs": ()})
def two_jobs(runners: Runners) -> Iterator[Figure]:
    """Both searches cover the same runs, so a run that shards repeat counts against them."""
    def once(jobs: int) -> float:
        start = time.monotonic()
        reply = json.loads(subprocess.check_output(
            [str(runners.cli), "explore", str(PROGRAMS / "tellers.erl"), "--call",
             "tellers:main(4, 3)", "--strategy=exhaustive", f"--jobs={jobs}", "--time=300",
             "--json"]))
        if not reply["complete"]:
            raise RuntimeError(f"the search with {jobs} jobs is not complete")
        return time.monotonic() - start

    one, two = once(1), once(2)
    yield Figure("`tellers:main(4, 3)`: different runs a second with two jobs", one / two,
                 "× one job’s", at_least=1.8, detail=milliseconds(two, one) + ", by the clock")
