"""Install into a scratch folder, and check each thing there with its usual tool."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = sys.argv.pop(1)
APP_ID = "org.unsend.Unsend"


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, timeout=120, **options)
    return done.returncode, done.stdout, done.stderr


class Installation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet",
                        "--destdir", cls.scratch], check=True)
        cls.cli = next(cls.scratch.rglob("bin/unsend-cli"))
        cls.share = cls.cli.parents[1] / "share"
        cls.airline = cls.share / "unsend/examples/airline"
        os.environ["PATH"] = f"{cls.cli.parent}:{os.environ['PATH']}"
        os.environ.pop("G_DEBUG", None)

    def commands(self):
        return re.findall(r"^  ([a-z-]+) ", run("unsend-cli", "--help")[1], re.MULTILINE)

    def test_the_installed_example_runs(self):
        _, output, _ = run("unsend-cli", "run", "airline.erl", "--log", "trace", "--json",
                           cwd=self.airline)
        self.assertGreater(json.loads(output)["output"].count("Seat sold!"), 3)

    def test_the_terminal_program_links_no_toolkit(self):
        self.assertIn("libgtk", run("ldd", self.cli.with_name("unsend"))[1])
        self.assertNotIn("libgtk", run("ldd", self.cli)[1])

    def test_desktop_file(self):
        path = self.share / f"applications/{APP_ID}.desktop"
        self.assertEqual(run("desktop-file-validate", path), (0, "", ""))

    def test_icons(self):
        for icon in f"scalable/apps/{APP_ID}.svg", f"symbolic/apps/{APP_ID}-symbolic.svg":
            path = self.share / "icons/hicolor" / icon
            self.assertEqual(run("xmllint", "--noout", path), (0, "", ""))

    def test_schema(self):
        folder = self.share / "glib-2.0/schemas"
        self.assertTrue((folder / f"{APP_ID}.gschema.xml").is_file())
        self.assertEqual(run("glib-compile-schemas", "--strict", "--dry-run", folder), (0, "", ""))

    def test_appstream(self):
        path = self.share / f"metainfo/{APP_ID}.metainfo.xml"
        status, output, _ = run("appstreamcli", "validate", "--no-net", "--no-color", path)
        self.assertEqual(status, 0, output)

    def test_mime_types(self):
        environment = {**os.environ, "XDG_DATA_HOME": str(self.share)}
        self.assertEqual(run("update-mime-database", "-n", self.share / "mime", env=environment),
                         (0, "", ""))
        for name, kind in ("a.unsend", "application/x-unsend"), ("a.while", "text/x-while"):
            (self.scratch / name).write_text("some text\n")
            _, output, _ = run("gio", "info", "-a", "standard::content-type", self.scratch / name,
                               env=environment)
            self.assertIn(kind, output)

    def read_page(self, name):
        status, text, warnings = run("man", "--warnings", "--nh", "--nj", "-E", "ascii", "-l",
                                     self.share / f"man/man1/{name}.1")
        self.assertEqual((status, warnings), (0, ""))
        return text

    def test_man_pages_cover_the_commands_and_options(self):
        text = self.read_page("unsend-cli") + self.read_page("unsend")
        self.assertIn("debug", self.commands())
        for command in self.commands():
            self.assertRegex(text, rf"\n +{command}\b", "data/man/unsend-cli.1 lacks a command")
            listed = re.findall(r"^ +(?:-., )?(--[a-z-]+)", run("unsend-cli", command, "--help")[1],
                                re.MULTILINE)
            self.assertEqual([option for option in listed if option not in text], [],
                             "data/man/unsend-cli.1 lacks these options")

    def complete(self, line):
        script = """
            source /usr/share/bash-completion/bash_completion
            source "$1"
            compopt() { :; }
            COMP_LINE=$2 COMP_POINT=${#2}
            read -ra COMP_WORDS <<<"$2"
            [[ $2 == *' ' ]] && COMP_WORDS+=('')
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _unsend "${COMP_WORDS[0]}"
            echo "${COMPREPLY[@]}"
        """
        completion = self.share / "bash-completion/completions" / line.split()[0]
        return run("bash", "-c", script, "bash", completion, line, cwd=self.airline)[1].split()

    def test_bash_completion(self):
        self.assertEqual(self.complete("unsend-cli de"), ["debug"])
        self.assertEqual(self.complete("unsend-cli run --se"), ["--seed"])
        self.assertEqual(self.complete("unsend-cli run air"), ["airline.erl"])
        self.assertEqual(self.complete("unsend-cli run --log t"), ["trace"])
        self.assertEqual(self.complete("unsend-cli run --log a"), [])
        self.assertEqual(self.complete("unsend-cli run --seed a"), [])
        self.assertEqual(self.complete("unsend --lo"), ["--log"])

    def test_zsh_completion(self):
        script = """
            _arguments() { print -l -- "$@" }
            complete() { source "$1" }
            service=unsend-cli words=(unsend-cli run --) CURRENT=3
            complete "$1"
        """
        status, specs, errors = run("zsh", "-fc", script, "zsh",
                                    self.share / "zsh/site-functions/_unsend")
        self.assertEqual((status, errors), (0, ""))
        self.assertRegex(specs, r"--log=\[.*\]:folder:_directories")


if __name__ == "__main__":
    unittest.main()
