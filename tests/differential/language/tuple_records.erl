%% Records, maps, the process dictionary and what a module says of itself.
-module(tuple_records).
-colour(red).
-sizes([1, 2]).

-callback start(term()) -> ok.
-callback stop() -> ok.
-optional_callbacks([stop/0]).

-record(empty, {}).
-record(point, {x = 0 :: integer(), y = note(default), z}).
-record(shape, {at = #point{}, squares = [X * X || X <- [1, 2]], scale = fun(X) -> 2 * X end}).

-include("attempt.hrl").

main() ->
    [records(), order(), maps(), dictionary(),
     lists:sort(module_info(exports)), lists:keydelete(vsn, 1, ?MODULE:module_info(attributes)),
     module_info(module), [Key || {Key, _} <- module_info()], ?TRY(module_info(?ID(wrong))),
     lists:sort(?MODULE:behaviour_info(callbacks)), ?MODULE:behaviour_info(optional_callbacks)].

records() ->
    X = ?ID([7]),
    Shape = #shape{},
    Point = #point{z = X, _ = {X}},
    [#empty{}, Point, Point#point{}, Shape#shape.squares, (Shape#shape.scale)(4),
     Shape#shape.at#point.x, (Shape#shape{at = Point#point{x = X}})#shape.at,
     #point.z, record_info(fields, point), record_info(size, empty),
     [Z || #point{z = Z, _ = {_}} <- [Point, #point{}, other]],
     [[?TRY(Bad#point.x), ?TRY(Bad#point{x = 1})] || Bad <- ?ID([a, {point, 1}, {other, 1, 2, 3}])]].

order() ->
    _ = notes(),
    [{attempt(Fun), notes()}
     || Fun <- [fun() -> #point{z = note(z), x = note(x)} end,
                fun() -> (note({point, 1, 2, 3}))#point{z = note(z), x = note(x)} end,
                fun() -> (note(#{}))#{note(2) => note(v), note(1) => note(w)} end,
                fun() -> [note(1), {note(2), note(3)} | note(4)] end,
                fun() -> (note(lists)):(note(seq))(note(1), note(2)) end,
                fun() -> <<(note(1)):(note(8)), (note(2))>> end]].

maps() ->
    Map = ?ID(#{a => [1], 1 => int, 1.0 => float}),
    [Map#{a := 2, 2 => 3, 2 := 4}, #{?ID(k) => 1, k => 2}, ?TRY(Map#{new => 1, 2.0 := 2}),
     [V || #{1 := V} <- [Map, #{1.0 => no}, none]]].

dictionary() ->
    [put({k}, [1]), put({k}, [2]), put(1, [2]), put(1.0, x), get({k}), get(none),
     lists:sort(get_keys([2])), length(get_keys()), erase(1), erase(1), lists:sort(get()),
     lists:sort(erase()), get(), make_ref() =:= make_ref(), node(make_ref()), node(self())].
