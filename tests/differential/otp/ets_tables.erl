%% ETS: names, rights, owners and heirs.
-module(ets_tables).

-include("probe.hrl").

main() ->
    apart([fun making/0, fun rights/0, fun owners/0, fun walking/0]).

making() ->
    ?SHOW(ets:new("t", [])),
    ?SHOW(ets:new(t, [unknown])),
    ?SHOW(ets:new(t, [{keypos, 0}])),
    ?SHOW(ets:new(t, set)),
    ?SHOW(ets:new(t, [{heir, nobody, data}])),
    ?SHOW(ets:new(named, [named_table, bag, public, {keypos, 2}, {read_concurrency, true}])),
    ?SHOW(ets:new(named, [named_table])),
    ?SHOW(ets:new(named, [])),
    ?SHOW(lists:keydelete(memory, 1, ets:info(named))),
    ?SHOW({ets:info(named, heir), ets:info(named, fixed), ets:info(named, id) =:= ets:whereis(named)}),
    ?SHOW(ets:info(named, unknown)),
    ?SHOW({ets:info(missing), ets:info(missing, size), ets:whereis(missing)}),
    ?SHOW(ets:info("named")),
    ?SHOW(lists:member(named, ets:all())),
    ?SHOW({ets:rename(named, renamed), ets:info(named), ets:info(renamed, name)}),
    ?SHOW(ets:rename(ets:new(other, [named_table]), renamed)),
    ?SHOW(ets:rename(ets:new(unnamed, []), renamed)),
    ?SHOW({ets:delete(renamed), ets:whereis(renamed)}),
    ?SHOW(ets:delete(renamed)).

rights() ->
    lists:foreach(fun rights/1, [public, protected, private]).

owners() ->
    Self = self(),
    Gone = elsewhere(fun() -> ets:new(gone, [named_table]) end),
    ?SHOW(ets:info(Gone)),
    Left = elsewhere(fun() -> ets:new(left, [{heir, Self, will}]) end),
    ?SHOW({next(), ets:info(Left, owner) =:= Self, ets:info(Left, heir) =:= Self}),
    ?SHOW(ets:info(elsewhere(fun() -> ets:new(t, [{heir, dead(), will}]) end))),
    ?SHOW(ets:info(ets:new(t, [{heir, dead(), will}]), heir)),
    T = ets:new(gift, [named_table, private]),
    ?SHOW(ets:give_away(T, Self, data)),
    ?SHOW(ets:give_away(T, dead(), data)),
    ?SHOW(ets:setopts(T, [{heir, Self, back}])),
    ?SHOW(ets:setopts(T, {keypos, 2})),
    Taker = spawn(fun() -> Self ! {got, next()}, idle() end),
    ?SHOW({ets:give_away(T, Taker, data), next()}),
    ?SHOW(ets:lookup(T, key)),
    ?SHOW(ets:setopts(T, {heir, none})),
    Taker ! stop,
    ?SHOW({next(), ets:lookup(T, key)}).

walking() ->
    T = ets:new(t, [ordered_set]),
    ets:insert(T, [{3}, {1}, {a}, {2.5}]),
    ?SHOW({ets:first(T), ets:last(T), ets:next(T, 1), ets:next(T, 2), ets:next(T, a)}),
    ?SHOW({ets:prev(T, 3.0), ets:prev(T, 1), ets:slot(T, 1), ets:slot(T, 4)}),
    ?SHOW(ets:slot(T, 5)),
    ?SHOW(ets:foldr(fun({Key}, Keys) -> [Key | Keys] end, [], T)),
    Set = ets:new(t, []),
    ets:insert(Set, {1}),
    ?SHOW(ets:next(Set, 2)),
    ?SHOW({ets:safe_fixtable(Set, true), ets:delete(Set, 1), ets:next(Set, 1)}),
    ?SHOW(element(2, ets:info(Set, safe_fixed))),
    ?SHOW({ets:safe_fixtable(Set, false), ets:info(Set, safe_fixed)}),
    ?SHOW(ets:safe_fixtable(Set, perhaps)).

rights(Protection) ->
    T = ets:new(t, [Protection]),
    ?SHOW(elsewhere(fun() -> {ets:info(T, protection), ets:info(T, size)} end)),
    ?SHOW(elsewhere(fun() -> ets:lookup(T, key) end)),
    ?SHOW(elsewhere(fun() -> ets:match(T, '_') end)),
    ?SHOW(elsewhere(fun() -> ets:insert(T, {key}) end)),
    ?SHOW(elsewhere(fun() -> ets:match_delete(T, '_') end)),
    ?SHOW(elsewhere(fun() -> ets:setopts(T, {heir, none}) end)),
    ?SHOW(elsewhere(fun() -> ets:delete(T) end)).
