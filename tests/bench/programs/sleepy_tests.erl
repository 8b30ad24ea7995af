%% A suite that mostly waits, as those of caches and pools do: each test lets an entry expire.
-module(sleepy_tests).
-include_lib("eunit/include/eunit.hrl").

expiry_test_() ->
    [?_test(expires(Ms)) || Ms <- lists:seq(100, 1000, 100)].

expires(Ms) ->
    {Entry, Monitor} = spawn_monitor(fun() -> timer:sleep(Ms) end),
    ?assert(is_process_alive(Entry)),
    timer:sleep(Ms + 50),
    receive {'DOWN', Monitor, process, Entry, normal} -> ok end.
