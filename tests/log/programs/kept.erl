%% The program of version-1.unsend. It has a decision of each common kind, and loads no OTP module.
-module(kept).
-export([main/0]).

main() ->
    Self = self(),
    register(kept, Self),
    {Spinner, Monitor} = spawn_monitor(fun() -> kept ! started, spin(0) end),
    spawn(fun() -> Self ! {input, os:getenv("UNSEND_KEPT")} end),
    Bonus = 1,
    receive started -> exit(Spinner, kill) end,
    Input = receive {input, Text} -> Text end,
    Self ! ring,
    receive ring -> ok end,
    receive never -> ok after 1 -> ok end,
    receive {'DOWN', Monitor, _, _, Reason} -> {Reason, Input, Bonus} end.

spin(Count) ->
    spin(Count + 1).
