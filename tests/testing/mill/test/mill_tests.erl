-module(mill_tests).
-include_lib("eunit/include/eunit.hrl").

build_test() -> ?assertEqual(eunit, mill:built_for()).

%% crypto runs already under rebar3.
start_test() -> ?assertEqual(ok, application:start(mill)).

folder_test() -> ?assert(filelib:is_regular("rebar.config")).

wrong_test() ->
    Sacks = lists:seq(1, 3),
    io:format("counting~n"),
    ?assertEqual(4, length(Sacks)).

shared_test_() ->
    {setup, fun() -> ets:new(sacks, [public]) end, fun ets:delete/1,
     fun(Sacks) ->
             [{"fills", ?_assert(ets:insert(Sacks, {flour}))},
              {"is full", ?_assertEqual([{flour}], ets:tab2list(Sacks))}]
     end}.

each_test_() ->
    {foreach, local, fun() -> put(grain, 1) end, fun(_) -> erase(grain) end,
     [?_assertEqual(1, put(grain, 2)), ?_assertEqual(1, get(grain))]}.

parallel_test_() ->
    {inparallel, [?_test(begin register(first, self()), receive go -> ok end end),
                  ?_test(begin timer:sleep(100), first ! go end)]}.

patient_test_() -> {timeout, 10, ?_test(timer:sleep(5500))}.

slow_test_() -> {spawn, {timeout, 1, ?_test(timer:sleep(2000))}}.

linked_test_() ->
    {spawn, ?_test(begin spawn_link(fun() -> error(snapped) end), timer:sleep(100) end)}.

unprepared_test_() -> {setup, fun() -> error(no_water) end, [?_test(ok)]}.

careless_test() -> spawn(fun() -> error(on_purpose) end), timer:sleep(10).
