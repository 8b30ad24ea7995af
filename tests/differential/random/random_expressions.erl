%% Nested expressions, most of whose operands have the right type.
-module(random_expressions).
-export([main/0]).

-include("random.hrl").

main() ->
    print_module(80, fun() -> ["X = id(", integer(), "), ", expr(type(), 4)] end).

type() -> pick([integer, number, boolean, list, tuple, map]).

%% At most one operand of anything may fail, since Erlang leaves their order open: the others are
%% shallow, and so plain values.
expr(Type, 0) -> ["id(", leaf(Type), ")"];
expr(Type, Depth) ->
    case rand:uniform(20) of
        1 -> expr(type(), Depth - 1);
        N when N < 8 -> control(Type, Depth - 1);
        _ -> ["(", fill(pick(forms(Type)), Depth - 1), ")"]
    end.

leaf(integer) -> pick(["X", integer()]);
leaf(number) -> pick([integer(), float()]);
leaf(boolean) -> pick(["true", "false"]);
leaf(list) -> pick(["[]", "\"ab\"", "[3, 1.0, 1]", "[X, 2]"]);
leaf(tuple) -> pick(["{1}", "{X, b}", "#r{}", "#r{a = X}"]);
leaf(map) -> pick(["#{}", "#{1 => X}", "#{1 => 2, 1.0 => 3, a => 4}"]).

%% In a form, a type is a nested expression, and {Type} a plain value.
forms(integer) ->
    [[integer, pick([" + ", " - ", " * ", " div ", " rem ", " band ", " bor ", " bxor "]), {integer}],
     [integer, pick([" bsl 5", " bsl 61", " bsr 3", " bsr 70"])], [pick(["- ", "bnot "]), integer],
     ["length(", list, ")"], ["round(", number, ")"], ["map_get(1, ", map, ")"], [tuple, "#r.a"],
     ["element(1, ", tuple, ")"]];
forms(number) ->
    [[{number}, pick([" + ", " - ", " * ", " / "]), number], ["abs(", number, ")"], [integer],
     ["max(", number, ", ", {number}, ")"]];
forms(boolean) ->
    [[type(), pick([" < ", " >= ", " == ", " =:= ", " /= "]), {type()}], ["not ", boolean],
     [number, pick([" =< ", " == ", " =/= "]), {number}], ["is_record(", tuple, ", r)"],
     [boolean, pick([" andalso ", " orelse "]), boolean],
     [boolean, pick([" and ", " or ", " xor "]), {boolean}]];
forms(list) ->
    [[list, pick([" ++ ", " -- "]), {list}], ["[", type(), " | ", {list}, "]"], ["tl(", list, ")"],
     ["[X + 1 || X <- ", list, ", X > ", {number}, "]"], ["lists:sort(", list, ")"],
     ["[{X, Y} || X <- ", list, ", Y <- ", {list}, ", X =/= Y]"], ["maps:to_list(", map, ")"]];
forms(tuple) ->
    [["{", type(), ", ", {type()}, "}"], [tuple, "#r{b = ", {list}, "}"], ["#r{a = ", integer, "}"],
     ["setelement(2, ", tuple, ", ", {number}, ")"], ["list_to_tuple(", list, ")"]];
forms(map) ->
    [[map, "#{", {number}, " => ", {type()}, "}"], [map, "#{1 := ", {type()}, "}"],
     ["#{", number, " => ", {type()}, "}"]].

fill(Form, Depth) ->
    [case Part of
         {Type} -> ["(", expr(Type, 0), ")"];
         Type when is_atom(Type) -> ["(", expr(Type, Depth), ")"];
         Text -> Text
     end || Part <- Form].

control(Type, Depth) ->
    fill(pick([["case ", boolean, " of true -> ", Type, "; false -> ", Type, " end"],
               ["if X > 2; is_atom(X) -> ", Type, "; X div X > 0 -> ", Type, " end"],
               ["try ", Type, " catch error:badarith -> ", Type, " end"],
               ["try ", boolean, " of true -> ", Type, " after put(key, X) end"],
               ["try throw(", Type, ") catch throw:_ -> ", {Type}, " end"],
               ["(fun(X) -> ", Type, " end)(", {integer}, ")"],
               ["(fun Loop(0) -> ", Type, "; Loop(N) -> Loop(N - 1) end)(2)"],
               ["begin ", type(), ", ", Type, " end"]]), Depth).
