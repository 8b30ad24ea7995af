"""The rows on the window. Each uses it on a display of its own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import large_project
from rows import Figure, row
from runners import PROGRAMS, Runners, Session, module_of

HERE = Path(__file__).resolve().parent
SEARCHES = ["show definitions r", "show definitions restock_3", "show definitions store_9:re",
            "search code e", "search code Stock + Amount", "search code nowhere"]


def use(runners: Runners, script: str, what: str, path: Path, call: str) -> Iterator[Figure]:
    build = runners.cli.parents[1]
    environment = {**os.environ, "UNSEND": str(build / "app/unsend"),
                   "PYTHONPATH": str(HERE.with_name("window"))}
    output = subprocess.check_output(
        [sys.executable, HERE / script, build / "tests/bench/libloop-meter.so", path,
         "--call", call], env=environment, text=True)
    for activity, (cpu, clock, turns) in json.loads(output).items():
        yield Figure(f"{what}: {activity}", cpu / 1000, "ms", 50,
                     detail=f"longest of {turns:,} turns; {clock / 1000:.0f} ms by the clock")


@row("window", {"events": ("ring:main(1000, 500)",), "processes": ("ring:main(10000, 5)",),
                "dense": ("pairs:main(100, 2500)",)})
def longest_holds(runners: Runners, call: str) -> Iterator[Figure]:
    yield from use(runners, "use_window.py", f"`{call}`", PROGRAMS / f"{module_of(call)}.erl", call)


@row("window", {"project": ()})
def work_in_project(runners: Runners) -> Iterator[Figure]:
    what = f"{large_project.N_MODULES:,} modules"
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "large")
        large_project.write(project)
        with Session(runners.cli, large_project.CALL, project) as session:
            first, _ = session.time("show definitions --count=25")
            slowest = max(session.time(f"{command} --count=60")[0] for command in SEARCHES)
        yield Figure(f"{what}: the slowest search", slowest * 1000, "ms", 200,
                     detail=f"after {first * 1000:,.0f} ms to read them on opening")
        yield from use(runners, "use_project.py", what, project, large_project.CALL)
