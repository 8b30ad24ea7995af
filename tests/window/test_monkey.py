"""Seeded random clicks and keys must never crash the window, make it warn or leave it stuck.

For a long run: UNSEND_MONKEY_SEED=7 UNSEND_MONKEY_ROUNDS=200 tests/window/test_monkey.py
"""

import os
import random

import harness

SEED = int(os.environ.get("UNSEND_MONKEY_SEED", 1))
ROUNDS = int(os.environ.get("UNSEND_MONKEY_ROUNDS", 3))
ACTS_IN_A_ROUND = 8
ROLES = {"button", "toggle button", "list item", "tab", "slider", "text box"}
KEYS = ["F5", "ctrl+F5", "F7", "F8", "F8", "ctrl+F7", "ctrl+F8", "shift+F8", "ctrl+shift+F8", "F4",
        "ctrl+F4", "F9", "shift+F5", "alt+Left", "alt+Right", "ctrl+p", "ctrl+r", "Up", "Down",
        "End", "Left", "Right", "BackSpace", "g", "b", "t", "ctrl+c", "alt+1", "alt+3", "alt+4",
        "alt+9"]


class Monkey(harness.WindowTest):
    def play(self, name):
        chance = random.Random(f"{SEED} {name}")
        app = self.launch(*harness.example(name))
        app.click("Continue")
        for _ in range(ROUNDS):
            # The targets go stale during a round, which makes for clicks that no one planned.
            targets = [w for w in app.widgets(within="Panes") if w.role in ROLES]
            # GTK calls a widget that has no accessible name by its type.
            self.assertEqual([w for w in targets if w.name.startswith(("Gtk", "Adw"))], [])
            for _ in range(ACTS_IN_A_ROUND):
                if chance.random() < 0.4:
                    app.key(chance.choice(KEYS))
                else:
                    app.click(chance.choice(targets), button=chance.choice([1, 1, 1, 1, 3, 4, 5]),
                              times=chance.choice([1, 1, 2]))
            app.key("Escape", "F6")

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


if __name__ == "__main__":
    harness.main()
