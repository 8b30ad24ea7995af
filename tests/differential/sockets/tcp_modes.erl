%% The packet and active modes of TCP, and its options.
-module(tcp_modes).

-include("sockets.hrl").

main() ->
    ok = logger:set_primary_config(level, none),
    apart([fun packets/0, fun framing/0, fun passive/0, fun active/0, fun http/0, fun options/0,
           fun addresses/0]).

%% What an active and a passive socket make of some bytes, which come in two parts.
both(Options, Bytes) ->
    {First, Second} = split_binary(Bytes, 1),
    [{Client, _}, {Other, Server}] = [pair([{active, true} | Options]), pair(Options)],
    [ok = gen_tcp:send(Socket, Part) || Socket <- [Client, Other], Part <- [First, Second]],
    [ok = gen_tcp:close(Socket) || Socket <- [Client, Other]],
    {until_closed(), read_all(Server)}.

until_closed() ->
    case next() of
        Last when Last =:= timed_out; element(1, Last) =:= tcp_closed -> [Last];
        Message -> [Message | until_closed()]
    end.

read_all(Socket) ->
    case gen_tcp:recv(Socket, 0, 5000) of
        {ok, Packet} -> [Packet | read_all(Socket)];
        Error -> [Error]
    end.

packets() ->
    ?SHOW(both([{packet, 1}], <<2, "ab", 0, 1, "c", 5, "cut">>)),
    ?SHOW(both([{packet, 2}, list], <<2:16, "ab", 1:16, "c">>)),
    ?SHOW(both([{packet, 4}, {header, 2}], <<3:32, "abc", 2:32, "de", 1:32, "f">>)),
    ?SHOW(both([{packet, 4}, {packet_size, 2}], <<2:32, "ab", 3:32, "abc">>)),
    ?SHOW(both([{packet, line}], <<"one\ntwo\r\n\nrest">>)),
    ?SHOW(both([{packet, line}, {buffer, 4}], <<"a long line\n">>)),
    ?SHOW(both([{packet, sunrm}], <<1:1, 2:31, "ab">>)),
    ?SHOW(both([{packet, asn1}], <<4, 2, "ab", 31, 129, 1, 129, 1, "c">>)),
    ?SHOW(both([{packet, cdr}], <<"GIOP", 1, 0, 1, 0, 2:32/little, "ab">>)),
    ?SHOW(both([{packet, fcgi}], <<1, 5, 1:16, 2:16, 3, 0, "ab", 0, 0, 0>>)),
    ?SHOW(both([{packet, tpkt}], <<3, 0, 6:16, "ab", 4, 0, 6:16, "cd">>)),
    ?SHOW(both([{packet, ssl_tls}], <<23, 3, 3, 2:16, "ab">>)),
    {Client, Server} = pair([{packet, line}]),
    ?SHOW({inet:setopts(Server, [{line_delimiter, $;}, {deliver, port}, list, {active, true}]),
           gen_tcp:send(Client, "one;two\n;"), next(), next()}).

framing() ->
    {Client, Server} = pair([]),
    [?SHOW({inet:setopts(Client, [{packet, Type}]), gen_tcp:send(Client, ["a", <<"b">>]),
            gen_tcp:send(Client, []), settle(), gen_tcp:recv(Server, 0, 0)})
     || Type <- [raw, 1, 2, 4, line, tpkt]],
    ?SHOW(gen_tcp:send(Client, [atom])),
    ?SHOW({inet:getstat(Client, [send_oct]), inet:getstat(Server, [recv_oct, send_pend])}),
    ?SHOW({inet:setopts(Client, [{packet, 1}]), gen_tcp:send(Client, <<0:(8 * 257)>>)}).

passive() ->
    {Client, Server} = pair([]),
    ?SHOW({gen_tcp:recv(Server, 0, 0), gen_tcp:recv(Server, 1, 10)}),
    ok = gen_tcp:send(Client, "abcde"),
    ?SHOW({gen_tcp:recv(Server, 2), gen_tcp:recv(Server, 4, 10), gen_tcp:recv(Server, 1)}),
    ?SHOW({gen_tcp:unrecv(Server, "xy"), gen_tcp:recv(Server, 4)}),
    ok = gen_tcp:send(Client, binary:copy(<<"z">>, 20000)),
    settle(),
    ?SHOW(byte_size(element(2, gen_tcp:recv(Server, 0)))),
    ?SHOW({inet:setopts(Server, [{packet, 2}]), gen_tcp:recv(Server, 1)}),
    {Other, Waiting} = pair([]),
    Me = self(),
    spawn(fun() -> Me ! gen_tcp:recv(Waiting, 3) end),
    settle(),
    ?SHOW({gen_tcp:recv(Waiting, 0, 0), gen_tcp:send(Other, "a"), gen_tcp:send(Other, "bc"), next()}),
    {ok, Tag} = prim_inet:async_recv(Waiting, 0, 10),
    ?SHOW(receive {inet_async, Waiting, Tag, Result} -> Result end),
    {ok, Again} = prim_inet:async_recv(Waiting, 1, -1),
    ?SHOW({gen_tcp:send(Other, "d"), receive {inet_async, Waiting, Again, Data} -> Data end}).

active() ->
    {Client, Server} = pair([{packet, 1}]),
    Set = fun(Mode) -> {inet:setopts(Server, [{active, Mode}]), settled(), inet:getopts(Server, [active])} end,
    ok = gen_tcp:send(Client, [[1, C] || C <- "abcdef"]),
    ?SHOW([Set(Mode) || Mode <- [false, once, 2, 0, -1, 5, 2, -1, -9, 32767, 1, true, 40000]]),
    ?SHOW(gen_tcp:recv(Server, 0, 0)),
    ?SHOW({inet:setopts(Server, [{active, 0}]), mailbox()}).

http() ->
    Request = <<"GET /a?b HTTP/1.1\r\nhost: h\r\nX-long: a\r\n b\r\n\r\nHTTP/1.0 404 Not Found\r\n\r\n??\r\n">>,
    ?SHOW(both([{packet, http}], Request)),
    ?SHOW(both([{packet, http_bin}], Request)),
    ?SHOW(both([{packet, httph_bin}], <<"Accept: */*\r\n\r\n">>)),
    {Client, Server} = pair([{packet, http_bin}]),
    ok = gen_tcp:send(Client, "POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody"),
    ?SHOW([gen_tcp:recv(Server, 0) || _ <- [1, 2, 3]]),
    ?SHOW({inet:setopts(Server, [{packet, raw}]), gen_tcp:recv(Server, 4)}).

options() ->
    Names = [active, buffer, delay_send, deliver, exit_on_close, header, high_watermark, keepalive,
             linger, mode, nodelay, packet, packet_size, reuseaddr, send_timeout,
             send_timeout_close, show_econnreset, read_packets, ipv6_v6only],
    {Client, Server} = pair([{packet, line}, {keepalive, true}, {send_timeout, 70}, {buffer, 99}]),
    ?SHOW([inet:getopts(Socket, Names) || Socket <- [Client, Server]]),
    ?SHOW([inet:getopts(Client, [Name]) || Name <- [unknown, line_delimiter, 7]]),
    ?SHOW([inet:setopts(Client, [Option]) || Option <- [{packet, 3}, {nodelay, 1}, unknown, {a, b}, list]]),
    ?SHOW(gen_tcp:listen(0, [{ip, ?HERE}, {packet, 3}])),
    ?SHOW(maps:get(states, inet:info(Server))).

addresses() ->
    Listener = listen([]),
    Port = port(Listener),
    {ok, Client} = gen_tcp:connect("localhost", Port, [inet]),
    {ok, Server} = gen_tcp:accept(Listener),
    ?SHOW([inet:sockname(Listener), inet:peername(Client), inet:sockname(Server)] -- [{ok, {?HERE, Port}} || _ <- "123"]),
    ?SHOW({inet:peername(Server) =:= inet:sockname(Client), inet:peername(Listener)}),
    ?SHOW([gen_tcp:listen(Port, [{ip, ?HERE} | More]) || More <- [[], [{reuseaddr, true}]]]),
    ?SHOW(gen_tcp:connect(?HERE, port(Client), [])),
    ?SHOW({gen_tcp:accept(Listener, 0), gen_tcp:accept(Listener, 10), gen_tcp:accept(Server, 0)}),
    ?SHOW({gen_tcp:recv(Listener, 0, 0), gen_tcp:send(Listener, "a")}),
    {ok, Tag} = prim_inet:async_accept(Listener, -1),
    ?SHOW({connect(Listener, []), receive {inet_async, Listener, Tag, Result} -> Result end}),
    ?SHOW({inet:getaddr("localhost", inet), inet:getaddr("127.0.0.1", inet), inet:getaddr(?HERE, inet6)}),
    ?SHOW(lists:sort(element(2, inet:ifget("lo", [addr, netmask, mtu])))).
