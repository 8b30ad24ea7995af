%% otp: 28
%% maybe, comprehensions over maps, and strict and zip generators.
-module(recent_syntax).
-include("attempt.hrl").

main() ->
    [[[chain(X), ?TRY(recover(X)), {inside(X)}] || X <- [{ok, [1]}, {ok, 2}, {error, [why]}, other]],
     maps(), strict(), zipped(), numbered(?ID([{1}]), <<1>>, #{a => 1})].

chain(Term) ->
    maybe
        {ok, List} ?= ?ID(Term),
        Wrapped = {List},
        [_] ?= List,
        ?ID(Wrapped)
    end.

recover(Term) ->
    maybe
        {ok, Value} ?= Term,
        <<_>> ?= ?ID(<<1>>),
        [First] ?= ?ID(Value)
    else
        {error, Why} -> {recovered, Why};
        N when is_integer(N) -> N + 1
    end.

inside(Term) ->
    [?ID([before]), maybe {ok, V} ?= ?ID(Term), maybe [W] ?= V, {W} end else Other -> [Other] end].

maps() ->
    Map = ?ID(#{1 => [a], 2 => b, 3 => [c]}),
    [[{K, V} || K := [V] <- Map], #{V => K || K := V <- Map, K > 1},
     #{X rem 2 => X || X <- [1, 2, 3]}, << <<K>> || K := _ <- Map >>,
     ?TRY([K || K := _ <- maps:iterator(Map, reversed)]),
     [K || K := _ <- maps:from_keys(lists:seq(1, 40), [])],
     ?TRY([K || K := _ <- ?ID([1])]), ?TRY([K || K := _ <- ?ID(a)])].

strict() ->
    [[X || {X} <:- ?ID([{1}, {2}])], ?TRY([X || {X} <:- ?ID([{1}, [2]])]), ?TRY([X || X <:- ?ID(a)]),
     [X || <<X:4>> <:= ?ID(<<1>>)], ?TRY([X || <<1, X>> <:= ?ID(<<1, 2, 3, 4, 5>>)]),
     ?TRY([X || <<X:16>> <:= ?ID(<<1, 2, 3>>)]), ?TRY([X || <<X>> <:= ?ID(a)]),
     ?TRY([X || a := X <:- ?ID(#{b => 1})])].

%% A generator takes a number from those of the function's funs.
numbered(List, Bits, Map) ->
    Before = fun() -> List end,
    Found = [[X || {X} <:- List], [X || <<X>> <:= Bits], [X || _ := X <:- Map]],
    After = fun() -> Found end,
    [erlang:fun_info(?ID(Fun), name) || Fun <- [Before, After]].

zipped() ->
    [[{X, Y, Z} || X <- [a, b] && <<Y>> <= <<1, 2>> && _ := Z <- #{1 => c, 2 => d}],
     [{X, Y, Z} || {X} <- [{1}, skip, {3}] && Y <- [a, b, c], Z <- [X, Y]],
     [X || X <- ?ID([1, 2]) && X <- [1, 3]],
     ?TRY([X || X <- ?ID([1, 2]) && _ <- [1]]), ?TRY([X || X <- [1, 2] && _ <- ?ID(a)]),
     ?TRY([X || {X} <:- ?ID([{1}, 2, 3]) && _ <- [1, 2, 3]]),
     ?TRY([X || X <:- ?ID([1, 2]) && X <- [1, 3]]),
     ?TRY([X || X <- ?ID([1, 2]) && <<_:16>> <= <<1, 2, 3>>]),
     ?TRY([X || X <- ?ID([1]) && <<_:16>> <= <<1, 2, 3>>]),
     ?TRY([X || X <- ?ID([1]) && <<_>> <= <<1, 2>>]),
     ?TRY([X || X <- ?ID([1]) && <<_:16>> <:= <<1, 2, 3>>])].
