%% Clauses whose patterns and guards nearly fit the values that they are given.
-module(random_patterns).
-export([main/0]).

-include("random.hrl").

main() ->
    print_module(60, fun body/0).

body() ->
    Shape = shape(3),
    Clauses = [clause(N, Shape) || N <- lists:seq(1, 3)],
    Values = [value(Shape) | some(2, 2, fun() -> value(vary(Shape)) end)],
    ["Known = id(1),\n    Try = fun(Value) -> case Value of\n        ",
     lists:join(";\n        ", Clauses ++ ["_ -> Known"]),
     " end end,\n    [Try(Each) || Each <- id([", commas(Values), "])]"].

shape(0) -> {leaf, pick(["1", "1.0", "a", "[]", "-2", "<<1, 2>>", integer()])};
shape(Depth) ->
    Kind = pick([tuple, list, cons, map, record, string]),
    Size = case Kind of string -> 1; tuple -> rand:uniform(3); _ -> 2 end,
    {Kind, some(Size, Size, fun() -> shape(rand:uniform(Depth) - 1) end)}.

vary({leaf, _} = Leaf) -> pick([Leaf, Leaf, Leaf, shape(0)]);
vary({Kind, Parts}) -> pick([shape(1) | lists:duplicate(9, {Kind, lists:map(fun vary/1, Parts)})]).

value({leaf, Text}) -> Text;
value({Kind, Parts}) -> join(Kind, " => ", lists:map(fun value/1, Parts)).

join(tuple, _, Parts) -> ["{", commas(Parts), "}"];
join(list, _, Parts) -> ["[", commas(Parts), "]"];
join(cons, _, [Head, Tail]) -> ["[", Head, " | ", Tail, "]"];
join(map, Arrow, [First, Second]) -> ["#{Known", Arrow, First, ", k", Arrow, Second, "}"];
join(record, _, [A, B]) -> ["#r{b = ", B, ", a = ", A, "}"];
join(string, _, [Rest]) -> ["(\"ab\" ++ ", Rest, ")"].

clause(N, Shape) ->
    put(bound, []),
    Pattern = pattern(vary(Shape)),
    Names = ["Known" | lists:usort(get(bound))],
    Guard = lists:join(pick([", ", "; ", " orelse ", " and "]), some(1, 2, fun() -> test(Names) end)),
    [Pattern, pick(["", [" when ", Guard]]), " -> {", commas([integer_to_list(N) | Names]), "}"].

pattern(Shape) ->
    case rand:uniform(10) of
        1 -> "_";
        N when N < 4 -> variable();
        4 -> ["(", variable(), " = ", exact_pattern(Shape), ")"];
        _ -> exact_pattern(Shape)
    end.

exact_pattern({leaf, "1"}) -> pick(["Known", "1", "3 - 2"]);
exact_pattern({leaf, "<<1, 2>>"}) -> pick(["<<1, _/binary>>", "<<_:Known/binary, 2>>", "<<258:16>>"]);
exact_pattern({leaf, Text}) -> Text;
exact_pattern({Kind, Parts}) -> join(Kind, " := ", lists:map(fun pattern/1, Parts)).

%% A name may come twice, and then asks for equal values.
variable() ->
    Name = [$V, $a + rand:uniform(8)],
    put(bound, [Name | get(bound)]),
    Name.

test(Names) ->
    Name = pick(Names),
    ["(", pick([[pick(["is_integer", "is_list", "is_tuple", "is_map"]), "(", Name, ")"],
                [Name, pick([" > ", " == ", " =/= "]), pick(Names)],
                [pick(["length", "tuple_size", "abs", "hd"]), "(", Name, ") >= 1"],
                [Name, "#r.a =:= 1"],
                ["not is_map_key(k, ", Name, ")"]]), ")"].
