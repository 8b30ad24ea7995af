%% OTP's modules for text.
-module(library_text).
-export([main/0]).

-include("show.hrl").

main() ->
    formats(),
    strings(),
    regular_expressions(),
    encodings().

format(Format, Args) -> io:format(Format ++ "~n", Args).

formats() ->
    Nested = {record, [{N, lists:seq(1, N), <<"text">>, #{N => "é"}} || N <- lists:seq(8, 14)]},
    format("~p~n~P~n~W", [Nested, Nested, 7, Nested, 5]),
    format("~ts ~tp ~p ~w ~s", [[8364], <<"é"/utf8>>, 'a b', 'end', [<<"deep">>, " list"]]),
    format("~8.3f|~e|~g|~-6w|~6..0B|~.16b|~.2#|~c|~i~~", [3.14159, 1.0e10, 0.5, ab, 42, 255, 5, $x, 0]),
    format("~p", [[0.1, 100.0, 1.0e21, 1.0e-4, 123456789.125, 1 bsl 100, <<1:3>>, fun lists:map/2]]),
    ?SHOW(lists:flatten(io_lib:format("~p", [Nested], [{chars_limit, 60}]))),
    ?SHOW(io_lib:format("~s", [1])),
    ?SHOW(io_lib:fread("~d ~f ~a ~s", "12 3.5 atom rest more")).

strings() ->
    Text = "  Grüße, ΑΒΓ e\x{301}!\r\n",
    ?SHOW({string:length(Text), string:trim(Text), string:uppercase(Text), string:casefold(Text)}),
    ?SHOW({string:lexemes(Text, " ,"), string:split(<<"a=b=c">>, "=", all), string:reverse(Text)}),
    ?SHOW({string:pad("x", 5, both, $*), string:find(Text, "ß"), string:replace(Text, "e", "E", all)}),
    ?SHOW({string:to_integer("12ab"), string:to_float(<<"1.5e3x">>), string:to_integer("x")}),
    ?SHOW({string:tokens("a b  c", " "), string:join(["a", "b"], "-"), string:slice(Text, 4, 5)}),
    ?SHOW({unicode:characters_to_nfc_binary(Text), unicode:characters_to_nfkd_list(Text)}),
    ?SHOW(unicode:characters_to_binary(Text, utf8, {utf16, little})),
    ?SHOW(unicode:characters_to_binary(Text, utf8, latin1)).

regular_expressions() ->
    ?SHOW(re:replace("a1b22c", "(\\d+)", "<\\1&>", [global, {return, list}])),
    ?SHOW(re:replace(<<"né€"/utf8>>, "[é€]", "_", [global, unicode, {return, binary}])),
    ?SHOW(re:replace("abc", "", "-", [global])),
    ?SHOW({re:split("a, b,,c,", ",\\s*"), re:split("a1b", "(\\d)", [{return, list}, group])}),
    ?SHOW({re:split("abc", "", [trim]), re:split("a:b:c", ":", [{parts, 2}])}),
    ?SHOW(re:run("aaaaaaaaaaaaaaaaaaaaab", "(a+)+$", [{match_limit, 100}, report_errors])).

encodings() ->
    ?SHOW({base64:encode(<<"any carnal pleas">>), base64:decode("YW55"), base64:mime_decode("Y W\n55")}),
    ?SHOW(base64:decode("a")),
    ?SHOW({binary:encode_hex(<<1, 171>>), binary:decode_hex(<<"01aB">>), binary:bin_to_list(<<"abc">>, 1, 2)}),
    ?SHOW(binary:replace(<<"a-b-c">>, <<"-">>, <<"[]">>, [global, {insert_replaced, 1}])),
    ?SHOW(lists:sort(maps:to_list(uri_string:parse("https://user@example.org:8080/a/b?x=1#top")))),
    ?SHOW(uri_string:normalize("HTTP://Example.org:80/a/../b/%7e")),
    ?SHOW({uri_string:dissect_query("a=1&b=%C3%A9"), uri_string:compose_query([{"k", "a b"}])}),
    ?SHOW({filename:join(["a", "b.erl"]), filename:extension("x.tar.gz"), filename:split("/a/b")}).
