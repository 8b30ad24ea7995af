%% Two processes on two nodes, which each do what a seed says and end with what they saw.
-module(faulty).
-export([main/3, joins/0, late_watch/1, writes/0, resets/0]).

%% Only one of them sends: two messages that cross could both be late, which brute force cannot do.
main(Seed, Length, Steps) ->
    Main = self(),
    {Near, Away} = if Seed rem 2 =:= 0 -> {Steps, Steps -- [send]}; true -> {Steps -- [send], Steps} end,
    unsend:start_node(b@host, sociable, true, #{}),
    Far = spawn(b@host, fun() -> exit(act(Main, {Seed, far}, Length, Away)) end),
    act(Far, Seed, Length, Near).

act(Other, Seed, Length, Steps) ->
    process_flag(trap_exit, erlang:phash2(Seed, 4) > 0),
    [step(lists:nth(1 + erlang:phash2({N, Seed}, length(Steps)), Steps), Other, N)
     || N <- lists:seq(1, Length)] ++ [take()].

step(send, Other, N) -> Other ! N;
step(take, _, _) -> take();
step(monitor, Other, _) -> is_reference(monitor(process, Other));
step(link, Other, _) -> try link(Other) catch error:Reason -> Reason end;
step(watch, Other, _) -> unsend:monitor_node(node(Other), true);
step(subscribe, _, _) -> unsend:monitor_nodes(true, plain, visible);
step(nodes, _, _) -> unsend:nodes(visible);
step(ping, Other, _) -> unsend:connect_node(node(Other));
step(disconnect, Other, _) -> unsend:disconnect(node(), node(Other)).

take() ->
    receive
        {'DOWN', _, _, _, Reason} when is_atom(Reason) -> {down, Reason};
        {'DOWN', _, _, _, _} -> down;
        {'EXIT', _, Reason} when is_atom(Reason) -> {exit, Reason};
        {'EXIT', _, _} -> exit;
        Message -> Message
    after 0 -> nothing
    end.

%% The third node may not know the second yet.
joins() ->
    Main = self(),
    [unsend:start_node(Node, sociable, true, #{}) || Node <- [b@host, c@host]],
    spawn(c@host, fun() -> Main ! unsend:nodes(visible) end),
    receive Nodes -> Nodes end.

%% The relay's message overtakes the link or the monitor.
late_watch(Step) ->
    process_flag(trap_exit, true),
    unsend:start_node(b@host, sociable, true, #{}),
    Far = spawn(b@host, fun() -> receive stop -> ok end end),
    step(Step, Far, 0),
    spawn(fun() -> Far ! stop end),
    receive Message -> element(tuple_size(Message), Message) end.

writes() ->
    Main = self(),
    {ok, File} = prim_file:open("notes", [write]),
    {ok, Other} = prim_file:open("other", [write]),
    spawn(fun() -> Main ! prim_file:write_file("third", <<3>>) end),
    {prim_file:write(File, <<1>>), prim_file:write(Other, <<2>>), receive Third -> Third end}.

resets() ->
    {ok, Listener} = inet_tcp:listen(0, [binary, {active, false}, {packet, 1}]),
    {ok, Port} = inet:port(Listener),
    {ok, Client} = inet_tcp:connect({127, 0, 0, 1}, Port, [binary, {active, false}, {packet, 1}]),
    {ok, Server} = inet_tcp:accept(Listener),
    {inet_tcp:send(Client, <<1>>), inet_tcp:recv(Server, 0, 0), inet_tcp:send(Server, <<2>>),
     inet_tcp:recv(Client, 0, 0)}.
