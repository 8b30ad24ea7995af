%% N processes each send one message, which are taken in any order: N! different runs.
-module(senders).
-export([main/1]).

-spec main(pos_integer()) -> done.
main(N) ->
    Main = self(),
    [spawn(fun() -> Main ! Id end) || Id <- lists:seq(1, N)],
    collect(N).

collect(0) -> done;
collect(N) -> receive _ -> collect(N - 1) end.
