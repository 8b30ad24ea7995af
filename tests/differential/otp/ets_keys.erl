%% ETS: the operations on one key, in each type of table.
-module(ets_keys).

-include("probe.hrl").

main() ->
    apart([fun types/0, fun counters/0, fun key_position/0]).

types() ->
    lists:foreach(fun type/1, [set, ordered_set, bag, duplicate_bag]).

counters() ->
    T = ets:new(t, []),
    ets:insert(T, [{a, 1, 10}, {b, x}, {short}]),
    ?SHOW(ets:update_counter(T, a, 5)),
    ?SHOW(ets:update_counter(T, a, {3, -1})),
    ?SHOW(ets:update_counter(T, a, [{2, 1}, {3, 1}, {2, 1 bsl 70}])),
    ?SHOW(ets:update_counter(T, a, {3, 1, 10, 0})),
    ?SHOW(ets:update_counter(T, a, {3, -1, 0, 99})),
    ?SHOW(ets:update_counter(T, a, {3, 0, 5, 7})),
    ?SHOW(ets:update_counter(T, a, [])),
    ?SHOW(ets:update_counter(T, a, [{3, 1}, {4, 1}])),
    ?SHOW(ets:update_counter(T, a, {1, 1})),
    ?SHOW(ets:update_counter(T, a, 1.0)),
    ?SHOW(ets:update_counter(T, a, [1])),
    ?SHOW(ets:update_counter(T, b, 1)),
    ?SHOW(ets:update_counter(T, short, 1)),
    ?SHOW(ets:update_counter(T, new, 1)),
    ?SHOW(ets:update_counter(T, new, 1, {ignored, 41})),
    ?SHOW(ets:update_counter(T, other, 1, {ignored, x})),
    ?SHOW(ets:update_counter(T, other, 1, bad)),
    ?SHOW(ets:update_element(T, a, {2, two})),
    ?SHOW(ets:update_element(T, a, [{2, x}, {3, y}])),
    ?SHOW(ets:update_element(T, a, [{2, lost}, {4, y}])),
    ?SHOW(ets:update_element(T, a, {1, key})),
    ?SHOW(ets:update_element(T, a, [])),
    ?SHOW(ets:update_element(T, a, bad)),
    ?SHOW(ets:update_element(T, missing, {2, x})),
    ?SHOW(lists:sort(ets:tab2list(T))).

key_position() ->
    T = ets:new(t, [{keypos, 2}]),
    ?SHOW(ets:insert(T, {only})),
    ?SHOW(ets:insert(T, [{a, k, 1}, {only}])),
    ?SHOW(ets:insert(T, [{a, k, 1} | improper])),
    ?SHOW(ets:insert(T, [])),
    ?SHOW(ets:insert_new(T, [])),
    ?SHOW(ets:info(T, size)),
    ?SHOW(ets:insert(T, {a, k, 1})),
    ?SHOW(ets:update_counter(T, k, 1)),
    ?SHOW(ets:update_element(T, k, {1, b})),
    ?SHOW(ets:lookup(T, k)).

type(Type) ->
    T = ets:new(t, [Type]),
    ?SHOW(ets:insert(T, [{1, a}, {1, b}, {1, a}, {2, c}])),
    ?SHOW(ets:insert(T, {1.0, float})),
    ?SHOW({ets:lookup(T, 1), ets:lookup(T, 1.0), ets:lookup(T, 3)}),
    ?SHOW({ets:member(T, 2), ets:member(T, 2.0), ets:info(T, size)}),
    ?SHOW(ets:lookup_element(T, 1, 2)),
    ?SHOW(ets:lookup_element(T, 1, 3)),
    ?SHOW(ets:lookup_element(T, 1, 0)),
    ?SHOW(ets:lookup_element(T, 3, 1)),
    ?SHOW({ets:insert_new(T, [{3, d}, {2, e}]), ets:insert_new(T, [{4, f}, {6, g}])}),
    ?SHOW({ets:lookup(T, 3), ets:lookup(T, 4)}),
    ?SHOW(ets:update_counter(T, 5, 1, {5, 0})),
    ?SHOW(ets:update_element(T, 2, {2, z})),
    ?SHOW({ets:delete_object(T, {1, a}), ets:delete_object(T, {2, no}), ets:lookup(T, 1)}),
    ?SHOW(ets:delete_object(T, bad)),
    ?SHOW({ets:take(T, 4), ets:take(T, 4), ets:delete(T, 2), ets:delete(T, 2)}),
    ?SHOW(ets:foldl(fun(_, N) -> N + 1 end, 0, T)),
    ?SHOW({ets:delete_all_objects(T), ets:first(T), ets:delete(T)}),
    ?SHOW(ets:lookup(T, 1)).
