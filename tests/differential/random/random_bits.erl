%% Bitstrings built from random segments, and taken apart by the same or by others.
-module(random_bits).
-export([main/0]).

-include("random.hrl").

main() ->
    print_module(80, fun body/0).

body() ->
    Segments = some(1, 4, fun segment/0),
    Built = [["(id(", Value, "))", Spec] || {Value, Spec} <- Segments],
    Specs = [pick([Spec, Spec, Spec, element(2, segment())]) || {_, Spec} <- Segments],
    Names = [[$V, $0 + N] || N <- lists:seq(1, length(Specs))],
    Pattern = commas(lists:zipwith(fun(Name, Spec) -> [Name, Spec] end, Names, Specs)),
    ["Size = id(", pick(["1", "2", "3", "8", "16", "0", "-1", "a"]), "),\n"
     "    Bits = <<", commas(Built), ">>,\n"
     "    Longer = <<Bits/bits, Bits/bits, 5:3>>,\n"
     "    {Bits, <<Bits/bits, 1:1>>, Longer, << <<Two:3>> || <<Two:2>> <= Bits >>,\n"
     "     case Longer of <<", Pattern, ", Rest/bits>> -> {", commas(Names), ", Rest}; _ -> no end}"].

%% Returns the text of a value, and of what follows it in a segment.
segment() ->
    any([fun integer_segment/0, fun integer_segment/0, fun integer_segment/0, fun float_segment/0,
         fun bits_segment/0, fun utf_segment/0]).

integer_segment() ->
    Size = pick(["1", "3", "8", "12", "16", "31", "61", "64", "65", "100", "Size", "(Size * 3)"]),
    {integer(),
     [":", Size, "/integer", pick(["", "-signed"]), endianness(), pick(["", "", "-unit:3"])]}.

float_segment() ->
    {pick([float(), float(), integer()]), [":", pick(["16", "32", "64"]), "/float", endianness()]}.

bits_segment() ->
    {pick(["<<\"abcdefghijklmnopq\">>", "<<1, 2, 3, 4:5>>"]),
     [":", pick(["0", "2", "3", "Size"]), pick(["/binary", "/bits", "/binary-unit:5"])]}.

utf_segment() ->
    {pick(["0", "$a", "233", "8364", "16#ffff", "16#1f600", "16#10ffff", "16#d800"]),
     pick(["/utf8", ["/utf16", endianness()], ["/utf32", endianness()]])}.

endianness() -> pick(["", "-big", "-little", "-little", "-native"]).
