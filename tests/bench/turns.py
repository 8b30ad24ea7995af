"""Read what loop-meter.c writes about the turns of the window's main loop."""

import re
import time
from collections.abc import Callable
from pathlib import Path


class Turns:
    def __init__(self, log: Path) -> None:
        self.log = log

    def read_turns(self) -> list[tuple[int, int]]:
        """The turns that did some work, in microseconds of CPU time and by the clock."""
        turns = re.findall(r"(\d+) (\d+)\n", self.log.read_text(encoding="ascii"))
        return [(int(cpu), int(clock)) for cpu, clock in turns if int(cpu) > 1000]

    def settle(self) -> None:
        """Wait until the main loop has been idle for a second."""
        count = -1
        while count != (count := len(self.read_turns())):
            time.sleep(1)

    def measure(self, activity: Callable[[], None]) -> tuple[int, int, int]:
        """The longest turn in CPU time and by the clock, and how many there were."""
        self.settle()
        before = len(self.read_turns())
        activity()
        self.settle()
        turns = self.read_turns()[before:]
        return max(cpu for cpu, _ in turns), max(clock for _, clock in turns), len(turns)
