%% Start-up, through the whole of io:format.
-module(hello).
-export([main/0]).

main() -> io:format("~s ~p~n", ["Hello,", {world, [1, 2.5]}]).
