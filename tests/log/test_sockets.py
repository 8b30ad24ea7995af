"""Sockets: that they stay inside the run, and how their events are undone, searched and shown."""

import json
import subprocess
import unittest

from helpers import CLI, PROGRAMS, Case, cli

SOCKETS = PROGRAMS / "sockets.erl"


def calling(function):
    return [SOCKETS, "--call", f"sockets:{function}()"]


def ask(*arguments):
    done = cli(*arguments, "--json")
    return json.loads(done.stdout or done.stderr)


class Inside(Case):
    def test_no_real_socket_is_opened(self):
        log = self.scratch / "calls"
        done = subprocess.run(["strace", "-f", "-qq", "-e", "trace=%network,execve", "-o", log, CLI,
                               "run", *calling("echo"), "--json"], capture_output=True, check=True)
        self.assertEqual(json.loads(done.stdout)["value"], "{[104,105,33],[109,101]}")
        calls = [line.split()[1].split("(")[0] for line in log.read_text().splitlines()]
        self.assertEqual(calls, ["execve"])

    def test_any_other_address_is_unreachable(self):
        reasons = ["enetunreach"] * 3 + ["nxdomain", "eaddrnotavail", "econnrefused"]
        self.assertEqual(ask("run", *calling("elsewhere"))["value"],
                         "[" + ",".join(f"{{error,{reason}}}" for reason in reasons) + "]")

    def test_ipv6_and_local_addresses(self):
        mapped = ",".join(str(byte) for byte in b"::ffff:127.0.0.1")
        self.assertEqual(ask("run", *calling("families"))["value"],
                         f"{{{{ok,<<54>>}},[{mapped}],{{ok,[76]}},{{error,enoent}}}}")

    def test_a_node_that_stops_gives_up_its_sockets(self):
        self.assertEqual(ask("run", *calling("nodes"))["value"],
                         "{true,{ok,[102,97,114]},{error,closed},ok}")


class Events(Case):
    def test_the_two_directions_are_undone_apart(self):
        session = self.converse(*calling("crossing"))

        def list_done():
            return {event["text"].split(" →")[0].split(" ←")[0]: event["id"]
                    for event in session("show trace")["events"] if event["done"]}

        session("continue")
        up = {'send <<"up">>', 'recv {ok,<<"up">>}'}
        down = {'send <<"down">>', 'recv {ok,<<"down">>}'}
        self.assertEqual((up | down) & set(list_done()), up | down)
        session(f"""roll event {list_done()['send <<"up">>']}""")
        self.assertEqual((up | down) & set(list_done()), down)

    def test_the_trace_has_their_book_keeping_only_with_the_system(self):
        session = self.converse(*calling("crossing"))
        session("continue")
        for system in ("off", "on"):
            session(f"set system {system}")
            trace = session("show trace --count=1000")
            self.assertEqual(any("port_get_data" in event["text"] for event in trace["events"]),
                             system == "on")
            self.assertEqual(session("show status")["events"], len(trace["events"]))

    def test_the_diagram_shows_the_traffic_and_not_the_set_up(self):
        _, diagram = self.debug(calling("echo"), "continue", "show diagram")
        texts = {mark["id"]: mark.get("text", "") for mark in diagram["marks"]}
        self.assertEqual([(texts[arrow["from"]], texts[arrow["to"]])
                          for arrow in diagram["arrows"] if arrow["kind"] == "traffic"],
                         [("connect #Port<0.2> → 127.0.0.1:32769",
                           "accept {ok,#Port<0.3>} ← #Port<0.1>"),
                          ('send <<"hi">> → #Port<0.2>', 'recv {ok,<<"hi">>} ← #Port<0.3>'),
                          ('send <<"me">> → 127.0.0.1:32772',
                           '{udp,#Port<0.4>,{127,0,0,1},32772,"me"}'),
                          ('send <<"hi!">> → #Port<0.3>', '{tcp,#Port<0.2>,<<"hi!">>}')])
        self.assertNotRegex(" ".join(texts.values()), "port_get_data|inet_db|look at|open|ac_tab")

    def test_each_call_is_one_row_of_the_history(self):
        _, history = self.debug(calling("unframed"), "continue", "show events 0 --fold")
        self.assertEqual([event["text"].split("(")[0].split()[0] for event in history["events"]],
                         ["bind", "listen", "connect", "accept", "send", "recv", "exit,"])

    def test_data_is_followed_back_to_its_send(self):
        _, origin = self.debug(calling("echo"), "continue", "origin 0 Echo")
        self.assertIn('send <<"hi!">>', origin["chain"][-1]["code"])

    def test_a_deadlock_over_a_connection_is_named(self):
        _, waits = self.debug(calling("deadlock"), "continue", "show waits")
        self.assertEqual([wait["text"] for wait in waits["waits"]],
                         ["deadlock waits for data from peer.",
                          "peer waits for data from deadlock."])

    def test_https_is_saved_reopened_and_rolled_back(self):
        saved = self.scratch / "web.unsend"
        value = ask("run", PROGRAMS / "web.erl", "--save", saved)["value"]
        self.assertEqual(value, f"{{200,[{','.join(str(byte) for byte in b'This is /page')}]}}")
        opened, _, undone, again = self.debug([saved], "show status", "roll all",
                                              "show status", "continue")
        self.assertEqual((opened["value"], undone.get("value"), again["value"]),
                         (value, None, value))

    def test_a_recording_replays_and_keeps_its_sockets_to_itself(self):
        saved = self.scratch / "real.unsend"
        recorded = ask("record", SOCKETS, "--save", saved)
        self.assertIn("true,{error,closed}", recorded["value"])
        session = self.converse(saved)
        self.assertEqual(session("show status")["value"], recorded["value"])
        send = next(event for event in session("show trace")["events"]
                    if "gen_tcp:send" in event["text"])
        typed = f"roll event {send['id']}\nedit {send['process']} Monitor none\ncontinue\n"
        done = cli("debug", saved, typed=typed)
        self.assertIn("was open on the real BEAM", done.stdout + done.stderr)


class Search(Case):
    def explain(self, function):
        saved = self.scratch / "found.unsend"
        self.assertEqual(ask("explore", *calling(function), "--save", saved)["verdict"], "crash")
        return cli("debug", saved, typed="why\n").stdout

    def test_a_send_may_be_split(self):
        self.assertEqual(ask("run", *calling("unframed"))["status"], "returned")
        self.assertRegex(self.explain("unframed"),
                         'read only <<"h[a-z]*">> of <<"hello">>, as TCP may split what was sent')

    def test_sends_may_be_joined(self):
        self.assertIn('read several sends as one, <<"onetwothree">>, as TCP may join them; '
                      'if it reads <<"one">>', self.explain("joined"))

    def test_only_a_search_of_all_splits_is_complete(self):
        self.assertEqual([(reply["verdict"], reply["complete"], reply.get("gaps", []))
                          for each in ("echo", "long")
                          for reply in [ask("explore", *calling(each))]],
                         [("ok", True, []), ("ok", False, ["stream"])])


if __name__ == "__main__":
    unittest.main()
