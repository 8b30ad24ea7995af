-module(untidy_tests).
-include_lib("eunit/include/eunit.hrl").

untidy_test_() ->
    {setup, fun() -> ok end, fun(_) -> erlang:load_nif("absent", 0) end, [?_test(ok)]}.

absent_test() -> absent:call(1).

side_by_side_test_() ->
    {inparallel, [?_test(begin timer:sleep(100), erlang:load_nif("absent", 0) end),
                  ?_test(timer:sleep(200))]}.
