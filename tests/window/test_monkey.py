"""Seeded random clicks and keys must never crash the window, make it warn or leave it stuck.

For a long run: UNSEND_MONKEY_SEED=7 UNSEND_MONKEY_ROUNDS=200 tests/window/test_monkey.py
"""

import contextlib
import os
import random
import shutil
import unittest
from collections import Counter

import harness

SEED = int(os.environ.get("UNSEND_MONKEY_SEED", 1))
ROUNDS = int(os.environ.get("UNSEND_MONKEY_ROUNDS", 3))
ACTS_IN_A_ROUND = 8
PLACES_IN_A_WINDOW = 4
ROLES = {"button", "toggle button", "list item", "tab", "slider", "text box"}
KEYS = ["F5", "ctrl+F5", "F7", "F8", "F8", "ctrl+F7", "ctrl+F8", "shift+F8", "ctrl+shift+F8", "F4",
        "ctrl+F4", "F9", "shift+F5", "alt+Left", "alt+Right", "ctrl+p", "ctrl+r", "Up", "Down",
        "End", "Left", "Right", "BackSpace", "g", "b", "t", "ctrl+c", "alt+1", "alt+3", "alt+4",
        "alt+9"]
TEXTS = ["Total", "#till{}", "sys:get_state(self())", "sell", "lists:", "#", "?", "12", "<&"]

# The key or the tab that leads to each, and the widget that it then is.
PLACES = {
    **{tab: (None, tab) for tab in ("Files", "Commands", "Nodes", "States", "Waits", "Faults",
                                    "Details", "Races", "Trace", "Breakpoints")},
    "watches": ("ctrl+e", "Evaluate"),
    "definitions": ("ctrl+k", "Find a Module or Function"),
    "outline": ("ctrl+shift+l", "Outline"),
    "search": ("ctrl+shift+g", "Search All Files"),
    "help": ("F1", "Manual"),
    "tests": ("ctrl+shift+t", "Tests Page"),
}
DIALOGS = [PLACES[place][1] for place in ("definitions", "outline", "search", "help")]


def list_targets(app, within):
    return [w for w in app.widgets(within=within) if w.role in ROLES]


class Monkey(harness.WindowTest):
    def act(self, app, chance, within, texts=()):
        # The targets go stale during a round, which makes for clicks that no one planned.
        targets = list_targets(app, within)
        # GTK calls a widget that has no accessible name by its type.
        self.assertEqual([w for w in targets if w.name.startswith(("Gtk", "Adw"))], [])
        for _ in range(ACTS_IN_A_ROUND if targets else 0):
            draw = chance.random()
            if texts and draw < 0.15:
                app.type(chance.choice(texts) + chance.choice(["", "\n"]))
            elif draw < 0.4:
                app.key(chance.choice(KEYS))
            elif within not in DIALOGS or app.has_surface(targets[0]):
                app.click(chance.choice(targets), button=chance.choice([1, 1, 1, 1, 3, 4, 5]),
                          times=chance.choice([1, 1, 2]))
        app.key("Escape", "F6")
        return bool(targets)

    def play(self, name):
        chance = random.Random(f"{SEED} {name}")
        app = self.launch(*harness.example(name))
        app.click("Continue")
        for _ in range(ROUNDS):
            self.act(app, chance, "Panes")

        def is_back_at_the_start():
            app.key("Escape", "F6", "ctrl+shift+F5")
            return app.widgets(harness.starting("0 / "))

        app.wait(is_back_at_the_start, "the window to obey again")

        # Only a window that quits by itself is checked for leaks, in a build with AddressSanitizer.
        app.key("Escape", "ctrl+q")
        self.assertEqual(app.process.wait(harness.PATIENCE_S), 0)

    def test_airline(self):
        self.play("airline")

    def test_pool(self):
        self.play("pool")

    def open_bazaar(self):
        project = self.scratch / "bazaar"
        (project / "test").mkdir(parents=True, exist_ok=True)
        (project / "rebar.config").touch()
        shutil.copy(harness.TOUR.with_name("bazaar_tests.erl"), project / "test")
        app = self.launch(project, project / "test", "--call", "bazaar_tests:main()")
        app.resize(1900, 1060)
        app.click("Continue", "label")
        app.click(harness.starting("bazaar_tests 1"), within="Processes")
        app.find(harness.starting("handle_call({ask"), within="Stack")
        app.key("F9")
        app.wait(app.is_idle, "the banners to have slid into place")
        return app

    @unittest.skipUnless("UNSEND_MONKEY_ROUNDS" in os.environ, "only in a long run")
    def test_every_place(self):
        """Each window gets a few places, as the monkey may hide a pane or undo what fills it."""
        chance = random.Random(f"{SEED} places")
        self.enterContext(contextlib.chdir(self.scratch))  # where a file chooser starts
        visits = Counter()
        while visits.total() < ROUNDS or len(visits) < len(PLACES):
            app = self.open_bazaar()
            places = sorted(PLACES, key=lambda place: (visits[place], chance.random()))
            for place in places[:PLACES_IN_A_WINDOW]:
                key, holder = PLACES[place]
                if key:
                    app.key(key)
                for tab in [] if key else app.widgets(holder, "tab"):
                    app.click(tab)
                if place == places[0]:
                    app.wait(lambda: list_targets(app, holder), f"the way to {place}")
                if self.act(app, chance, holder, TEXTS):
                    visits[place] += 1
                    self.act(app, chance, chance.choice([holder, "Panes"]), TEXTS)
                app.key("Escape", "Escape")
            app.key("F6")
            app.wait(app.is_idle, "the window to be idle")
            self.assertIsNone(app.process.poll())
            app.close()
        print(dict(visits))


if __name__ == "__main__":
    harness.main()
