"""Both programs in a real Spanish locale, which also has a decimal comma."""

import json
import os
import subprocess
import tempfile

import harness
from harness import example, starting

PROGRAM = "-module(hello).\n-export([main/0]).\nmain() -> ok.\n"
LESSON = """\
@lesson Hello
@program hello.erl
@page The end
@goal Run to the end.
@check done by 0 exit, returning ok
"""


class Spanish(harness.WindowTest):
    @classmethod
    def setUpClass(cls):
        locales = cls.enterClassContext(tempfile.TemporaryDirectory())
        subprocess.run(["localedef", "-i", "es_ES", "-f", "UTF-8", f"{locales}/es_ES.UTF-8"],
                       check=True)
        cls.spanish = {"LOCPATH": locales, "LC_ALL": "es_ES.UTF-8", "LANGUAGE": ""}

    def cli(self, *arguments, typed=""):
        return subprocess.check_output(
            [harness.UNSEND.with_name("unsend-cli"), *arguments], input=typed, encoding="utf-8",
            env={**os.environ, **self.spanish}, timeout=harness.PATIENCE_S)

    def test_the_terminal_speaks_spanish_and_terms_stay_erlang(self):
        said = self.cli("run", harness.TOUR, "--call", 'list_to_float("1.25") * 2')
        self.assertEqual(said, "Devolvió 2.5\n")

    def test_a_goal_about_a_translated_event_is_met(self):
        (self.scratch / "hello.erl").write_text(PROGRAM)
        (self.scratch / "hello.lesson").write_text(LESSON)
        said = self.cli("debug", self.scratch / "hello.lesson", "--json",
                        typed="continue\nshow history 0\nshow lesson\n")
        _, history, page = said.splitlines()
        self.assertIn("exit, devuelve ok", history)
        self.assertTrue(json.loads(page)["goals"][0]["met"])

    def test_the_window_speaks_spanish(self):
        app = self.launch(*example("airline"), env=self.spanish)
        app.click("Reproducir todo")
        app.find("Agent2 done!", within="Consola")
        app.find(starting("Se hicieron"))


if __name__ == "__main__":
    harness.main()
