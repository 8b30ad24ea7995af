%% A test that takes too long, which on the real BEAM would take that long.
-module(slow_suite).

-include_lib("eunit/include/eunit.hrl").

patient_test_() -> {timeout, 3600, fun() -> timer:sleep(600000) end}.

stuck_test() -> receive never -> ok end.
