%% persistent_term, atomics and counters.
-module(shared_memory).

-include("probe.hrl").

main() ->
    apart([fun terms/0, fun signed/0, fun unsigned/0, fun counters/0]).

terms() ->
    ?SHOW(persistent_term:get(key)),
    ?SHOW(persistent_term:get(key, default)),
    ?SHOW({persistent_term:put(key, 1), persistent_term:put({key}, 2), persistent_term:put(key, 3)}),
    ?SHOW(elsewhere(fun() -> persistent_term:get(key) end)),
    ?SHOW(lists:keyfind({key}, 1, persistent_term:get())),
    ?SHOW({persistent_term:erase(key), persistent_term:erase(key), persistent_term:erase({key})}),
    ?SHOW(maps:keys(persistent_term:info())).

signed() ->
    A = atomics:new(2, []),
    ?SHOW({atomics:get(A, 1), atomics:put(A, 1, 5), atomics:add_get(A, 1, 2), atomics:sub_get(A, 2, 1)}),
    ?SHOW({atomics:exchange(A, 1, 9), atomics:compare_exchange(A, 1, 8, 0), atomics:compare_exchange(A, 1, 9, 0)}),
    ?SHOW({atomics:put(A, 1, (1 bsl 63) - 1), atomics:add(A, 1, 1), atomics:get(A, 1)}),
    ?SHOW(atomics:put(A, 1, 1 bsl 63)),
    ?SHOW(atomics:add(A, 1, 1 bsl 64)),
    ?SHOW(atomics:get(A, 0)),
    ?SHOW(atomics:get(A, 3)),
    ?SHOW(atomics:get(make_ref(), 1)),
    ?SHOW(atomics:put(A, 1, 1.0)),
    ?SHOW(maps:remove(memory, atomics:info(A))).

unsigned() ->
    A = atomics:new(1, [{signed, false}]),
    ?SHOW(atomics:sub_get(A, 1, 1)),
    ?SHOW(atomics:add_get(A, 1, (1 bsl 64) - 1)),
    ?SHOW(atomics:put(A, 1, -1)),
    ?SHOW(maps:remove(memory, atomics:info(A))),
    ?SHOW(atomics:new(0, [])),
    ?SHOW(atomics:new(1, [unknown])),
    ?SHOW(atomics:new(1 bsl 64, [])).

counters() ->
    lists:foreach(fun counters/1, [[], [atomics], [write_concurrency]]).

counters(Options) ->
    C = counters:new(2, Options),
    apart(lists:duplicate(3, fun() -> counters:add(C, 1, 2) end)),
    ?SHOW({counters:sub(C, 1, 1), counters:put(C, 2, -7), counters:get(C, 1), counters:get(C, 2)}),
    ?SHOW(maps:get(size, counters:info(C))),
    ?SHOW(counters:get(C, 3)).
