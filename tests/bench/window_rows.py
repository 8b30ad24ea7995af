"""The rows on the window. Each runs use_window.py on a display of its own."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from rows import Figure, row
from runners import PROGRAMS, Runners, module_of

HERE = Path(__file__).resolve().parent


@row("window", {"events": ("ring:main(1000, 500)",), "processes": ("ring:main(10000, 5)",),
                "dense": ("pairs:main(100, 2500)",)})
def longest_holds(runners: Runners, call: str) -> Iterator[Figure]:
    build = runners.cli.parents[1]
    environment = {**os.environ, "UNSEND": str(build / "app/unsend"),
                   "PYTHONPATH": str(HERE.with_name("window"))}
    output = subprocess.check_output(
        [sys.executable, HERE / "use_window.py", build / "tests/bench/libloop-meter.so",
         PROGRAMS / f"{module_of(call)}.erl", "--call", call], env=environment, text=True)
    for activity, (cpu, clock, turns) in json.loads(output).items():
        yield Figure(f"`{call}`: {activity}", cpu / 1000, "ms", 50,
                     detail=f"longest of {turns:,} turns; {clock / 1000:.0f} ms by the clock")
