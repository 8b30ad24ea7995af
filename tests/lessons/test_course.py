"""What makes lessons a course: their check, Markdown, translations, and progress that is kept."""

import json
import unittest

from test_confinement import Case, module
from test_lessons import EXAMPLES

RUN = "@page One\n@start\n@goal Run\n@check returned 0\n@hint Go\n@show continue\n"
FIX = ("@page Two\n@start\n@goal Fix\n@check always returned 1\n"
       "@fix sum.erl\n- main() -> 0.\n+ main() -> 1.\n")
SPANISH = "@lesson Ele\n@page Uno\nHola\n@goal Corra\n@page Dos\n@goal Corrija\n"


class CourseCase(Case):
    def lesson(self, text):
        self.write({"course/sum.lesson": "@lesson L\n@program sum.erl\n" + text})

    def session(self, *commands, path="sum.erl", **variables):
        """The last reply."""
        done = self.cli("debug", path, "--json", typed="\n".join(commands),
                        XDG_STATE_HOME=str(self.root / "state"), **variables)
        replies = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual([reply for reply in replies if not reply["ok"]], [], done.stderr)
        return replies[-1]


class Check(CourseCase):
    def test_the_shipped_lessons_and_translations_have_no_fault(self):
        self.assertEqual(len(list(EXAMPLES.glob("*/*.translation"))), 14)
        for lesson in EXAMPLES.glob("*/*.lesson"):
            done = self.cli("check", lesson)
            self.assertRegex(done.stdout, r"^No fault in \d+ goals\.$", lesson)

    def test_faults(self):
        for text, fault in [
            (RUN.replace("@start", "@start continue"), ":5: this goal is met at the start"),
            (RUN.replace("continue", "back 0"), ":5: Show Me does not meet"),
            (RUN.replace("continue", "roll send 7"), ":8:7: "),
            (FIX.replace("returned 1", "returned 0"), ":5: this goal is met at the start"),
            (FIX.replace("-> 1", "-> 2"), ":5: Show Me does not meet this goal. .*returned 2"),
            (FIX.replace("-> 0", "-> 9"), ":5: .*9"),
            ("@next gone.lesson\n" + RUN, ":3: .*gone.lesson"),
            ("@markdown\n@page P\n[a](pane:none)\n", ":5: this link leads nowhere"),
            ("@markdown\n@page P\n[a](sum.erl:99)\n", ":5: this link leads nowhere"),
        ]:
            with self.subTest(text):
                self.lesson(text)
                done = self.cli("check", "sum.lesson")
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertRegex(done.stdout, rf"^sum\.lesson{fault}.*\n1 fault")
        self.assertEqual((self.root / "course/sum.erl").read_text(), module("main() -> 0."))


class Text(CourseCase):
    def paragraph(self, text):
        self.lesson(f"@markdown\n@page P\n{text}\n")
        return self.session("show lesson", path="sum.lesson")["paragraphs"][0]

    def test_markdown(self):
        shown = self.paragraph("*a* **b** `c<d` [e](sum.erl:3)")
        self.assertEqual(shown["text"], "a b c<d e")
        self.assertRegex(shown["markup"],
                         "<i>a</i> <b>b</b> <.*>c&lt;d</.*> <a href=.sum.erl:3.>e</a>")

    def test_no_other_markup_and_no_other_links(self):
        for text in '<a href="file:///x">a</a>', "[a](file:///x)", "![a](x.png)", "[a](run:now)":
            self.assertNotIn("<a", self.paragraph(text)["markup"])

    def test_a_translation_changes_the_words_and_not_the_marks(self):
        self.lesson(RUN + FIX)
        self.write({"course/sum.es.translation": SPANISH})
        page = self.session("continue", "show lesson", "save w.unsend", "show lesson",
                            path="sum.lesson", LANGUAGE="es")
        self.assertEqual((page["lesson"], page["title"], page["paragraphs"][0]["text"]),
                         ("Ele", "Uno", "Hola"))
        self.assertEqual((page["goals"][0]["text"], page["goals"][0]["hint"]), ("Corra", "Go"))
        self.assertEqual(self.mark("w.unsend", "--page=1"), 0, self.said)
        for language in "it", "en:es":
            self.assertEqual(
                self.session("show lesson", path="sum.lesson", LANGUAGE=language)["lesson"], "L")

    def test_a_translation_that_does_not_fit_is_left_aside(self):
        self.lesson(RUN + FIX)
        for text in SPANISH + "@page Tres\n", SPANISH + "@check safe\n":
            self.write({"course/sum.es.translation": text})
            self.assertEqual(
                self.session("show lesson", path="sum.lesson", LANGUAGE="es")["lesson"], "L")
            self.assertIn("sum.es.translation:", self.cli("check", "sum.lesson").stdout)


class Progress(CourseCase):
    OPEN = "set keep-lessons on", "open sum.lesson"
    WORK = "continue", "show lesson", "lesson page 2"

    def setUp(self):
        super().setUp()
        self.lesson("@next next.lesson\n" + RUN + FIX)
        self.write({"course/next.lesson": "@lesson M\n@program sum.erl\n@page P\n",
                    "copy/sum.erl": module("main() -> 1.")})

    def test_it_is_kept_only_when_asked_for(self):
        self.session("open sum.lesson", *self.WORK)
        self.assertFalse((self.root / "state").exists())
        self.session(*self.OPEN, *self.WORK, "reload --folder=../copy", "show lesson")
        page = self.session(*self.OPEN, "lesson check")
        self.assertEqual((page["page"], page["progress"], page["next_lesson"]),
                         (2, "You have met 2 of 2 goals.", "M"))
        self.assertEqual(self.session(page["next_command"], "show lesson")["lesson"], "M")

        self.session(*self.OPEN, "lesson restart")
        page = self.session(*self.OPEN, "lesson page 2", "lesson check")
        self.assertEqual([goal["text"] for goal in page["unmet"]], ["Run", "Fix"])

    def test_damage_does_not_bar_the_lesson(self):
        self.session(*self.OPEN, *self.WORK, "reload --folder=../copy", "show lesson")
        self.write({"copy/sum.erl": "broken"})
        self.assertIn("does not open", self.session(*self.OPEN)["notice"])
        for text in "{", "[]", '{"page": 99, "proofs": {"Run": 1}, "work": [7]}':
            next((self.root / "state/unsend/lessons").iterdir()).write_text(text)
            self.session(*self.OPEN, "show lesson")

    def test_saved_work_reopens_with_its_lesson_and_can_be_edited(self):
        self.session("open sum.lesson", *self.WORK, "save w.unsend")
        page = self.session("lesson unpack ../work", "show lesson", path="w.unsend")
        self.assertEqual((page["page"], page["progress"]), (2, "You have met 1 of 2 goals."))
        self.assertEqual((self.root / "work/sum.erl").read_text(), module("main() -> 0."))

        # A file from someone else does not choose which lesson is read.
        (self.root / "course/w.unsend").rename(self.root / "w.unsend")
        self.assertFalse(self.session("show status", path="../w.unsend")["in_lesson"])

    def test_unpacking_overwrites_nothing(self):
        self.session("open sum.lesson", "save w.unsend")
        self.assertIn("new or empty folder",
                      self.cli("debug", "w.unsend", "--json", typed="lesson unpack ../copy").stdout)


if __name__ == "__main__":
    unittest.main()
