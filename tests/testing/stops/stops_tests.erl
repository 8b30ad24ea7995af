-module(stops_tests).
-include_lib("eunit/include/eunit.hrl").

before_test() -> ok.
native_test() -> erlang:load_nif("absent", 0).
halts_test() -> halt(0).
command_test() -> "x\n" = os:cmd("git describe").
stuck_test_() -> {setup, fun() -> receive never -> ok end end, [?_test(ok)]}.
markup_test() -> error('<&\e>').
after_test() -> io:format("~b", [1]), ?assertEqual("1", ?capturedOutput).
