%% The functions of prim_inet that some programs call directly, and what inet says of the machine.
-module(socket_primitives).

-include("sockets.hrl").

main() ->
    apart([fun by_hand/0, fun backend/0, fun machine/0]).

by_hand() ->
    Listener = listen([]),
    Port = port(Listener),
    [{ok, First}, {ok, Second}, {ok, Third}] = [prim_inet:open(tcp, inet, stream) || _ <- "123"],
    ?SHOW({prim_inet:getstatus(First), prim_inet:gettype(First), prim_inet:sockname(First)}),
    ?SHOW({prim_inet:connect(First, ?HERE, Port), prim_inet:connect(First, ?HERE, Port)}),
    {ok, Second, Tag} = prim_inet:async_connect(Second, ?HERE, Port, infinity),
    ?SHOW(receive {inet_async, Second, Tag, Result} -> Result end),
    ?SHOW({prim_inet:connect(Third, {1, 2, 3}, Port, 10), prim_inet:bind(Third, ?HERE, 70000)}),
    {ok, Server} = prim_inet:accept(Listener),
    ?SHOW(prim_inet:accept(Listener, 1000)),
    ?SHOW({prim_inet:send(First, "a"), prim_inet:recv(Server, 1)}),
    ?SHOW(inet:peernames(Server) =:= inet:socknames(First)),
    ?SHOW({is_integer(element(2, inet:getfd(First))), prim_inet:ignorefd(Third, false)}),
    ?SHOW(prim_inet:fdopen(tcp, inet, stream, 999999, true)),
    ?SHOW(erlang:port_call(First, 0, a)),
    ?SHOW({prim_inet:close(First), prim_inet:setpeername(First, undefined)}).

backend() ->
    Options = [{inet_backend, socket}, {ip, ?HERE}, {active, false}],
    {ok, Listener} = gen_tcp:listen(0, Options),
    {ok, Client} = gen_tcp:connect(?HERE, port(Listener), Options),
    {ok, Server} = gen_tcp:accept(Listener),
    ?SHOW({gen_tcp:send(Client, "a"), gen_tcp:recv(Server, 1), gen_tcp:close(Client), gen_tcp:recv(Server, 0)}),
    {ok, Udp} = gen_udp:open(0, Options),
    ?SHOW({gen_udp:send(Udp, ?HERE, port(Udp), "b"), element(3, element(2, gen_udp:recv(Udp, 0)))}).

machine() ->
    ?SHOW({socket:number_of() >= 0, socket:which_sockets(sctp)}),
    ?SHOW(is_list(element(2, inet:gethostname(listen([]))))),
    ?SHOW(lists:member("lo", element(2, inet:getiflist()))),
    ?SHOW(lists:keyfind(addr, 1, proplists:get_value("lo", element(2, inet:getifaddrs())))),
    ?SHOW(element(6, element(2, inet:gethostbyaddr(?HERE)))),
    ?SHOW({inet:getservbyname(no_such_service, tcp), inet:getservbyport(64999, tcp)}).
