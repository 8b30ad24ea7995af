%% Choosing a clause: guards, and runs of clauses that differ in a constant.
-module(clauses).
-import(lists, [reverse/1]).
-compile({no_auto_import, [size/1]}).

-record(pair, {left, right}).

-include("attempt.hrl").

main() ->
    Terms = [a, b, c, e, 1, 2, 1.0, 97, [], "a", "b", "bc", [a], {}, {a}, {a, 1}, {a, 2}, {b, [x]}, {[]},
             {pair, 1, 2}, {pair, 2}, <<1>>, <<1:1>>, #{}, #{k => true}, true, false, 1 bsl 64],
    [[[attempt(fun() -> F(T) end) || T <- Terms]
      || F <- [fun keyed/1, fun(T) -> second(T, T) end, fun guarded/1, fun logical/1, fun typed/1]],
     [[compare(A, B) || B <- [1, 1.0, a, [1]]] || A <- [1, 2.5, 1 bsl 64, [1.0]]],
     reverse([size(own), erlang:size({})]),
     [{named(T), scanned(T)} || T <- binaries() ++ [{B, 1} || B <- binaries()] ++ Terms],
     arithmetic()].

size(Term) -> {size, Term}.

binaries() ->
    <<_:3, Unaligned/binary>> = <<0:3, "get">>,
    [<<>>, <<"g">>, <<"get">>, <<"gets">>, <<"get", 1:1>>, <<"put">>, <<"post">>, <<"é">>, <<1, 2>>,
     <<"é"/utf8>>, <<0>>, <<$p:7>>, Unaligned, binary:copy(<<"0123456789">>, 7)].

named(<<"get">>) -> get;
named(<<$p, "ut">>) -> put;
named({<<"post">>, N}) -> {post, N};
named(<<>>) -> empty;
named(<<"é">>) -> latin1;
named(<<256>>) -> never;
named(1) -> one;
named(<<"0123456789012345678901234567890123456789012345678901234567890123456780">>) -> other_end;
named(<<"0123456789012345678901234567890123456789012345678901234567890123456789">>) -> long;
named(<<"é"/utf8>>) -> utf8;
named(_) -> other.

scanned(<<"get", Rest/bits>>) -> {get, Rest};
scanned(<<$p, Next, _/binary>>) -> {p, Next};
scanned(<<1, _/binary>>) -> one;
scanned(<<>>) -> empty;
scanned(<<"g", _/binary>>) -> g;
scanned({<<"0", _/binary>>, _}) -> digit;
scanned(<<_:7>>) -> short;
scanned(_) -> other.

keyed(a) -> atom_a;
keyed({a, 1}) -> a_one;
keyed(b) -> atom_b;
keyed({a, N}) when N > 5 -> a_large;
keyed([a]) -> list_a;
keyed(1) -> one;
keyed("b") -> string_b;
keyed([$b | _]) -> starts_b;
keyed(#pair{left = L} = P) -> {L, P};
keyed([]) -> nil;
keyed(Whole = {b, [_]}) -> Whole;
keyed(T) when is_tuple(T) -> tuple;
keyed(c) -> atom_c;
keyed(2) -> two;
keyed($a) -> letter;
keyed(true) -> yes;
keyed(a) -> unreachable.

second(_, a) -> 1;
second([], b) -> 2;
second(b, b) -> 3;
second(X, c) when X > 1 -> 4;
second(_, 1) -> 5;
second(X, X) -> X.

guarded(T) when length(T) > 1; element(2, T) =:= 1 -> long_or_one;
guarded(T) when {T, [T]} =:= {b, [b]}, T#pair.left > 0 -> never;
guarded(T) when T#pair.left < T#pair.right -> rising;
guarded(T) when map_get(k, T) -> flagged;
guarded(T) when T#{k => 1} =:= #{k => 1} -> empty_map;
guarded(T) when <<T/binary, 2>> =:= <<1, 2>> -> binary;
guarded(T) when hd(T) =:= $a; T + 1 > 50 -> a_or_large;
guarded(T) when T -> true;
guarded(T) when is_record(T, pair, 2) -> short_pair;
guarded(_) -> other.

logical(T) when length(T) > 1 orelse T =:= a -> first;
logical(T) when (T andalso 5) orelse T =:= true -> never;
logical(T) when (is_tuple(T) andalso tuple_size(T) > 1) orelse (is_atom(T) andalso T > b) -> second;
logical(T) when not (is_number(T) orelse is_list(T)), (T =:= a) xor (T < c) -> third;
logical(T) when (is_list(T) andalso T) =:= "a" -> fourth;
logical(T) when is_integer(T) and (T rem 2 =:= 0) -> even.

typed(T) ->
    [if is_atom(T) -> 1; is_float(T) -> 2; is_number(T) -> 3; is_list(T) -> 4; is_map(T) -> 5;
        is_binary(T) -> 6; is_bitstring(T) -> 7; is_record(T, pair) -> 8; is_tuple(T) -> 9 end,
     is_record(T, pair), is_record(T, ?ID(pair))].

compare(A, B) ->
    [if A == B -> $y; true -> $n end, if A /= B -> $y; true -> $n end,
     if A =:= B -> $y; true -> $n end, if A =/= B -> $y; true -> $n end,
     if A < B -> $y; true -> $n end, if A =< B -> $y; true -> $n end,
     if A > B -> $y; true -> $n end, if A >= B -> $y; true -> $n end,
     A == B, A /= B, A =:= B, A =/= B, A < B, A =< B, A > B, A >= B].

%% Around the largest integers that fit a word.
arithmetic() ->
    Edges = ?ID([0, -1, 7, -7, (1 bsl 61) - 1, -(1 bsl 61), 1 bsl 31, 2.5]),
    [[?TRY(A + B), ?TRY(A - B), ?TRY(A * B), ?TRY(A div B), ?TRY(A rem B), ?TRY(A band B),
      ?TRY(A bor B), ?TRY(A bxor B), ?TRY(A bsr (B rem 70)), ?TRY(A bsl (B rem 70)), ?TRY(A / B)]
     || A <- Edges, B <- Edges].
