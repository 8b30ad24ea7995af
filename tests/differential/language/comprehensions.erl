%% Comprehensions and the bit syntax.
-module(comprehensions).
-include("attempt.hrl").

main() -> [lists(), filters(), generators(), building(), [parse(B) || B <- packets()]].

lists() ->
    [[{X, Y} || X <- [1, 2, 3], X =/= 2, Y <- lists:seq(1, X)],
     [[Y || Y <- Row, Y > 1] || {row, Row} <- [{row, [1, 2]}, skip, {row, []}]],
     [yes || ?ID(true)], [no || ?ID(false)],
     [F() || F <- [fun() -> X end || X <- ["a", "b"]]],
     [Y || X <- [1, 2], begin Y = [X], true end],
     [case X of {Y} -> Y; Y -> [Y] end || X <- [{[1]}, 2]],
     [catch throw([X]) || X <- [1, 2]],
     ?TRY([note(X) || X <- ?ID([1, 2 | tail])]), notes(),
     ?TRY([X || X <- ?ID(#{})])].

filters() ->
    Items = ?ID([[1], a, true, 2]),
    [[X || X <- Items, X], [X || X <- Items, hd(X) =:= 1], [X || X <- Items, X + 1 > 0],
     [X || X <- Items, is_atom(X) orelse X > 1], [X || X <- Items, {X}],
     ?TRY([X || X <- Items, ?ID(X)]), ?TRY([X || X <- Items, X ++ [] =:= [1]])].

generators() ->
    [[X || <<1, X>> <= ?ID(<<1, 2, 3, 4, 1, 5, 6>>)],
     [X || <<"ab", X:4>> <= ?ID(<<"ab", 1:4, "cd", 2:4, "ab", 3:4>>)],
     [X || <<X, X>> <= ?ID(<<1, 1, 1, 2, 3, 3>>)],
     [B || <<N, B:N/binary>> <= ?ID(<<1, "a", 2, "bc", 3, "d">>)],
     [C || <<C/utf8>> <= ?ID(<<"é€"/utf8, 255, "a">>)],
     << <<X:4>> || X <- [1, 2, 3] >>, << <<X, Y>> || <<X>> <= <<1, 2>>, Y <- [3, 4] >>,
     << (?ID(B)) || B <- [<<1:3>>, <<"a">>] >>,
     ?TRY(<< X || X <- ?ID([a]) >>), ?TRY([X || <<X>> <= ?ID([1])])].

building() ->
    [N, F, B] = ?ID([-2, 1.5, <<1, 2, 3>>]),
    Base = <<B/binary, 4>>,
    [<<N:12/little, N:4, N:3/unit:8, F/float, F:32/float-little, N:16/float, B:2/binary, B:3/bits>>,
     <<"ab":16, "€"/utf16-little, 16#1F600/utf32, "", 300, -1:70, "é">>,
     <<Base/binary, 5>>, <<Base/binary, 6>>, Base,
     ?TRY(<<F:8>>), ?TRY(<<1:N>>), ?TRY(<<B:4/binary>>), ?TRY(<<(?ID(<<1:1>>))/binary>>),
     ?TRY(<<B/binary-unit:16>>), ?TRY(<<N/utf8>>), ?TRY(<<F:(?ID(8))/float>>), ?TRY(<<1:F>>)].

packets() ->
    [<<"GET /x">>, <<2, "abcd">>, <<255, 254>>, <<1.0/float>>, <<0:3>>, <<"é"/utf8, 0, 0>>,
     <<7, 7, 7>>, <<>>, <<200, 1:1>>, <<0, 1, 0, 2, 0>>, none].

parse(<<"GET ", Path/binary>>) -> {get, Path};
parse(<<Size, Body:(Size * 2)/binary>>) -> {sized, Body};
parse(<<-1/signed, Rest/signed>>) -> {negative, Rest};
parse(<<1/float>>) -> one;
parse(<<Same, Same, Same>>) -> {same, Same};
parse(<<C/utf8, _:2/unit:8>>) when C > 127 -> {letter, C};
parse(<<_, Pairs/binary-unit:16>>) -> {pairs, Pairs};
parse(<<_:8, Odd/bits>> = All) -> {odd, Odd, All};
parse(<<>>) -> empty;
parse(Other) -> {other, Other}.
