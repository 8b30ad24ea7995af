%% Nodes that lose their connection, and both go on.
-module(node_disconnect).
-include("nodes.hrl").

main() ->
    logger:set_primary_config(level, none),
    apart([fun both_sides/0, fun in_order/0, fun unseen/0, fun cookies/0, fun dependents/0]),
    logger:set_primary_config(level, notice).

lone(Name) ->
    {Peer, Node} = start_peer(Name, #{connection => standard_io}),
    ok = peer:call(Peer, logger, set_primary_config, [level, none]),
    pong = net_adm:ping(Node),
    {Peer, Node}.

watch(Pid) ->
    process_flag(trap_exit, true),
    ok = net_kernel:monitor_nodes(true, [nodedown_reason]),
    link(Pid),
    monitor(process, Pid),
    monitor_node(node(Pid), true).

%% Without the name of the first node.
news(Count) ->
    lists:sort([case next() of
                    {Tag, Node} when is_atom(Node) -> Tag;
                    Message -> {element(1, Message), element(tuple_size(Message), Message)}
                end || _ <- lists:seq(1, Count)]).

both_sides() ->
    {Peer, Node} = lone(parted),
    Self = self(),
    Far = spawn(Node, fun() ->
                              watch(Self),
                              Self ! watching,
                              persistent_term:put(news, news(4)),
                              idle()
                      end),
    watching = next(),
    watch(Far),
    ?SHOW({disconnect_node(Node), news(4), nodes()}),
    ?SHOW(erlang:send(Far, lost, [noconnect])),
    ?SHOW(settle(fun() -> length(peer:call(Peer, persistent_term, get, [news, []])) end, 4)),
    ?SHOW(peer:call(Peer, persistent_term, get, [news])),
    ?SHOW({rpc:call(Node, erlang, is_process_alive, [Far]), next(), nodes()}),
    ?SHOW({disconnect_node(nobody@localhost), disconnect_node(node())}),
    ?SHOW({on(Node, fun() -> process_info(Far, [links, monitored_by]) end), mailbox()}),
    stop(Peer).

in_order() ->
    {Peer, Node} = lone(flapping),
    ok = net_kernel:monitor_nodes(true),
    ?SHOW([{disconnect_node(Node), next(), net_adm:ping(Node), next()} || _ <- [1, 2]]),
    ?SHOW({net_kernel:async_disconnect(Node), next()}),
    stop(Peer).

unseen() ->
    {Peer, Node} = start_peer(unseen, #{connection => standard_io}),
    ok = net_kernel:monitor_nodes(true, [{node_type, all}]),
    ?SHOW({net_kernel:hidden_connect_node(Node), next(), nodes(), nodes(hidden)}),
    ?SHOW({disconnect_node(Node), next(), net_adm:ping(Node), next(), nodes(), nodes(hidden)}),
    stop(Peer).

cookies() ->
    {Peer, Node} = lone(barred),
    Try = fun() -> {net_adm:ping(Node), peer:call(Peer, net_adm, ping, [node()])} end,
    Set = fun(Cookie) -> peer:call(Peer, erlang, set_cookie, [node(), Cookie]) end,
    ?SHOW({Set(wrong), Try(), disconnect_node(Node), timer:sleep(200), Try()}),
    ?SHOW({rpc:call(Node, erlang, node, []), erlang:set_cookie(Node, wrong), Try()}),
    ?SHOW({disconnect_node(Node), timer:sleep(200), Set(erlang:get_cookie()), Try()}),
    ?SHOW({erlang:set_cookie(Node, erlang:get_cookie()), Try()}),
    stop(Peer).

%% A peer that is controlled over distribution halts without it.
dependents() ->
    {Peer, Node} = start(dependent),
    Monitor = monitor(process, Peer),
    ?SHOW({disconnect_node(Node), finish({Peer, Monitor}), timer:sleep(500), net_adm:ping(Node)}).
