%% A socket is a port: it has an owner, links and monitors.
-module(socket_ports).

-include("sockets.hrl").

main() ->
    ok = logger:set_primary_config(level, none),
    apart([fun info/0, fun owners/0, fun links/0, fun messages/0]).

info() ->
    {Client, Server} = pair([]),
    ?SHOW({is_port(Client), node(Client) =:= node(), [Client, Server] -- erlang:ports()}),
    ?SHOW({binary_to_term(term_to_binary(Client)) =:= Client, list_to_port(port_to_list(Client)) =:= Client}),
    ?SHOW({gen_tcp:send(Client, "abc"), gen_tcp:recv(Server, 3), [Fact || {Item, _} = Fact <- erlang:port_info(Client), Item =/= id, Item =/= output]}),
    ?SHOW([erlang:port_info(Client, Item) || Item <- [registered_name, monitors, queue_size]]),
    ?SHOW(erlang:port_info(Client, unknown)),
    ?SHOW(erlang:port_info(self())),
    ?SHOW({monitor(port, Client), process_info(self(), [links, monitors]), inet_db:lookup_socket(Server)}),
    ?SHOW({port_close(Client), next(), erlang:port_info(Client), lists:member(Client, erlang:ports())}),
    ?SHOW(port_close(Client)),
    ?SHOW(port_command(Client, "a")),
    ?SHOW(link(Client)),
    ?SHOW({unlink(Client), exit(Client, kill), monitor(port, Client), next()}),
    ?SHOW(monitor(process, Server)).

owners() ->
    Me = self(),
    {Client, Server} = pair([{active, true}, {packet, 1}]),
    Heir = spawn(fun() -> Me ! {heir, [next(), next()]}, idle() end),
    ok = gen_tcp:send(Client, [1, $a]),
    settle(),
    ?SHOW({gen_tcp:controlling_process(Server, Heir), gen_tcp:send(Client, [1, $b]), next()}),
    ?SHOW({gen_tcp:controlling_process(Server, Me), erlang:port_info(Server, links) =:= {links, [Heir]}}),
    ?SHOW({Heir ! stop, gen_tcp:recv(Client, 0), erlang:port_info(Server)}),
    ?SHOW(gen_tcp:controlling_process(Client, dead())).

links() ->
    process_flag(trap_exit, true),
    [begin
         {_, Socket} = pair([]),
         ?SHOW({Reason, elsewhere(fun() -> finish(spawn_monitor(fun() -> link(Socket), exit(Reason) end)) end),
                settled(), erlang:port_info(Socket, name)})
     end || Reason <- [normal, crash]],
    [begin
         {_, Socket} = pair([]),
         ?SHOW({exit(Socket, Reason), settled()})
     end || Reason <- [normal, kill, other]],
    {Closed, Quiet} = pair([]),
    ?SHOW({port_close(Closed), next(), gen_tcp:close(Quiet), settled()}),
    Orphan = elsewhere(fun() -> Listener = listen([]), unlink(Listener), Listener end),
    ?SHOW({settle(), erlang:port_info(Orphan, links), link(Orphan), demonitor(monitor(port, Orphan)),
           port_close(Orphan), settled()}),
    ?SHOW({link(Orphan), next()}).

messages() ->
    process_flag(trap_exit, true),
    {Client, Server} = pair([]),
    [?SHOW({port_command(Client, "ab"), next(), Client ! {self(), {command, "c"}}, next(), gen_tcp:recv(Server, 3)})
     || ?OTP_RELEASE < 26],
    ?SHOW(port_command(Client, [atom])),
    ?SHOW({Client ! {self(), close}, settled()}),
    ?SHOW({Server ! nonsense, settled()}).
