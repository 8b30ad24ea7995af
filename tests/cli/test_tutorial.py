"""Runs the commands of docs/tutorial.md, and checks that they print what it shows."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)


class Tutorial(unittest.TestCase):
    def run_block(self, project, block):
        """A line with $ is the command, those with > its input, and … stands for any text."""
        command, *lines = block.splitlines()
        typed = "".join(line[2:] + "\n" for line in lines if line.startswith("> "))
        shown = "\n".join(line for line in lines if not line.startswith("> "))
        done = subprocess.run([os.environ["UNSEND_CLI"], *shlex.split(command)[2:]], cwd=project,
                              input=typed, capture_output=True, text=True, timeout=300, check=False)
        parts = re.split(r"\s*…\s*", shown)
        self.assertRegex(done.stdout, "(?s)" + ".*".join(map(re.escape, parts)))
        self.assertEqual(done.returncode, int("FLAKY" in shown), done.stderr)

    def test_each_step_does_what_the_page_says(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        project = shutil.copytree(ROOT / "data/examples/cloakroom", Path(folder, "cloakroom"))
        source = project / "src/cloakroom.erl"
        self.assertEqual({kind for kind, _ in BLOCKS}, {"erlang", "console", "diff"})
        for kind, block in BLOCKS:
            if kind == "erlang":
                self.assertIn(block, source.read_text())
            elif kind == "diff":
                old, new = (line[1:] for line in block.splitlines())
                source.write_text(source.read_text().replace(old, new))
            else:
                self.run_block(project, block)


if __name__ == "__main__":
    unittest.main()
