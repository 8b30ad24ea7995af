%% Every socket here is on the loopback interface, and talks only to others of the same test.
-include("../otp/probe.hrl").

-undef(SHOW).
-define(SHOW(Expression), show(??Expression, fun() -> without_ports(Expression) end)).
-define(HERE, {127, 0, 0, 1}).

without_ports(Port) when is_port(Port) -> port;
without_ports([Head | Tail]) -> [without_ports(Head) | without_ports(Tail)];
without_ports(Tuple) when is_tuple(Tuple) -> list_to_tuple(without_ports(tuple_to_list(Tuple)));
without_ports(Other) -> Other.

listen(Options) ->
    {ok, Listener} = gen_tcp:listen(0, [{ip, ?HERE}, binary, {active, false} | Options]),
    Listener.

connect(Listener, Options) ->
    {ok, Socket} = gen_tcp:connect(?HERE, port(Listener), [binary, {active, false} | Options]),
    Socket.

port(Socket) ->
    {ok, Port} = inet:port(Socket),
    Port.

%% The client is raw and passive. The options are those of the server.
pair(Options) ->
    Listener = listen(Options),
    Client = connect(Listener, [{nodelay, true}]),
    {ok, Server} = gen_tcp:accept(Listener),
    ok = gen_tcp:close(Listener),
    {Client, Server}.

%% Gives the kernel and the driver time to do all that they will.
settle() -> timer:sleep(40).

settled() ->
    settle(),
    mailbox().
