%% The program of version-1-append.unsend, in which the left of ++ takes the first message.
-module(appended).
-export([main/0]).

main() ->
    self() ! first,
    self() ! second,
    [receive Left -> Left end || true] ++ [receive Right -> Right end].
