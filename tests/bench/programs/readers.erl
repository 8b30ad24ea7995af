%% N readers race with one writer of an ETS key: 2^N different runs.
-module(readers).
-export([main/1]).

-spec main(pos_integer()) -> done.
main(N) ->
    Main = self(),
    Table = ets:new(table, [public]),
    ets:insert(Table, {key, old}),
    Writer = spawn(fun() -> ets:insert(Table, {key, new}), Main ! self() end),
    Readers = [spawn(fun() -> ets:lookup(Table, key), Main ! self() end) || _ <- lists:seq(1, N)],
    [receive Pid -> ok end || Pid <- [Writer | Readers]],
    done.
