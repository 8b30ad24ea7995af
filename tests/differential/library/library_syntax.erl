%% OTP's scanner, parser, printer and evaluator.
-module(library_syntax).
-export([main/0]).

-include("show.hrl").

main() ->
    [?SHOW(evaluate(Text))
     || Text <- ["lists:sum([X * X || X <- lists:seq(1, 10), X rem 2 =:= 0]).",
                 "F = fun Fact(0) -> 1; Fact(N) -> N * Fact(N - 1) end, F(25).",
                 "<<A:4, B/bits>> = <<16#ab, 1.5/float>>, {A, B}.",
                 "M = #{1 => a}, maps:to_list(M#{2 => \"b\", 1 := c}).",
                 "try 1 / 0 catch error:Reason -> Reason after ok end.",
                 "case {1, 2} of {X, X} -> same end.",
                 "1 + ."]],
    {ok, Tokens, _} = erl_scan:string("f(#r{a = [H | T]}, 'q r') when H > $a -> receive {H, X} -> "
                                      "[Y || Y <- T, Y =/= X] after 10 -> <<H/utf8, 2.5:32/float>> end."),
    {ok, Form} = erl_parse:parse_form(Tokens),
    io:put_chars(erl_pp:form(Form)),
    Form.

evaluate(Text) ->
    {ok, Tokens, _} = erl_scan:string(Text),
    {ok, Expressions} = erl_parse:parse_exprs(Tokens),
    {value, Value, _} = erl_eval:exprs(Expressions, []),
    Value.
