%% Programs for test_sockets.py. Those that name other addresses are never run for real.
-module(sockets).
-compile([export_all, nowarn_export_all]).

-define(PASSIVE, [binary, {active, false}]).

pair(Options) -> pair({127, 0, 0, 1}, Options).

pair(Ip, Options) ->
    {ok, Listener} = gen_tcp:listen(0, [{ip, Ip} | ?PASSIVE ++ Options]),
    {ok, Port} = inet:port(Listener),
    {ok, Client} = gen_tcp:connect(Ip, Port, ?PASSIVE ++ Options),
    {ok, Server} = gen_tcp:accept(Listener),
    {Client, Server}.

echo() ->
    {Client, Server} = pair([{packet, 2}]),
    spawn(fun() -> {ok, Text} = gen_tcp:recv(Server, 0), gen_tcp:send(Server, [Text, "!"]) end),
    ok = inet:setopts(Client, [{active, once}]),
    ok = gen_tcp:send(Client, "hi"),
    {ok, Udp} = gen_udp:open(0, [{ip, loopback}]),
    {ok, Port} = inet:port(Udp),
    ok = gen_udp:send(Udp, {127, 0, 0, 1}, Port, "me"),
    {receive {tcp, Client, Echo} -> binary_to_list(Echo) end, receive {udp, Udp, _, _, Me} -> Me end}.

%% One send each way, by processes that have nothing else in common.
crossing() ->
    {Client, Server} = pair([]),
    spawn(fun() -> gen_tcp:send(Client, "up") end),
    spawn(fun() -> gen_tcp:send(Server, "down") end),
    spawn(fun() -> gen_tcp:recv(Server, 2) end),
    spawn(fun() -> gen_tcp:recv(Client, 4) end),
    timer:sleep(10).

unframed() ->
    {Client, Server} = pair([]),
    ok = gen_tcp:send(Client, "hello"),
    {ok, <<"hello">>} = gen_tcp:recv(Server, 0).

joined() ->
    {Client, Server} = pair([]),
    [ok = gen_tcp:send(Client, Word) || Word <- ["one", "two", "three"]],
    {ok, <<"one">>} = gen_tcp:recv(Server, 0).

long() ->
    {Client, Server} = pair([]),
    ok = gen_tcp:send(Client, "more than eight bytes"),
    {ok, _} = gen_tcp:recv(Server, 0).

deadlock() ->
    {Client, Server} = pair([]),
    Peer = spawn(fun() -> register(peer, self()), gen_tcp:recv(Server, 0) end),
    ok = gen_tcp:controlling_process(Server, Peer),
    gen_tcp:recv(Client, 0).

elsewhere() ->
    {ok, Udp} = gen_udp:open(0),
    [gen_tcp:connect({192, 0, 2, 1}, 80, []),
     gen_tcp:connect({16#2001, 16#db8, 0, 0, 0, 0, 0, 1}, 80, []),
     gen_udp:send(Udp, {192, 0, 2, 1}, 53, "?"),
     gen_tcp:connect("example.invalid", 80, []),
     gen_tcp:listen(0, [{ip, {192, 0, 2, 1}}]),
     gen_tcp:connect({127, 0, 0, 1}, 80, [])].

families() ->
    {Client6, Server6} = pair({0, 0, 0, 0, 0, 0, 0, 1}, []),
    ok = gen_tcp:send(Client6, "6"),
    {ok, Both} = gen_tcp:listen(7000, [inet6]),
    {ok, _} = gen_tcp:connect({127, 0, 0, 1}, 7000, []),
    {ok, Mapped} = gen_tcp:accept(Both),
    {ok, {Peer, _}} = inet:peername(Mapped),
    {ok, Named} = gen_tcp:listen(0, [{ifaddr, {local, "door"}}, {active, false}]),
    {ok, Caller} = gen_tcp:connect({local, "door"}, 0, []),
    ok = gen_tcp:send(Caller, "L"),
    {ok, Called} = gen_tcp:accept(Named),
    {gen_tcp:recv(Server6, 1), inet:ntoa(Peer), gen_tcp:recv(Called, 1),
     gen_tcp:connect({local, "wall"}, 0, [])}.

%% The listener is linked to nothing, so only the end of its node frees its address.
nodes() ->
    {ok, Peer, Node} = peer:start(#{name => far}),
    Listener = erpc:call(Node, fun() -> {ok, L} = gen_tcp:listen(7000, []), unlink(L), L end),
    spawn(Node, fun() ->
                        {ok, Socket} = gen_tcp:accept(Listener),
                        gen_tcp:send(Socket, "far"),
                        timer:sleep(infinity)
                end),
    [_, Host] = string:split(atom_to_list(Node), "@"),
    {ok, Socket} = gen_tcp:connect(Host, 7000, [{active, false}]),
    Heard = gen_tcp:recv(Socket, 3),
    peer:stop(Peer),
    {node(Listener) =:= Node, Heard, gen_tcp:recv(Socket, 0), element(1, gen_tcp:listen(7000, []))}.

%% What a recording must replay: a socket as a port.
main() ->
    process_flag(trap_exit, true),
    {Client, Server} = pair([]),
    link(Server),
    Monitor = monitor(port, Server),
    ok = gen_tcp:send(Client, "a"),
    {ok, <<"a">>} = gen_tcp:recv(Server, 1),
    {name, Name} = erlang:port_info(Server, name),
    Server ! {self(), close},
    receive {'DOWN', Monitor, port, Server, normal} -> ok end,
    unlink(Client),
    {Name, node(Client) =:= node(), gen_tcp:recv(Client, 0)}.
