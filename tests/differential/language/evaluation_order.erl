%% The order in which the parts of an expression are evaluated.
-module(evaluation_order).
-export([main/0, id/1]).

-record(r, {a = at(default_a, 1), b, c = at(default_c, 1)}).

-define(ORDER(Expression), order(??Expression, fun() -> Expression end)).

main() ->
    ?ORDER({at(1, a), at(2, b), [at(3, c), at(4, d) | at(5, [])]}),
    ?ORDER(at(1, [a]) ++ at(2, [b]) ++ at(3, [c]) -- at(4, [])),
    ?ORDER([at(2, X) || X <- at(1, [a])] ++ at(3, [b])),
    ?ORDER([at(2, X) || X <- at(1, [a])] ++ [at(4, X) || X <- at(3, [b])] ++ [at(5, c)]),
    ?ORDER(at(1, [a]) ++ [at(3, X) || X <- at(2, [b])] ++ at(4, [])),
    ?ORDER(([at(1, X) || X <- [a]] ++ at(2, [])) ++ at(3, [])),
    ?ORDER([at(1, X) || X <- [a]] -- at(2, [])),
    ?ORDER([at(1, a) || at(0, true)] ++ at(2, [])),
    ?ORDER(begin [at(1, X) || X <- [a]] end ++ at(2, [])),
    ?ORDER(erlang:'++'([at(1, X) || X <- [a]], at(2, []))),
    ?ORDER([at(1, X) || X <- [a]] ++ at(2, improper)),
    ?ORDER([at(1, X) || X <- at(0, bad)] ++ at(2, [])),
    ?ORDER([[at(1, X) || X <- [a]] | at(2, [])]),
    ?ORDER(#{at(1, 8) => at(2, 1), at(3, 7) => at(4, 2)}),
    ?ORDER((at(1, #{7 => 1}))#{at(2, 8) => at(3, 1), at(4, 7) := at(5, 2)}),
    ?ORDER((at(1, no_map))#{at(2, b) => at(3, 1)}),
    ?ORDER((at(1, #{}))#{at(2, b) := at(3, 1), at(4, a) => at(5, 2)}),
    ?ORDER(#r{c = at(1, 1), b = at(2, 1)}),
    ?ORDER(#r{b = at(1, 1), _ = at(2, 1)}),
    ?ORDER((at(1, {r, 1, 2, 3}))#r{c = at(2, 1), a = at(3, 1)}),
    ?ORDER((at(1, no_record))#r{c = at(2, 1)}),
    ?ORDER(<<(at(1, 1)):(at(2, 8)), (at(3, 1)):(at(4, 8))>>),
    ?ORDER(<<(at(1, bad)):8, (at(2, 1)):8>>),
    ?ORDER((at(1, ?MODULE)):(at(2, id))(at(3, a))),
    ?ORDER((at(1, fun id/1))(at(2, a))),
    ?ORDER(apply(at(1, ?MODULE), at(2, id), [at(3, a)])),
    ?ORDER(at(1, self()) ! at(2, a)),
    ?ORDER(at(1, 1) + at(2, 1) * at(3, 1) < at(4, 1)),
    ?ORDER(at(1, bad) + at(2, 1) + at(3, 1)),
    ?ORDER({at(1, bad) + 1, at(2, 1)}),
    ?ORDER(at(1, false) and at(2, true) or at(3, true)),
    ?ORDER(receive a -> at(2, a) after at(1, 0) -> at(3, b) end),
    ?ORDER([at(4, {X, Y}) || X <- at(1, [a, b]), at(2, true), Y <- at(3, [c])]),
    ?ORDER(<< <<(at(3, X)):(at(4, 8))>> || X <- at(1, [1]), <<_>> <= at(2, <<1>>) >>),
    ?ORDER(<< <<(at(3, X))>> || X <- at(1, [1, 2]), _ <- at(2, [1]) >>),
    ?ORDER(setelement(at(1, 1), at(2, {a}), at(3, b))),
    ?ORDER({_, _} = {at(1, a), at(2, b)}),
    ?ORDER(is_record(at(1, a), at(2, r))),
    ok.

id(Value) -> Value.

at(Mark, Value) ->
    put(marks, [Mark | get(marks)]),
    ?MODULE:id(Value).

order(Text, Fun) ->
    put(marks, []),
    Result = try Fun() catch error:Reason -> {error, Reason} end,
    io:format("~s: ~w ~w~n", [Text, lists:reverse(get(marks)), Result]).
