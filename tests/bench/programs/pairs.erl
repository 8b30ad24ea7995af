%% N pairs of processes that each make M round trips: an event in every row of every lane.
-module(pairs).
-export([main/2]).

main(N, M) ->
    Players = [spawn_monitor(pingpong, main, [M]) || _ <- lists:seq(1, N)],
    [receive {'DOWN', Ref, _, _, normal} -> ok end || {_, Ref} <- Players],
    done.
