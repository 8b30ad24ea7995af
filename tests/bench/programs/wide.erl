%% Programs that are wide rather than long. Each view of them should take linear time.
-module(wide).
-export([fold/1, backlog/1, drain/1, watchers/1, senders/1, timers/1, binaries/1]).
-export([recursion/1, merges/1, rows/1, remote/1, suspended/1]).

-spec fold(pos_integer()) -> integer().
fold(Rows) ->
    Table = ets:new(rows, []),
    _ = [ets:insert(Table, {N}) || N <- lists:seq(1, Rows)],
    ets:foldl(fun({N}, Sum) -> N + Sum end, 0, Table).

%% Replies are taken from behind messages that stay.
-spec backlog(pos_integer()) -> non_neg_integer().
backlog(Count) ->
    _ = [self() ! {item, N} || N <- lists:seq(1, Count)],
    ask(Count, nothing).

-spec binaries(pos_integer()) -> non_neg_integer().
binaries(Count) ->
    ask(Count, binary:copy(<<"payload">>, 10 * Count)).

ask(Count, Payload) ->
    Echo = spawn(fun Loop() -> receive {From, Ref, _} -> From ! Ref, Loop() end end),
    length([begin Ref = make_ref(), Echo ! {self(), Ref, Payload}, receive Ref -> ok end end
            || _ <- lists:seq(1, Count)]).

-spec drain(pos_integer() | map()) -> ok.
drain(Count) when is_integer(Count) ->
    drain(maps:from_keys(lists:seq(1, Count), todo));
drain(Map) ->
    case maps:next(maps:iterator(Map)) of
        {Key, _, _} -> drain(maps:remove(Key, Map));
        none -> ok
    end.

-spec watchers(pos_integer()) -> non_neg_integer().
watchers(Count) ->
    Pid = spawn(fun() -> receive stop -> ok end end),
    Refs = [monitor(process, Pid) || _ <- lists:seq(1, Count)],
    Pid ! stop,
    length([receive {'DOWN', _, process, _, _} -> ok end || _ <- Refs]).

-spec senders(pos_integer()) -> number().
senders(Count) ->
    Main = self(),
    _ = [spawn(fun() -> Main ! N end) || N <- lists:seq(1, Count)],
    add_up(Count).

-spec timers(pos_integer()) -> number().
timers(Count) ->
    _ = [erlang:send_after(N rem 50, self(), N) || N <- lists:seq(1, Count)],
    add_up(Count).

add_up(Count) ->
    lists:sum([receive N -> N end || _ <- lists:seq(1, Count)]).

%% These three stop with a Result, to be asked for its origin.
-spec recursion(pos_integer()) -> term().
recursion(Depth) ->
    stay(count(Depth)).

count(0) -> 0;
count(N) -> count(N - 1) + 1.

-spec merges(pos_integer()) -> term().
merges(Count) ->
    Merge = fun(N, Map) -> maps:merge(Map, #{N => N}) end,
    stay(map_get(first, lists:foldl(Merge, #{first => {Count}}, lists:seq(1, Count)))).

-spec rows(pos_integer()) -> term().
rows(Count) ->
    Table = ets:new(rows, []),
    _ = [ets:insert(Table, {N}) || N <- lists:seq(1, Count)],
    stay(hd(ets:tab2list(Table))).

stay(Result) ->
    receive never -> Result end.

-spec remote(pos_integer()) -> term().
remote(Count) ->
    {ok, _, Node} = peer:start(#{name => far, connection => standard_io}),
    stay([monitor(process, spawn(Node, fun() -> stay(N) end)) || N <- lists:seq(1, Count)]).

-spec suspended(pos_integer()) -> non_neg_integer().
suspended(Count) ->
    Pids = [spawn(fun() -> stay(N) end) || N <- lists:seq(1, Count)],
    lists:foreach(fun erlang:suspend_process/1, Pids),
    length([erlang:resume_process(Pid) || Pid <- Pids]).
