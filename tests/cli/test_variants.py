"""Files as people save them, in folders as people name them, give the result of clean ones."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CLI = os.environ["UNSEND_CLI"]

FILES = {
    "rebar.config": "% été\n{erl_opts, [{i, \"inc\"},\n  {d, 'RATE', 2.5}]}.\n",
    "inc/m.hrl": '% été\n-define(NAME, "Zoë").\n',
    "src/m.erl": """% été
-module(m).
-export([main/0]).
-include("m.hrl").
main() ->
    Self = self(),
    spawn(fun() -> Self ! {'é', ?NAME, ?RATE * list_to_float("1.5")} end),
    receive {Tag, Name, Price} -> {Tag, Name, Price, float_to_list(Price, [short])} end.
""",
    "log/trace_result.log": "{call,{m,main,[]}}.\n{node,nonode@nohost}.\n{pid,7}.\n",
    "log/trace_7.log": "{trace_spawn,nonode@nohost,9,true}.\n{trace_receive,3}.\n",
    "log/trace_9.log": "{trace_send,3}.\n",
    "sum.while": "// été\nété = 2;\nx = été + 1\n",
    "script": "# été\nreplay receive 3\neval 7 {Tag =:= 'é', Price / 2}\ncontinue\n"
              "open sum.while\ncontinue\n",
}

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: "\ufeff" + text,
    "blank lines and spaces": lambda text: "\n" + text.replace("\n", " \t\n\n  "),
    "no last line end": lambda text: text.rstrip(),
}


class Variants(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def check(self, name="clean", save=str, **environment):
        folder = self.scratch / name
        for path, text in FILES.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(save(text).encode())
        done = subprocess.run(
            [CLI, "debug", folder / "src/m.erl", "--log", folder / "log", "--json"], cwd=folder,
            input=(folder / "script").read_bytes(), capture_output=True, timeout=60, check=False,
            env={**os.environ, **environment},
        )
        self.assertEqual((done.returncode, done.stderr), (0, b""), done.stdout)
        _, evaluated, ended, _, summed = map(json.loads, done.stdout.decode().splitlines())
        self.assertEqual(evaluated["value"], "{true,1.875}")
        self.assertEqual(ended["value"], "{é,[90,111,235],3.75,[51,46,55,53]}")
        self.assertEqual(summed["value"], "#{x => 3,été => 2}")

    def test_line_ends_marks_and_spaces(self):
        for name, save in SAVED.items():
            with self.subTest(name):
                self.check(name, save)

    def test_names_of_folders_in_any_locale(self):
        german = "de_DE.ISO-8859-1"
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.scratch / german],
                       check=True)
        for locale in ["C", german]:
            for name in ["l'été 日本 [1]", os.fsdecode(b"\xe9t\xe9")]:
                with self.subTest(locale=locale, name=name):
                    self.check(name, LC_ALL=locale, LOCPATH=str(self.scratch))

    def test_utf16_is_named(self):
        path = self.scratch / "m.erl"
        for encoding in ["utf-16", "utf-16-le"]:
            path.write_bytes("-module(m).\n".encode(encoding))
            done = subprocess.run([CLI, "run", path], capture_output=True, timeout=60, check=False)
            self.assertRegex(done.stderr.decode(), r"m\.erl:1:.*UTF-8")


if __name__ == "__main__":
    unittest.main()
