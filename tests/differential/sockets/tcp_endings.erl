%% Closing, shutting down and resetting a connection, and sends that have to wait.
-module(tcp_endings).

-include("sockets.hrl").

main() ->
    apart([fun passive_close/0, fun active_close/0, fun sending_after_close/0, fun half_close/0,
           fun resets/0, fun waiters/0, fun full/0, fun sendfile/0, fun states/0]).

passive_close() ->
    {Client, Server} = pair([]),
    ?SHOW({gen_tcp:send(Client, "abc"), gen_tcp:close(Client), gen_tcp:close(Client)}),
    ?SHOW({gen_tcp:recv(Client, 0), gen_tcp:send(Client, "a"), inet:setopts(Client, [binary]),
           inet:getopts(Client, [active]), inet:port(Client), inet:peername(Client),
           gen_tcp:shutdown(Client, write), gen_tcp:controlling_process(Client, self())}),
    ?SHOW([gen_tcp:recv(Server, 2) || _ <- "123"]),
    ?SHOW({[gen_tcp:send(Server, "a") || _ <- "12"], inet:peername(Server), erlang:port_info(Server, name)}),
    ?SHOW({inet:setopts(Server, [{active, once}]), settled(), erlang:port_info(Server, name)}).

active_close() ->
    process_flag(trap_exit, true),
    [begin
         {Client, Server} = pair([{active, true} | Options]),
         monitor(port, Server),
         ?SHOW({gen_tcp:close(Client), lists:sort(settled()), erlang:port_info(Server, name),
                gen_tcp:send(Server, "a"), gen_tcp:close(Server), settled()})
     end || Options <- [[], [{exit_on_close, false}]]].

sending_after_close() ->
    [begin
         {Client, Server} = pair(Options),
         ok = gen_tcp:close(Client),
         ?SHOW({[{settle(), gen_tcp:send(Server, "a")} || _ <- "123"],
                [gen_tcp:recv(Server, 0, 0) || _ <- "12"]})
     end || Options <- [[], [{show_econnreset, true}]]].

half_close() ->
    {Client, Server} = pair([{exit_on_close, false}]),
    ?SHOW({gen_tcp:send(Client, "ask"), gen_tcp:shutdown(Client, write)}),
    ?SHOW({gen_tcp:recv(Server, 3), gen_tcp:recv(Server, 0), gen_tcp:recv(Server, 0)}),
    ?SHOW({gen_tcp:send(Server, "answer"), gen_tcp:recv(Client, 6), gen_tcp:send(Client, "more")}),
    {Other, Deaf} = pair([]),
    ?SHOW({gen_tcp:shutdown(Deaf, read_write), gen_tcp:recv(Deaf, 0), gen_tcp:recv(Other, 0)}).

resets() ->
    [begin
         {Client, Server} = pair(Options),
         ok = inet:setopts(Client, [{linger, {true, 0}}]),
         ?SHOW({Options, gen_tcp:close(Client), settled(), gen_tcp:recv(Server, 0, 0)})
     end || Active <- [false, true], Shown <- [false, true],
            Options <- [[{active, Active}, {show_econnreset, Shown}]]],
    {Unread, Sender} = pair([{show_econnreset, true}]),
    ?SHOW({gen_tcp:send(Sender, "a"), settle(), gen_tcp:close(Unread), gen_tcp:recv(Sender, 0)}),
    Listener = listen([]),
    Unaccepted = connect(Listener, [{show_econnreset, true}]),
    ?SHOW({gen_tcp:close(Listener), gen_tcp:recv(Unaccepted, 0), gen_tcp:accept(Listener)}).

waiters() ->
    Me = self(),
    Listener = listen([]),
    {_, Server} = pair([]),
    Doomed = spawn(fun() -> gen_tcp:accept(Listener) end),
    settle(),
    spawn(fun() -> Me ! {first, gen_tcp:accept(Listener)} end),
    settle(),
    spawn(fun() -> Me ! {second, gen_tcp:accept(Listener)} end),
    spawn(fun() -> Me ! {recv, gen_tcp:recv(Server, 0)} end),
    ?SHOW({exit(Doomed, kill), settle(), gen_tcp:recv(connect(Listener, []), 0), next()}),
    ?SHOW({gen_tcp:close(Listener), next(), gen_tcp:close(Server), next()}).

full() ->
    Chunk = binary:copy(<<"x">>, 1 bsl 20),
    Fill = fun Fill(Socket) ->
                   case gen_tcp:send(Socket, Chunk) of ok -> Fill(Socket); Error -> Error end
           end,
    {_, Server} = pair([{send_timeout, 30}, {send_timeout_close, true}]),
    ?SHOW({Fill(Server), gen_tcp:send(Server, "a")}),
    {Reader, Writer} = pair([]),
    Me = self(),
    spawn(fun() -> Me ! lists:usort([gen_tcp:send(Writer, Chunk) || _ <- lists:seq(1, 32)]) end),
    ?SHOW({settled(), gen_tcp:recv(Reader, 1 bsl 20) =:= {ok, Chunk}, settled(),
           byte_size(element(2, gen_tcp:recv(Reader, 31 bsl 20))), next()}).

sendfile() ->
    Path = filename:join(code:lib_dir(kernel), "include/inet.hrl"),
    {ok, Text} = file:read_file(Path),
    {Client, Server} = pair([]),
    ?SHOW({file:sendfile(Path, Client) =:= {ok, byte_size(Text)}, gen_tcp:recv(Server, byte_size(Text)) =:= {ok, Text}}),
    {ok, File} = file:open(Path, [read, raw, binary]),
    ?SHOW({file:sendfile(File, Client, 3, 5, []), gen_tcp:recv(Server, 5), file:position(File, cur)}),
    ?SHOW(file:sendfile("/no/such/file", Client)).

%% Servers read the first byte of TCP_INFO to see whether the client has gone.
states() ->
    State = fun(Socket) -> inet:getopts(Socket, [{raw, 6, 11, 1}]) end,
    {Client, Server} = pair([]),
    ?SHOW({State(listen([])), State(Server), gen_tcp:close(Client), settle(), State(Server)}).
