%% Which variables are bound where, and what closures capture.
-module(scopes).
-include("attempt.hrl").

main() ->
    [[exported(X) || X <- [{a, [1]}, {b, "two", {3}}, [1.5]]],
     [nested(X, Y) || X <- [1, 2], Y <- [[a], {b}]],
     operands(), shadowing(), closures(), matches()].

exported(Term) ->
    Tag = case ?ID(Term) of
              {a, List} -> Size = length(List), Copy = List ++ [x], first;
              {b, List, {Size}} -> Only = {List}, Copy = [Only], {second, Copy};
              [Size] = List -> Copy = Size * 2
          end,
    if Size > 2 -> Big = {yes, Copy}; true -> Big = no end,
    {Tag, List, Size, Copy, Big}.

nested(X, Y) ->
    {case X of
         1 -> case Y of [Z] -> W = {Z}; {Z} -> W = [Z] end;
         2 -> Z = {X, Y}, W = Z, ok
     end, [X | Y]},
    {Z, W}.

operands() ->
    [?TRY({X = ?ID(1), X = ?ID(1)}),
     ?TRY({X = ?ID(1), X = ?ID(2)}),
     ?TRY({X = ?ID(1), case ?ID(2) of X -> same; _ -> other end}),
     ?TRY({X = ?ID([1]), (fun() -> X = ?ID(2) end)()}),
     ?TRY({X = ?ID([1]), [X = ?ID(2) || _ <- [1]]}),
     ?TRY(begin [?ID({a}), {B, _} = ?ID({[b], c}), ?ID({d}), E = ?ID([e])], {B, E} end),
     ?TRY(begin (A = ?ID(true)) andalso (B = ?ID([A])) =/= [], A end),
     ?TRY(begin case {V} = ?ID({[v]}) of {_} -> ok end, V end)].

shadowing() ->
    X = ?ID(8),
    K = ?ID(key),
    [(fun(X) -> X end)(inner),
     begin F = fun Self(Self) -> itself; Self(_) -> other end, {F(?ID(F)), F(?ID(1))} end,
     (fun(X, X) -> same; (_, _) -> X end)(1, 2),
     (fun(<<X:X, Y:X>>) -> {X, Y} end)(<<4, 5:4>>),
     (fun(K, #{K := V}) -> {K, V} end)(other, #{key => 1, other => 2}),
     (fun X(0) -> done; X(N) -> X(N - 1) end)(3),
     [X || X <- [X, X + 1]],
     [{X, Y} || Y <- [X], X <- [Y + 1], X <- [X + 1]],
     X].

closures() ->
    [A, B] = ?ID([{a}, [b]]),
    Outer = fun(C) -> fun(D) -> fun() -> {A, B, C, D} end end end,
    Even = fun Even(0) -> A; Even(N) -> (fun() -> Even(N - 2) end)() end,
    Make = fun(N) -> fun(M) -> N + M end end,
    [((Outer("c"))("d"))(), Even(6), Make(1) =:= Make(1), Make(1) =:= Make(2),
     fun id/1 =:= fun id/1, (fun length/1)([1]), (fun ?MODULE:id/1)(x),
     [erlang:fun_info(F, Item) || F <- [fun id/1, fun lists:map/2], Item <- [name, arity, type, env]],
     node(?ID(list_to_port("#Port<0.3>"))),
     (binary_to_term(term_to_binary(Make(40))))(2)].

matches() ->
    [?TRY({A, B} = {B, A} = ?ID({[1], [1]})),
     ?TRY({A, B} = {B, A} = ?ID({[1], [2]})),
     ?TRY(begin X = Y = ?ID({z}), Z = X, {X, Y, Z} end),
     ?TRY(begin "ab" ++ Rest = ?ID("abcd"), [$c] ++ More = Rest, More end),
     ?TRY("ab" ++ _ = ?ID("a")),
     ?TRY({-1, 2 * 3, 1 bsl 70, -0.5, $a + 1} = ?ID({-1, 6, 1 bsl 70, -0.5, 98})),
     ?TRY(1 = ?ID(1.0)),
     ?TRY(#{{k, 1} := [V], "s" := V} = ?ID(#{{k, 1} => [2], "s" => 2})),
     ?TRY(begin N = ?ID(1), #{{k, N + 1} := V} = ?ID(#{{k, 2} => [v]}), V end),
     ?TRY(begin N = ?ID(a), #{N + 1 := _} = ?ID(#{}) end)].
