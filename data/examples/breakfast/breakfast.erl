%% A cook asks a kettle and a toaster for breakfast. The two know nothing of each other.
-module(breakfast).
-export([main/0]).

main() ->
    Cook = self(),
    Kettle = spawn(fun() -> kettle(Cook) end),
    Toaster = spawn(fun() -> toaster(Cook) end),
    Kettle ! {boil, 2},
    Toaster ! {toast, 3},
    First = receive Early -> Early end,
    Second = receive Late -> Late end,
    [First, Second].

kettle(Cook) ->
    receive
        {boil, Cups} ->
            io:format("Whistle!~n"),
            Cook ! {tea, Cups}
    end.

toaster(Cook) ->
    receive
        {toast, Slices} ->
            io:format("Pop!~n"),
            Cook ! {toast, Slices}
    end.
