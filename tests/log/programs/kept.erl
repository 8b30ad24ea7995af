%% The program of version-1.unsend. It has a decision of each common kind, and loads no OTP module.
-module(kept).
-export([main/0]).

main() ->
    Self = self(),
    register(kept, Self),
    {Spinner, Monitor} = spawn_monitor(fun() -> kept ! started, spin(0) end),
    spawn(fun() -> Self ! erlang:monotonic_time() end),
    Bonus = 1,
    receive started -> exit(Spinner, kill) end,
    Time = receive Now when is_integer(Now) -> Now end,
    erlang:send_after(5, Self, ring),
    receive ring -> ok end,
    receive never -> ok after 1 -> ok end,
    receive {'DOWN', Monitor, _, _, Reason} -> {Reason, Time >= 0, Bonus} end.

spin(Count) ->
    spin(Count + 1).
