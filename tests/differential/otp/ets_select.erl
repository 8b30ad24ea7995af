%% ETS: patterns and match specifications.
-module(ets_select).

-include_lib("stdlib/include/ms_transform.hrl").
-include("probe.hrl").

main() ->
    apart([fun patterns/0, fun specifications/0, fun in_pieces/0, fun without_table/0,
           fun key_prefixes/0]).

patterns() ->
    T = table(),
    ?SHOW(ets:match(T, {'$2', '$1', '_'})),
    ?SHOW(ets:match(T, {'$1', '$1', '_'})),
    ?SHOW(ets:match(T, {'_', '_', ['$1' | '_']})),
    ?SHOW(ets:match(T, {'_', '_', #{k => '$1'}})),
    ?SHOW(ets:match(T, {'_', '_', #{'$1' => 1}})),
    ?SHOW(ets:match(T, {'$01', '_', '_'})),
    ?SHOW(ets:match(T, '$0')),
    ?SHOW({ets:match_object(T, {2, '_', '_'}), ets:match_object(T, {2.0, '_', '_'})}),
    ?SHOW(ets:match_object(T, not_a_tuple)),
    ?SHOW({ets:match_delete(T, {'_', b, '_'}), ets:tab2list(T)}).

specifications() ->
    T = table(),
    ?SHOW(ets:select(T, [{{'$1', '_', '_'}, [{'>', '$1', 1}, {'<', '$1', 4}], [{{'$1', {'*', '$1', 2}}}]}])),
    ?SHOW(ets:select(T, [{{3, '_', '_'}, [], [three]}, {{1, '_', '_'}, [], [one]}, {{3, 3, '_'}, [], [no]}])),
    ?SHOW(ets:select(T, [{{'$1', '$2', '_'}, [], [{{'$$', {'+', '$1', '$2'}}}]}])),
    ?SHOW(ets:select(T, [{{'$1', '$2', '_'}, [{'>', {'+', '$2', 1}, 0}], ['$1']}])),
    ?SHOW(ets:select(T, [{{'$1', '_', '$2'}, [{'andalso', {is_list, '$2'}, {hd, '$2'}}], ['$1']}])),
    ?SHOW(ets:select(T, [{{'$1', '_', '_'}, [{'orelse', {'==', '$1', 1}, {'==', '$1', 4}, false}], ['$1']}])),
    ?SHOW(ets:select(T, [{{'$1', '_', '_'}, [{'xor', true, {'>', '$1', 2}}], [ignored, ['$1' | '$1']]}])),
    ?SHOW(ets:select(T, [{{1, '$1', '_'}, [], [#{'$1' => {const, {'$1'}}, pid => {self}, empty => {{}}}]}])),
    ?SHOW(ets:select(T, [{'$1', [{'=:=', {map_get, k, {element, 3, '$1'}}, v}], [{size, '$_'}]}])),
    ?SHOW(ets:select(T, ets:fun2ms(fun({N, Name, _}) when N rem 2 =:= 0, is_atom(Name) -> {Name, N} end))),
    ?SHOW(ets:select_reverse(T, [{{'$1', '_', '_'}, [], ['$1']}])),
    ?SHOW(ets:select_count(T, [{{'$1', '_', '_'}, [], [{'>', '$1', 1}]}])),
    ?SHOW(ets:select(T, [])),
    ?SHOW(ets:select(T, [{'_', [], ['$1']}])),
    ?SHOW(ets:select(T, [{'_', [], []}])),
    ?SHOW(ets:select(T, [{'_', [], [{a, b}]}])),
    ?SHOW(ets:select(T, [{'_', [{list_to_atom, "a"}], [a]}])),
    ?SHOW(ets:select(T, [{'_', true, [a]}])),
    ?SHOW(ets:select(T, bad)),
    ?SHOW(ets:select_replace(T, [{{'$1', b, '$2'}, [], [{{'$1', changed, '$2'}}]}])),
    ?SHOW(ets:select_replace(T, [{{1, '_', '_'}, [], [{const, {1, constant}}]}])),
    ?SHOW(ets:select_replace(T, [{{'_', 3, '_'}, [], [{{{element, 1, '$_'}, element}}]}])),
    ?SHOW(ets:select_replace(T, [{{'$1', '$2', '_'}, [], [{{'$2', '$1'}}]}])),
    ?SHOW(ets:select_replace(ets:new(t, [bag]), [{'_', [], ['$_']}])),
    ?SHOW(ets:select_delete(T, [{{'$1', '_'}, [], [{'==', '$1', 1}]}])),
    ?SHOW(ets:tab2list(T)).

in_pieces() ->
    T = table(),
    ?SHOW(pieces(ets:match(T, {'$1', '_', '_'}, 3), fun ets:match/1)),
    ?SHOW(pieces(ets:match_object(T, {'_', b, '_'}, 1), fun ets:match_object/1)),
    ?SHOW(pieces(ets:select_reverse(T, [{{'$1', '_', '_'}, [], ['$1']}], 2), fun ets:select_reverse/1)),
    ?SHOW(ets:select(T, [{nothing, [], [a]}], 1)),
    ?SHOW(ets:match(T, '_', 0)),
    ?SHOW(ets:select(bad)),
    Bag = ets:new(t, [duplicate_bag]),
    ets:insert(Bag, [{N rem 2, N} || N <- lists:seq(1, 7)]),
    ?SHOW(lists:sort(lists:append(pieces(ets:match(Bag, {'_', '$1'}, 2), fun ets:match/1)))),
    ?SHOW({ets:select_delete(Bag, [{{1, '$1'}, [{'>', '$1', 3}], [true]}]), ets:lookup(Bag, 1)}).

key_prefixes() ->
    T = ets:new(t, [ordered_set]),
    Keys = [{A, B} || A <- [1, 2, 3], B <- [-1, '_', z, "s"]] ++ [{2.0, 0}, {2}, {2, 0, 0}, 2],
    ets:insert(T, [{Key} || Key <- Keys]),
    ?SHOW([ets:match(T, {{A, '$1'}}) || A <- [0, 1, 2, 2.0, 3, 4]]),
    ?SHOW([ets:select_reverse(T, [{{{A, '_'}}, [], ['$_']}]) || A <- [1, 2, 3]]),
    ?SHOW(pieces(ets:match(T, {{2, '$1'}}, 3), fun ets:match/1)),
    ?SHOW({ets:match_delete(T, {{2, '_'}}), ets:info(T, size)}).

without_table() ->
    Spec = [{{'$1', '$2'}, [{'<', '$1', '$2'}], ['$2']}],
    ?SHOW(ets:match_spec_run([{1, 2}, {2, 1}, other, {3, 4}], ets:match_spec_compile(Spec))),
    ?SHOW({ets:is_compiled_ms(ets:match_spec_compile(Spec)), ets:is_compiled_ms(Spec)}),
    ?SHOW(ets:match_spec_compile([bad])),
    ?SHOW(ets:match_spec_run([], Spec)),
    ?SHOW({ets:test_ms({1, 2}, Spec), ets:test_ms({2, 1}, Spec), element(1, ets:test_ms({}, [bad]))}).

table() ->
    T = ets:new(t, [ordered_set]),
    ets:insert(T, [{1, a, [true]}, {2, b, #{k => v, l => w}}, {3, 3, []}, {4, b, "text"}]),
    T.

pieces('$end_of_table', _More) -> [];
pieces({Results, Rest}, More) -> [Results | pieces(More(Rest), More)].
