"""Run a call in Unsend, on the BEAM or in OTP's debugger, and say what it cost."""

import ctypes
import json
import re
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

PROGRAMS = Path(__file__).with_name("programs")
MEGABYTE = 1 << 20

Reply = dict[str, Any]


class Cost(NamedTuple):
    seconds: float  # of CPU time, which a busy machine disturbs least
    value: str
    peak_bytes: int = 0
    steps: int = 0


def module_of(call: str) -> str:
    return call.split(":")[0]


class Session:
    """`unsend-cli debug`, with a program open and before its first step."""

    def __init__(self, cli: Path, call: str, source: Path | None = None) -> None:
        source = source or PROGRAMS / f"{module_of(call)}.erl"
        self._process = subprocess.Popen([cli, "debug", source, "--call", call, "--json"],
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self._process.pid, ctypes.byref(self._clock))
        self.ask("show status")

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def ask(self, command: str) -> Reply:
        assert self._process.stdin and self._process.stdout
        print(command, file=self._process.stdin, flush=True)
        reply: Reply = json.loads(self._process.stdout.readline() or '{"error": "it ended"}')
        if not reply.get("ok") or "stopped" in reply:
            raise RuntimeError(f"{command}: {reply.get('error') or reply}")
        return reply

    def time(self, *commands: str) -> tuple[float, Reply]:
        """The CPU time of all the commands, and the reply to the first."""
        start = time.clock_gettime(self._clock.value)
        replies = [self.ask(command) for command in commands]
        return time.clock_gettime(self._clock.value) - start, replies[0]

    def run(self) -> Cost:
        seconds, reply = self.time("continue --count=0")
        if reply["status"] != "returned":
            raise RuntimeError(f"the program did not return: {reply}")
        return Cost(seconds, reply["value"], self.peak_bytes(), reply["totals"]["steps"])

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self._process.pid}/status").read_text(encoding="utf-8")
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024


class Runners:
    """Each figure is the best of `repeats` runs, each in a new process."""

    def __init__(self, cli: Path, beams: Path, repeats: int) -> None:
        self.cli = cli
        self.repeats = repeats
        self._beams = beams
        self._known: dict[tuple[str, str], Cost] = {}
        subprocess.run(["erlc", "+debug_info", "-o", beams, *PROGRAMS.glob("*.erl")], check=True)

    def erl_command(self, expression: str) -> list[str]:
        return ["erl", "-noshell", "-pa", str(self._beams), "-eval", f"{expression}, halt()."]

    def measure(self, system: str, call: str) -> Cost:
        """`system` is "Unsend", "BEAM" or "int"."""
        if (system, call) not in self._known:
            self._known[system, call] = min(
                self._unsend(call) if system == "Unsend" else self._erlang(call, system == "int")
                for _ in range(self.repeats))
        return self._known[system, call]

    def _unsend(self, call: str) -> Cost:
        with Session(self.cli, call) as session:
            return session.run()

    def _erlang(self, call: str, interpreted: bool) -> Cost:
        module = module_of(call)
        source = PROGRAMS / f"{module}.erl"
        load = f'int:i("{source}")' if interpreted else f"code:ensure_loaded({module})"
        command = self.erl_command(
            f"{{module, _}} = {load}, {{Before, _}} = statistics(runtime), Value = {call}, "
            '{After, _} = statistics(runtime), io:format("~w ~w~n", [After - Before, Value])')
        # One scheduler, which does not spin while it waits.
        command[1:1] = ["+S", "1", "+sbwt", "none", "+sbwtdcpu", "none", "+sbwtdio", "none"]
        milliseconds, value = subprocess.check_output(command, text=True, cwd=self._beams).split()
        return Cost(int(milliseconds) / 1000, value)
