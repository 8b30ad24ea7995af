#!/usr/bin/env python3
"""Run Erlang programs on the BEAM and in Unsend, and compare value, exception and output.

A program is FOLDER/NAME.erl with main/0. Unsend runs it forward, back to the start and forward
again, and must give the BEAM's answer both times. A line "%% otp: 27" names the oldest release that
it needs. A module without main/0 is loaded for the programs beside it. What the programs in random/
print is itself a program, which is then compared. Those in nodes/ start real nodes, on the loopback
interface.
"""

import argparse
import difflib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import loopback

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TIMEOUT_SECONDS = 150


@dataclass(frozen=True)
class Outcome:
    status: str
    value: str
    output: str

    def lines(self) -> list[str]:
        return [*self.output.split("\n"), f"{self.status}: {self.value}"]


@dataclass(frozen=True)
class Otp:
    erl: str
    root: str
    release: int

    @staticmethod
    def find(erl: str) -> "Otp":
        ask = 'io:format("~s ~ts", [erlang:system_info(otp_release), code:root_dir()]), halt().'
        release, root = capture([erl, "-noshell", "-eval", ask]).split(" ", 1)
        return Otp(erl, root, int(release))

    def write_expected(self, *arguments: object, env: dict[str, str] | None = None) -> None:
        escript = Path(self.root, "bin", "escript")
        capture([str(word) for word in (escript, HERE / "oracle.escript", *arguments)], env=env)


def capture(command: list[str], given: str = "", check: bool = True,
            env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8",
                          timeout=TIMEOUT_SECONDS, check=False, env=env)
    if done.returncode != 0 and (check or done.returncode != 1):
        raise RuntimeError(f"{command[0]} ended with status {done.returncode}:\n"
                           f"{done.stdout[-1000:]}{done.stderr[-4000:]}")
    return done.stdout


def oldest_release(program: Path) -> int:
    found = re.search(r"^%% otp: (\d+)", program.read_text(encoding="utf-8"), re.MULTILINE)
    return int(found[1]) if found else 0


def has_main(module: Path) -> bool:
    return "\nmain()" in module.read_text(encoding="utf-8")


def read_expected(folder: Path, program: Path) -> Outcome:
    text = (folder / f"{program.stem}.expected").read_bytes().decode()
    return Outcome(*text.split("\n", 2))


def write_script(program: Path) -> str:
    """Go forward, back and forward again, and then rebuild the last state.

    A replay runs no code unless it must look for a breakpoint, so it gets one that never holds.
    """
    source = program.read_text(encoding="utf-8")
    line = source.count("\n", 0, source.index("\nmain()")) + 2
    return "\n".join(["continue", "roll all", "show output",
                      f"break line {shlex.quote(str(program))} {line} false", "continue",
                      "back 0 1", "show bindings 0", ""])


def run_in_unsend(cli: str, otp: Otp, program: Path, defines: list[str]) -> list[Outcome]:
    """Return the outcomes of the first run, and of the run after a rollback to the start."""
    command = [cli, "debug", str(program), "--json", "--otp", otp.root, *defines, "--linger", "0",
               "--call", f"begin Value = {program.stem}:main(), Value end"]
    lines = capture(command, write_script(program), check=False).split("\n")
    replies = [json.loads(line) for line in lines if line]
    for reply in replies:
        if not reply.get("ok") or "stopped" in reply:
            raise RuntimeError(reply.get("error") or reply.get("notice") or reply["stopped"])
    first, _, undone, _, second, _, rebuilt = replies
    if undone["output"]:
        raise RuntimeError("output is left after rolling back to the start")
    if first["status"] == "returned" and rebuilt["bindings"].get("Value") != first["value"]:
        raise RuntimeError(f"running it again gave {rebuilt['bindings']}, not {first['value']}")
    return [Outcome(run["status"], run.get("value", ""), run["output"]) for run in (first, second)]


def describe_difference(expected: Outcome, outcomes: list[Outcome], max_lines: int) -> str:
    for name, outcome in zip(("unsend", "unsend, after going back"), outcomes):
        if outcome != expected:
            lines = difflib.unified_diff(expected.lines(), outcome.lines(), "erl", name, n=1,
                                         lineterm="")
            return "\n".join(line[:400] for line in itertools.islice(lines, max_lines))
    return ""


def find_untested_bifs() -> list[str]:
    """Name the pure BIFs for which bifs/ has no cases."""
    declared = {f"{module}:{name}/{arity}"
                for table in (ROOT / "engine/vm/bifs").glob("*.c")
                for module, name, arity in re.findall(r'\{ "(\w+)", "([^"]+)", (\d+),',
                                                      table.read_text(encoding="utf-8"))}
    tested = {f"{module}:{name}/{len(pools.split(',')) if pools else 0}"
              for program in (HERE / "bifs").glob("*.erl")
              for module, name, pools in re.findall(r"\{(\w+), '?([^\s']+?)'?,\s+\[([\w,\s]*)\]",
                                                    program.read_text(encoding="utf-8"))}
    return sorted(declared - tested)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="programs or folders; by default all")
    parser.add_argument("--cli", default=os.environ.get("UNSEND_CLI", "unsend-cli"))
    parser.add_argument("--erl", default=os.environ.get("UNSEND_TEST_ERL", "erl"),
                        help="the erl of the OTP release to compare with")
    parser.add_argument("--seed", type=int, default=1, help="for the random programs")
    parser.add_argument("--scale", type=int, default=1, help="try this many times more cases")
    parser.add_argument("--keep", type=Path, help="keep the generated files in this folder")
    parser.add_argument("--lines", type=int, default=40, help="of each difference to show")
    return parser.parse_args()


def compare_all(options: argparse.Namespace, folder: Path) -> bool:
    otp = Otp.find(options.erl)
    programs = [program.resolve() for path in options.paths or [HERE]
                for program in (sorted(path.rglob("*.erl")) if path.is_dir() else [path])
                if oldest_release(program) <= otp.release and has_main(program)]
    helpers = {module for program in programs for module in program.parent.glob("*.erl")
               if oldest_release(module) <= otp.release and not has_main(module)}
    distributed = [program for program in programs if program.parent.name == "nodes"]
    local = [program for program in programs if program not in distributed]
    otp.write_expected(folder, options.seed, options.scale, *helpers, *local)
    if distributed:
        with loopback.distribution(otp.root, folder) as env:
            otp.write_expected(folder, options.seed, options.scale, *distributed, env=env)

    defines = ["-D", f"SEED={options.seed}", "-D", f"SCALE={options.scale}"]
    passed = bool(programs)
    for program in programs:
        if program.parent.name == "random":
            program = folder / f"{program.stem}_cases.erl"
        try:
            outcomes = run_in_unsend(options.cli, otp, program, defines)
            fault = describe_difference(read_expected(folder, program), outcomes, options.lines)
        except RuntimeError as error:
            fault = str(error)
        print(f"FAIL {program.stem}\n{fault}" if fault else f"ok   {program.stem}", flush=True)
        passed = passed and not fault
    return passed


def main() -> int:
    options = parse_arguments()
    untested = find_untested_bifs()
    if untested:
        print("FAIL no cases for", *untested)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        return 0 if compare_all(options, folder.resolve()) and not untested else 1


if __name__ == "__main__":
    sys.exit(main())
