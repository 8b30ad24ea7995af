"""Saving a session, exporting its log, and recording on the BEAM."""

import gzip
import json
import re
import shutil
from pathlib import Path

import harness
from harness import example

WRITER = """-module(writer).
-export([main/0]).

main() ->
    ok = file:write_file("{}", "real"),
    io:format("written~n").
"""


class Saving(harness.WindowTest):
    def choose(self, app, done):
        """Take the name that the file chooser offers."""
        app.find("Name:", role="label")
        app.wait(lambda: done.exists() or app.key("Return"), f"{done.name} to be written")
        app.gone("Name:", role="label")

    def test_notes_are_not_lost(self):
        folder = self.scratch / "año <1> & 2"
        shutil.copytree(Path(example("airline")[0]).parent, folder)
        saved = folder / "airline.unsend"
        app = self.launch(folder / "airline.erl", "--log", folder / "trace")
        app.click("Replay All")
        app.wait(lambda: "Seat sold!" in " ".join(app.names(within="Console")))

        app.click("Main Menu")
        app.click("Export as a CauDEr Log…")
        self.choose(app, folder / "airline-log/trace_result.log")

        app.key("ctrl+d")
        app.find("Add Bookmark")
        app.type("one <seat> too many\n")
        app.gone("Add Bookmark")
        app.wait(lambda: app.key("ctrl+shift+d") or app.widgets(re.compile("too many")), "the note")
        app.key("ctrl+w")
        app.find("Save Your Notes?")
        app.screenshot("unsaved-notes")
        app.click("Cancel", role="label")
        app.gone("Save Your Notes?")

        app.key("ctrl+w")
        app.click("Save", role="label")
        app.find("Name:", role="label")
        app.wait(lambda: saved.exists() or app.key("Return"), "the file")
        self.assertEqual(app.process.wait(harness.PATIENCE_S), 0)
        notes = json.loads(gzip.decompress(saved.read_bytes()))["runs"][0]["bookmarks"]
        self.assertEqual([each["note"] for each in notes], ["one <seat> too many"])

        (folder / "airline.erl").unlink()
        app = self.launch(saved)
        app.find("Saved session “airline.unsend”")
        app.wait(lambda: "Seat sold!" in " ".join(app.names(within="Console")))
        self.assertFalse(app.widgets("Record", role="button"))
        app.key("ctrl+s")
        app.find("Saved “airline.unsend”")

    def test_recording_warns_once(self):
        source, target = self.scratch / "writer.erl", self.scratch / "target"
        source.write_text(WRITER.format(target))
        app = self.launch(source)
        app.click("Record", role="button")
        app.find("Run the Program for Real?")
        app.screenshot("record-warning")
        app.click("Cancel", role="label")
        app.gone("Run the Program for Real?")
        self.assertFalse(target.exists())

        app.click("Record", role="button")
        app.click("Run and Record")
        app.find("Recorded on the BEAM")
        app.wait(lambda: "written" in " ".join(app.names(within="Console")))
        app.screenshot("recorded")
        self.assertEqual(target.read_text(), "real")

        target.unlink()
        app.click("Record", role="button")
        app.wait(target.exists, "a second run, with no question")
        app.key("ctrl+w")
        app.find("Save the Recording?")
        app.click("Discard")
        self.assertEqual(app.process.wait(harness.PATIENCE_S), 0)


if __name__ == "__main__":
    harness.main()
