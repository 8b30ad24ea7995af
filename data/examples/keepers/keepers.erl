%% Two keepers on two nodes, of whom only one may lead. The deputy takes over when the leader goes.
-module(keepers).
-export([main/0, lead/0, follow/1]).

main() ->
    North = start(north),
    South = start(south),
    Leader = peer:call(North, erlang, spawn, [?MODULE, lead, []]),
    peer:call(South, erlang, spawn, [?MODULE, follow, [Leader]]),
    timer:sleep(1000),
    First = leaders([North, South]),
    peer:send(North, Leader, retire),
    timer:sleep(1000),
    {First, leaders([North, South])}.

lead() ->
    register(leader, self()),
    io:format("~w leads~n", [node()]),
    receive retire -> ok end.

follow(Leader) ->
    Watch = monitor(process, Leader),
    receive
        {'DOWN', Watch, process, _, _} -> lead()
    end.

%% The nodes are watched over their standard I/O, which no partition cuts.
start(Name) ->
    {ok, Peer, _Node} = peer:start(#{name => Name, connection => standard_io}),
    Peer.

leaders(Peers) ->
    Pids = [peer:call(Peer, erlang, whereis, [leader]) || Peer <- Peers],
    case [node(Pid) || Pid <- Pids, is_pid(Pid)] of
        [_, _] = Both -> error({split_brain, Both});
        Nodes -> Nodes
    end.
