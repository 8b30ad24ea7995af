%% Datagrams.
-module(udp_sockets).

-include("sockets.hrl").

main() ->
    apart([fun passive/0, fun active/0, fun connected/0]).

open(Options) ->
    {ok, Socket} = gen_udp:open(0, [{ip, ?HERE} | Options]),
    Socket.

%% The number of the sender's port differs from run to run.
from(Socket, Term) ->
    Port = port(Socket),
    Hide = fun Hide(Part) when Part =:= Port -> sender;
               Hide(Part) when is_tuple(Part) -> list_to_tuple(Hide(tuple_to_list(Part)));
               Hide([Head | Tail]) -> [Hide(Head) | Hide(Tail)];
               Hide(Part) -> Part
           end,
    Hide(Term).

passive() ->
    [A, B] = [open([{active, false}]), open([binary, {active, false}, {buffer, 4}])],
    ?SHOW({gen_udp:recv(B, 0, 0), gen_udp:recv(B, 0, 10)}),
    ?SHOW([gen_udp:send(A, ?HERE, port(B), Data) || Data <- ["ab", [], "too long", <<0:(8 * 65508)>>]]),
    ?SHOW({gen_udp:send(A, {?HERE, port(B)}, "c"), gen_udp:send(A, "localhost", port(B), "d")}),
    ?SHOW(from(A, [gen_udp:recv(B, 0, 1000) || _ <- "12345"])),
    ?SHOW(gen_udp:open(port(A), [{ip, ?HERE}])),
    ?SHOW({inet:peername(A), erlang:port_info(A, name), inet:getopts(A, [mode, read_packets, nodelay])}),
    ?SHOW({gen_udp:close(A), gen_udp:recv(A, 0), gen_udp:send(A, ?HERE, port(B), "a")}).

active() ->
    [A, B] = [open([]), open([{active, 2}])],
    [ok = gen_udp:send(A, ?HERE, port(B), [C]) || C <- "abcd"],
    ?SHOW(from(A, settled())),
    ?SHOW(from(A, {inet:setopts(B, [{active, once}]), settled(), gen_udp:recv(B, 0)})),
    ?SHOW(gen_udp:recv(A, 0, 0)),
    Me = self(),
    Heir = spawn(fun() -> Me ! {heir, next()} end),
    ?SHOW(from(B, {gen_udp:controlling_process(A, Heir), gen_udp:send(B, ?HERE, port(A), "e"), next()})).

connected() ->
    [A, B, Stranger] = [open([{active, false}]) || _ <- "123"],
    ?SHOW({gen_udp:connect(A, ?HERE, port(B)), gen_udp:send(A, "a"), from(A, gen_udp:recv(B, 0))}),
    ?SHOW(from(B, inet:peername(A))),
    ?SHOW({gen_udp:connect(Stranger, ?HERE, port(A)), gen_udp:send(Stranger, "b"),
           gen_udp:recv(Stranger, 0, 1000), gen_udp:recv(A, 0, 10)}).
