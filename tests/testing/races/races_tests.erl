-module(races_tests).
-include_lib("eunit/include/eunit.hrl").

hopeful_test() ->
    Table = ets:new(done, [public]),
    spawn(fun() -> ets:insert(Table, {work}) end),
    timer:sleep(10),
    ?assert(ets:member(Table, work)).

slow_server_test() ->
    Test = self(),
    spawn(fun() -> Test ! late end),
    First = receive late -> late after 500 -> none end,
    Test ! second,
    ?assertEqual({late, second}, {First, receive Next -> Next end}).

order_test() ->
    Order = race(),
    ?assertEqual([1, 2], Order).

pure_test() -> ?assertEqual(2, 1 + 1).

%% Only its set-up has a race, and it needs the test before it.
fixture_test_() ->
    {setup, local, fun() -> [1, 2] = race(), ets:new(steps, [public]) end,
     fun(Table) -> [?_test(ets:insert(Table, {first})), ?_assert(ets:member(Table, first))] end}.

race() ->
    Test = self(),
    [spawn(fun() -> Test ! N end) || N <- [1, 2]],
    [receive N -> N end || _ <- [1, 2]].
