%% What OTP's library gained after release 25.
%% otp: 27
-module(library_recent).
-export([main/0]).

-include("show.hrl").

main() ->
    Squares = #{N => N * N || N <- lists:seq(1, 40)},
    ?SHOW([Key || Key := _ <- Squares]),
    ?SHOW(maps:to_list(maps:iterator(Squares, reversed))),
    ?SHOW(json:decode(~'{"a": [1, 2.5e3, null, "\\u00e9\\n"], "b": {"c": true}}')),
    ?SHOW(iolist_to_binary(json:encode(#{~"k" => [1, 0.1, ~"é\"", false, #{}]}))),
    ?SHOW(json:decode(~"[1,")),
    ?SHOW({0.0 =:= -0.0, #{0.0 => a, -0.0 => b}}),
    io:format("~kp ~p~n", [#{b => 1, a => 2}, 'maybe']).
