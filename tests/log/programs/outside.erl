%% Reaches the outside in each way that a recording must keep.
-module(outside).
-export([main/1]).

main(Path) ->
    {ok, Text} = file:read_file(Path),
    {ok, Listener} = gen_tcp:listen(0, [binary, {ip, loopback}, {active, false}]),
    {ok, Port} = inet:port(Listener),
    ok = gen_tcp:controlling_process(Listener, spawn(fun() -> serve(Listener) end)),
    {ok, Socket} = gen_tcp:connect({127, 0, 0, 1}, Port, [binary, {active, true}]),
    ok = gen_tcp:send(Socket, Text),
    Echo = receive {tcp, Socket, Data} -> Data end,
    Typed = io:get_line("name? "),
    Big = maps:from_list([{list_to_atom([Key]), Key} || Key <- lists:seq($0, $z)]),
    Order = maps:fold(fun(Key, _, Keys) -> [Key | Keys] end, maps:keys(Big), Big),
    Refused = try os:getenv(1) catch error:Reason -> Reason end,
    io:format("~ts ~p~n", [Echo, make_ref()]),
    {binary_to_list(Echo), Typed, os:cmd("echo command"), Refused, erlang:phash2(Order)}.

%% It is still waiting for a second client when the run ends.
serve(Listener) ->
    {ok, Socket} = gen_tcp:accept(Listener),
    {ok, Data} = gen_tcp:recv(Socket, 0),
    ok = gen_tcp:send(Socket, string:uppercase(Data)),
    serve(Listener).
