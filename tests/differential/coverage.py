#!/usr/bin/env python3
"""Check that each function which stands for one of OTP's is compared with it.

It runs programs of this folder in Unsend, with a breakpoint on every function that a patch
or a replacement in resources/erlang exports, and names those that none of them reached.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

from run import HERE, ROOT, Otp, capture, has_main, oldest_release

# The programs of a group share a run.
GROUPS = ["otp/*.erl", "files/file_errors.erl", "files/file_logs.erl", "native/*.erl",
          "sockets/*.erl", "nodes/*.erl", "library/*record*.erl"]

# It writes past the group leader, where the oracle cannot see it: see tests/otp/test_otp.py.
COMPARED_ELSEWHERE = {"erlang:display/1"}

# These work only inside a suite: see tests/testing/mill.
COMMON_TEST = ("ct:", "ct_slave:", "test_server:")


class Debugger:
    def __init__(self, commands: IO[str], replies: IO[str]) -> None:
        self.commands = commands
        self.replies = replies

    def ask(self, command: str) -> dict[str, Any]:
        print(command, file=self.commands, flush=True)
        reply: dict[str, Any] = json.loads(self.replies.readline())
        if not reply["ok"]:
            raise RuntimeError(f"{command}: {reply['error']}")
        return reply


def list_functions(otp: Otp) -> list[str]:
    files = [file for file in sorted((ROOT / "resources/erlang").glob("*.erl"))
             if file.stem.startswith("unsend_patch_") or not file.stem.startswith("unsend")]
    escript = Path(otp.root, "bin", "escript")
    return capture([str(word) for word in (escript, HERE / "exports.escript", *files)]).split()


def find_unreached(debugger: Debugger, functions: list[str]) -> list[str]:
    debugger.ask("set library on")
    debugger.ask("set system on")
    unreached = {debugger.ask(f"break function {name}")["id"]: name for name in functions}
    while "breakpoint" in (reply := debugger.ask("continue")):
        debugger.ask(f"delete {reply['breakpoint']}")
        del unreached[reply["breakpoint"]]
    if reply["status"] != "returned":
        raise RuntimeError(f"the programs did not end: {reply.get('notice') or reply.get('value')}")
    return list(unreached.values())


def run_group(cli: str, otp: Otp, pattern: str, functions: list[str]) -> list[str]:
    """Return the functions that the group's programs do not reach."""
    modules = [module for module in sorted(HERE.glob(pattern))
               if oldest_release(module) <= otp.release]
    if not modules:
        return functions
    names = ", ".join(module.stem for module in modules if has_main(module))
    call = ("[receive {'DOWN', Monitor, _, _, Why} -> {M, normal} = {M, Why} end"
            f" || M <- [{names}], {{_, Monitor}} <- [spawn_monitor(M, main, [])]]")
    command = [cli, "debug", *map(str, modules), "--json", "--otp", otp.root, "--call", call]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          encoding="utf-8") as debugger:
        assert debugger.stdin and debugger.stdout
        return find_unreached(Debugger(debugger.stdin, debugger.stdout), functions)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=os.environ.get("UNSEND_CLI", "unsend-cli"))
    parser.add_argument("--erl", default=os.environ.get("UNSEND_TEST_ERL", "erl"))
    options = parser.parse_args()
    otp = Otp.find(options.erl)
    unreached = [name for name in list_functions(otp)
                 if name not in COMPARED_ELSEWHERE and not name.startswith(COMMON_TEST)]
    for pattern in GROUPS:
        unreached = run_group(options.cli, otp, pattern, unreached)
    for name in unreached:
        print(f"FAIL {name} is compared with OTP's by no program")
    return 1 if unreached else 0


if __name__ == "__main__":
    sys.exit(main())
