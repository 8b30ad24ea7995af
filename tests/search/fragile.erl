%% Programs that are right in every schedule, and some of which a fault breaks.
-module(fragile).
-export([takeover/0, ledger/1, unwatched/0, watched/0, careless/0, strict/0, resent/0, two_copies/0]).
-export([talk/0, shared_name/0]).

start(Name) ->
    {ok, Peer, Node} = peer:start(#{name => Name, connection => standard_io}),
    {Peer, Node}.

idle() -> receive stop -> ok end.

%% Fails only if the link comes back.
takeover() ->
    {_, Node} = start(boss),
    {Leader, Ref} = spawn_monitor(Node, fun idle/0),
    Role = receive {'DOWN', Ref, process, _, _} -> leads after 1000 -> follows end,
    true = {Role, rpc:call(Node, erlang, is_process_alive, [Leader])} =/= {leads, true}.

%% What the node has acknowledged must be on the disk.
ledger(Sync) ->
    {_, Node} = start(bank),
    ok = erpc:call(Node, fun() ->
                                 {ok, File} = file:open("ledger", [write, raw]),
                                 ok = file:write(File, "paid"),
                                 ok = if Sync -> file:sync(File); true -> ok end
                         end),
    timer:sleep(100),
    {ok, <<"paid">>} = file:read_file("ledger").

unwatched() ->
    Main = self(),
    spawn(fun() -> Main ! done end),
    receive done -> ok end.

watched() ->
    {_, Ref} = spawn_monitor(fun() -> exit(done) end),
    receive {'DOWN', Ref, _, _, Reason} -> done = Reason end.

careless() ->
    _ = file:write_file("note", "text"),
    timer:sleep(100),
    {ok, <<"text">>} = file:read_file("note").

strict() ->
    ok = file:write_file("note", "text"),
    {ok, <<"text">>} = file:read_file("note").

two_copies() ->
    _ = [file:write_file(Name, "text") || Name <- ["one", "two"]],
    timer:sleep(100),
    [_ | _] = [Name || Name <- ["one", "two"], file:read_file(Name) =:= {ok, <<"text">>}].

%% An order whose answer is lost is placed again.
resent() ->
    Orders = counters:new(1, []),
    {ok, Listener} = gen_tcp:listen(4000, [{active, false}, {packet, 1}]),
    spawn(fun() -> serve(gen_tcp:accept(Listener), Listener, Orders) end),
    order(),
    1 = counters:get(Orders, 1).

serve({ok, Socket}, Listener, Orders) ->
    _ = gen_tcp:recv(Socket, 0) =:= {ok, "buy"} andalso counters:add(Orders, 1, 1),
    _ = gen_tcp:send(Socket, "ok"),
    serve(gen_tcp:accept(Listener), Listener, Orders);
serve({error, _}, _, _) ->
    ok.

order() ->
    {ok, Socket} = gen_tcp:connect({127, 0, 0, 1}, 4000, [{active, false}, {packet, 1}]),
    _ = gen_tcp:send(Socket, "buy"),
    gen_tcp:recv(Socket, 0) =:= {ok, "ok"} orelse order().

%% What gets from one node to another, three times over.
talk() ->
    [{Peer, _}, {_, Far}] = [start(Name) || Name <- [near, far]],
    Echo = spawn(Far, fun Echo() -> receive {From, Term} -> From ! Term, Echo() end end),
    Probe = fun() ->
                    Echo ! {self(), back},
                    {receive back -> back after 10 -> lost end, net_adm:ping(Far),
                     rpc:call(Far, erlang, abs, [-1])}
            end,
    [begin timer:sleep(1000), io:format("~w~n", [peer:call(Peer, erlang, apply, [Probe, []])]) end
     || _ <- [1, 2, 3]],
    ok.

%% Who has the name in the eyes of each node, once they have had the chance to meet again.
shared_name() ->
    [{A, _}, {B, Node}] = [start(Name) || Name <- [a, b]],
    pong = peer:call(A, net_adm, ping, [Node]),
    Claim = fun() -> global:register_name(boss, spawn(fun idle/0), fun(_, X, Y) -> min(X, Y) end) end,
    [begin
         timer:sleep(1000),
         _ = peer:call(A, net_adm, ping, [Node]),
         timer:sleep(1000),
         _ = [peer:call(Peer, erlang, apply, [Claim, []]) || Peer <- [A, B]],
         io:format("~w~n", [[node(peer:call(Peer, global, whereis_name, [boss])) || Peer <- [A, B]]])
     end || _ <- [1, 2, 3]],
    ok.
