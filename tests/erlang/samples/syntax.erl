%% Each construct once, in the syntax of OTP 25.
-module(syntax).
-feature(maybe_expr, enable).
-export([literals/0, operators/2, data/1, control/1]).
-import(lists, [map/2]).
-custom([a/1, {b, -2, +3.0}, #{k => <<"é"/utf8, 1:4, 2.0/float, <<3>>/bits>>}, fun m:f/1, "s" "t"]).
-on_load(literals/0).

-record(empty, {}).
-record(point, {x = 0 :: integer(), y :: undefined | -1..1 bsl 8, z = [], w}).

-type tree(T) :: leaf | {node, Left :: tree(T), [T, ...], [], [T]}.
-opaque bits() :: <<>> | <<_:8>> | <<_:_*4>> | <<_:3, _:_*2>> | $a.
-type calls() :: fun() | fun((...) -> ok) | fun((a, b) -> lists:t(1)) | map() | tuple() | {}.
-type fields() :: #{} | #{a := 1, b => (2)} | #point{} | #point{x :: 1}.
-type string(C) :: [C].
-callback go(A) -> A when A :: atom(), A :: term(); (1) -> 2.
-spec syntax:literals() -> list(term()).

literals() ->
    [1_000, 16#fF_fF, 36#zz, 2#1, 123456789012345678901234567890, 1.5, 1.0e-3, 2_0.0_1E+1_0,
     $a, $ , $\n, $\\, $\^A, $\x41, $\x{20AC}, $\101, $€, $\s, $",
     'quoted \'atom\'', été, node@host, 'end', '',
     "", "\b\d\e\f\n\r\s\t\v\0\18\z", "€ two
lines" "joined", after_them].

operators(A, Été) ->
    A = Été = A ! Été orelse A andalso not A,
    A + Été * 2 - 3 div 4 rem 5 band 6 bor 7 bxor 8 bsl 9 bsr -bnot +A,
    A ++ Été -- A == (A < Été) and A or Été xor A,
    {A =:= A, A =/= A, A /= A, A =< A, A >= A, A > A, A / A},
    _ = catch A + 1,
    (A + 1) * (Été) = A.

data(X) ->
    [[], [X | X], [X, (X), [X] | [X]], {}, {X, {X}}],
    <<>> = <<X, X:8, X/binary, -1:(X * 2)/little-signed-integer-unit:8, "s", (X + 1)/utf8>>,
    #{} = #{X => X}#{a := 1}#{b => 2},
    {#point.x, #point{x = 1, _ = 2}, X#point.x#point.y, (data(X))#point{y = 1}#point.y},
    [Y || Y <- X, <<Z>> <= X, Y > Z],
    << <<Y>> || Y <- X >>,
    {map(X, X), lists:X(), X:X(X), X(), (X())(X), fun() -> X end()}.

control(X) when X; X, X ->
    begin X, X end,
    if X, X; X -> X; true -> X, X end,
    case X of {a} when X -> 1; "a" ++ _ -> 2 end,
    receive X -> X end,
    receive after 0 -> X end,
    receive X -> X; _ -> X after X -> X, X end,
    try X after X end,
    try X of X -> X catch a -> 1; error:{b} = X -> 2; C:#{k := R}:S when R -> {C, S} after X end,
    maybe ok ?= X, X end,
    maybe {ok, _} ?= X else _ -> X end,
    {fun data/1, fun lists:map/2, fun X:X/X, fun(1) -> 1; (_) when X -> 2 end, fun F() -> F end};
control(_) -> ok.% a comment at once
