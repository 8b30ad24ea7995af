"""Each example, opened as the window opens it, shows its bug."""

import json
import os
import subprocess
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "data/examples"


def run(name):
    log = ["--log", "trace"] if (EXAMPLES / name / "trace").is_dir() else []
    done = subprocess.run([os.environ["UNSEND_CLI"], "run", f"{name}.erl", *log, "--json"],
                          cwd=EXAMPLES / name, capture_output=True, timeout=60, check=False)
    return json.loads(done.stdout)


class Examples(unittest.TestCase):
    def test_airline_sells_four_of_three_seats(self):
        self.assertEqual(run("airline")["output"].count("Seat sold!"), 4)

    def test_purchase_is_accepted_without_credit(self):
        result = run("purchase")
        self.assertIn("credit: false", result["output"])
        self.assertEqual(result["value"], "true")

    def test_barber_never_serves_joe(self):
        result = run("barber")
        self.assertEqual((result["status"], result["output"]), ("blocked", "'John' finished\n"))

    def test_calculator_logs_the_argument_of_the_logarithm(self):
        output = run("calculator")["output"]
        self.assertIn("{100,0}", output)
        self.assertNotIn("{log,", output)

    def test_pool_loses_both_jobs(self):
        self.assertEqual(run("pool")["value"], "[lost,lost,25]")


if __name__ == "__main__":
    unittest.main()
