%% Nodes that are not connected from their start, and what connects them.
-module(node_connections).
-include("nodes.hrl").

main() ->
    logger:set_primary_config(level, none),
    apart([fun first_contact/0, fun clusters/0, fun aloof/0, fun name_conflict/0, fun relayed/0,
           fun() -> reluctant("never") end, fun() -> reluctant("once") end]),
    logger:set_primary_config(level, notice).

lone(Name) ->
    {Peer, Node} = start_peer(Name, #{connection => standard_io}),
    ok = peer:call(Peer, logger, set_primary_config, [level, none]),
    {Peer, Node}.

%% Waits until global has made the connections that it makes.
others(Peer, Count) ->
    case peer:call(Peer, erlang, nodes, []) of
        Nodes when length(Nodes) < Count -> timer:sleep(20), others(Peer, Count);
        Nodes -> lists:sort(Nodes -- [node()])
    end.

%% One peer calls another through its controller, which is on the first node.
relayed() ->
    [{First, _}, {Second, _}] = [lone(Name) || Name <- [caller, callee]],
    ?SHOW(peer:call(First, peer, call, [Second, erlang, node, []])),
    lists:foreach(fun stop/1, [First, Second]).

reluctant(Setting) ->
    Args = ["-connect_all", "false", "-kernel", "dist_auto_connect", Setting],
    {Peer, _} = start_peer(reluctant, #{connection => standard_io, args => Args}),
    {OtherPeer, Other} = lone(willing),
    ok = peer:call(Peer, logger, set_primary_config, [level, none]),
    Try = fun() -> [peer:call(Peer, rpc, call, [Other, erlang, node, []]),
                    peer:call(Peer, net_adm, ping, [Other])]
          end,
    ?SHOW({Setting, Try()}),
    ?SHOW(peer:call(Peer, net_kernel, connect_node, [Other])),
    ?SHOW(Try()),
    ?SHOW(peer:call(Peer, erlang, disconnect_node, [Other])),
    timer:sleep(100),
    ?SHOW({Try(), peer:call(Peer, erlang, nodes, [])}),
    lists:foreach(fun stop/1, [Peer, OtherPeer]).

first_contact() ->
    ok = net_kernel:monitor_nodes(true),
    Ways = [{pinged, fun(Node, _) -> net_adm:ping(Node) end}, {sent_to, fun(_, Pid) -> Pid ! hello end},
            {watched, fun(_, Pid) -> demonitor(monitor(process, Pid)) end},
            {called, fun(Node, _) -> sys:get_state({rex, Node}) end},
            {spawned_on, fun(Node, _) -> spawn(Node, erlang, node, []) end}],
    [begin
         {Peer, Node} = lone(Name),
         Pid = peer:call(Peer, erlang, spawn, [fun idle/0]),
         ?SHOW({nodes(connected), others(Peer, 0), mailbox()}),
         Contact(Node, Pid),
         ?SHOW({next(), nodes(), stop(Peer), next()})
     end || {Name, Contact} <- Ways],
    {Unmet, Far} = lone(unmet),
    ?SHOW([erlang:send(To, lost, [noconnect]) || To <- [{rex, Far}, {rex, nobody@localhost}, {nobody, node()}]]),
    ?SHOW({stop(Unmet), mailbox()}).

clusters() ->
    [{PeerA, _}, {PeerB, B}, {PeerC, C}] = [lone(Name) || Name <- [island_a, island_b, island_c]],
    ?SHOW({peer:call(PeerA, net_kernel, connect_node, [B]), others(PeerB, 1), others(PeerC, 0), nodes()}),
    ok = peer:call(PeerA, global, sync, []),
    ?SHOW({peer:call(PeerB, net_kernel, connect_node, [C]), others(PeerA, 2), others(PeerC, 2), nodes()}),
    [stop(Peer) || Peer <- [PeerA, PeerB, PeerC]].

aloof() ->
    {PeerA, A} = start(sociable),
    {PeerB, B} = start_peer(aloof, #{args => ["-connect_all", "false"]}),
    Others = fun() -> on(B, fun nodes/0) -- [node()] end,
    ?SHOW({lists:sort(nodes()), timer:sleep(300), Others()}),
    ?SHOW({global:register_name(unshared, self()), on(B, fun global:registered_names/0)}),
    ?SHOW({on(B, fun() -> rpc:call(A, erlang, node, []) end), Others()}),
    [stop(Peer) || Peer <- [PeerB, PeerA]].

%% Of two that have one name, the resolver keeps one.
name_conflict() ->
    [{PeerA, A}, {PeerB, B}] = [lone(Name) || Name <- [rival_a, rival_b]],
    Resolve = fun(leader, X, Y) -> hd([Pid || Pid <- [X, Y], node(Pid) =:= B]) end,
    Claim = fun() -> global:register_name(leader, spawn(fun idle/0), Resolve) end,
    ?SHOW([peer:call(Peer, erlang, apply, [Claim, []]) || Peer <- [PeerA, PeerB]]),
    pong = peer:call(PeerB, net_adm, ping, [A]),
    [ok = peer:call(Peer, global, sync, []) || Peer <- [PeerA, PeerB]],
    ?SHOW([node(peer:call(Peer, global, whereis_name, [leader])) || Peer <- [PeerA, PeerB]]),
    [stop(Peer) || Peer <- [PeerA, PeerB]].
