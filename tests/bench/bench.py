#!/usr/bin/python3
"""Measure Unsend's speed and memory, and print the table of docs/performance.md."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import search_rows  # noqa: F401  (adds its rows)
import wide_rows  # noqa: F401
import window_rows  # noqa: F401
from rows import ROWS, Figure
from runners import Runners


def describe_machine() -> str:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    release = subprocess.check_output(
        ["erl", "-noshell", "-eval", "io:put_chars(erlang:system_info(otp_release)), halt()."],
        text=True)
    return (f"{cpu[0] if cpu else os.uname().machine}, {os.cpu_count()} cores, OTP {release}; "
            f"load average {os.getloadavg()[0]:.1f} at the start.")


def format_figure(name: str, figure: Figure) -> str:
    digits = 0 if figure.value >= 100 else 1 if figure.value >= 10 else 2
    target = (f"≤ {figure.at_most:g}" if figure.at_most is not None
              else f"≥ {figure.at_least:g}" if figure.at_least is not None else "")
    return (f"| {name} | {figure.what} | {figure.value:,.{digits}f} {figure.unit} | "
            f"{target}{' **missed**' if figure.is_missed else ''} | {figure.detail} |")


def choose_rows(parser: argparse.ArgumentParser, words: list[str]) -> list[str]:
    def picks(word: str, name: str) -> bool:
        return word in (name, *name.split("/"))

    for word in words:
        if not any(picks(word, name) for name in ROWS):
            parser.error(f"there is no row “{word}”")
    return [name for name in ROWS if not words or any(picks(word, name) for word in words)]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__,
        epilog=f"The rows: {', '.join(ROWS)}. The exit status is 1 if a target is missed.")
    parser.add_argument("rows", nargs="*", metavar="ROW",
                        help="a row, a group or a program: beam/ring, beam or ring (default: all)")
    parser.add_argument("--repeats", type=int, default=3, metavar="N",
                        help="take the best of this many runs (default: 3)")
    parser.add_argument("--cli", type=Path, required=True, help="the unsend-cli to measure")
    options = parser.parse_args()
    names = choose_rows(parser, options.rows)

    print(describe_machine(), "", "| row | measure | result | target | detail |",
          "|---|---|---|---|---|", sep="\n", flush=True)
    failed = False
    with tempfile.TemporaryDirectory() as beams:
        runners = Runners(options.cli.resolve(), Path(beams), max(1, options.repeats))
        for name in names:
            try:
                for figure in ROWS[name](runners):
                    print(format_figure(name, figure), flush=True)
                    failed |= figure.is_missed
            except (RuntimeError, subprocess.CalledProcessError) as error:
                print(f"| {name} | **failed** | | | {error} |", flush=True)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
