%% OTP's scanner, parser and printer on a real source file of over a thousand lines.
-module(library_real_source).
-export([main/0]).

main() ->
    {ok, Bytes} = file:read_file(filename:join([code:lib_dir(stdlib), "src", "lists.erl"])),
    {ok, Tokens, {Lines, _}} = erl_scan:string(unicode:characters_to_list(Bytes), {1, 1}),
    Forms = [Form || Each <- split(Tokens), {ok, Form} <- [erl_parse:parse_form(Each)]],
    io:put_chars([erl_pp:form(Form) || {function, _, _, _, _} = Form <- Forms]),
    {Lines > 1000, length(Tokens), length(Forms), erlang:phash2(Forms)}.

split([]) -> [];
split(Tokens) ->
    {Form, [Dot | Rest]} = lists:splitwith(fun(Token) -> element(1, Token) =/= dot end, Tokens),
    [Form ++ [Dot] | split(Rest)].
