%% Programs whose result hangs on a variant, each as small as brute force needs.
-module(variants).
-compile([export_all, nowarn_export_all]).

dice() -> rand:uniform(3) + rand:uniform(2).

stamps() ->
    Main = self(),
    [spawn(fun() -> Main ! {Name, erlang:unique_integer([monotonic])}, ok end) || Name <- [a, b]],
    Own = erlang:unique_integer([monotonic]),
    Stamps = [{Own, c} | [receive {Name, Stamp} -> {Stamp, Name} end || Name <- [a, b]]],
    [Name || {_, Name} <- lists:sort(Stamps)].

tick() -> erlang:monotonic_time(millisecond) =:= erlang:monotonic_time(millisecond).

link_after_kill() ->
    {_, Monitor} = spawn_monitor(fun() ->
        Victim = spawn(fun() -> receive never -> ok end end),
        exit(Victim, kill),
        exit(try link(Victim) of true -> receive never -> ok end catch error:noproc -> raised end)
    end),
    receive {'DOWN', Monitor, _, _, Reason} -> Reason end.

owner() ->
    Main = self(),
    Owner = spawn(fun() ->
        register(keeper, self()),
        [ets:new(Name, [named_table]) || Name <- [first, second]],
        Main ! ready
    end),
    receive ready -> Owner end.

held(keeper) -> whereis(keeper) =/= undefined;
held(Table) -> ets:whereis(Table) =/= undefined.

%% Tables go in the order of their making, and the name goes last.
exit_order() -> _ = owner(), [held(What) || What <- [first, second, keeper]].
exit_order_reversed() -> _ = owner(), [held(What) || What <- [keeper, second, first]].

%% These three promise that all is gone.
after_alive() -> is_process_alive(owner()) orelse {held(keeper), held(first)}.

after_down() ->
    Monitor = monitor(process, owner()),
    Named = held(keeper),
    receive {'DOWN', Monitor, _, _, Reason} -> {Reason, Named, held(keeper)} end.

after_exit_message() ->
    process_flag(trap_exit, true),
    link(owner()),
    Named = held(keeper),
    receive {'EXIT', _, Reason} -> {Reason, Named, held(keeper)} end.

%% Whether a watcher that has heard of an exit can tell another before that one has.
first_news(Watch, IsEarlier) ->
    Main = self(),
    Dying = spawn(fun() -> receive stop -> ok end end),
    _ = IsEarlier andalso monitor(process, Dying),
    Other = spawn(fun() ->
        process_flag(trap_exit, true),
        Watch(Dying),
        Main ! watching,
        Main ! tag(take())
    end),
    receive watching -> IsEarlier orelse monitor(process, Dying) end,
    Dying ! stop,
    receive {'DOWN', _, _, _, _} -> Other ! hearsay end,
    receive Tag when is_atom(Tag) -> Tag end.

links_first() -> first_news(fun link/1, true).
older_monitor_first() -> first_news(fun(Pid) -> monitor(process, Pid) end, false).
newer_monitor_last() -> first_news(fun(Pid) -> monitor(process, Pid) end, true).

late_noproc() ->
    Monitor = monitor(process, spawn(fun() -> ok end)),
    receive {'DOWN', Monitor, _, _, noproc} -> at_once
    after 0 -> receive {'DOWN', Monitor, _, _, Reason} -> Reason end
    end.

watch_while(Meanwhile) ->
    Victim = spawn(fun() -> receive never -> ok end end),
    Killer = spawn(fun() -> receive go -> exit(Victim, kill) end end),
    Monitor = monitor(process, Victim),
    Meanwhile(Victim),
    Killer ! go,
    receive {'DOWN', Monitor, _, _, Reason} -> Reason end.

held_monitor() -> watch_while(fun(_) -> ok end).
monitor_sent_along() -> watch_while(fun(Victim) -> Victim ! hello end).
monitor_sent_at_a_wait() -> watch_while(fun(_) -> timer:sleep(1) end).

token() ->
    Table = ets:new(slots, [public, ordered_set]),
    ets:insert(Table, [{N, N =:= 1} || N <- lists:seq(1, 1001)]),
    {_, Monitor} = spawn_monitor(fun() -> ets:insert(Table, [{1, false}, {1001, true}]) end),
    Count = ets:select_count(Table, [{{'_', true}, [], [true]}]),
    receive {'DOWN', Monitor, _, _, _} -> Count end.

start(Node, Connect) -> unsend:start_node(Node, sociable, Connect, #{}).

take() -> receive Message -> Message after 500 -> nothing end.

%% The name is registered only because of what the sender did after its send.
late_name() ->
    Main = self(),
    start(b@host, true),
    Far = spawn(b@host, fun() -> receive go -> register(far, self()), Main ! take(), ok end end),
    Relay = spawn(fun() -> receive go -> Far ! go end end),
    {far, b@host} ! hello,
    Relay ! go,
    receive Taken -> Taken end.

%% Neither a later message of the sender overtakes a late one, nor does its end.
late_in_order() ->
    Main = self(),
    start(b@host, true),
    Far = spawn(b@host, fun() ->
        receive {watch, Pid} -> monitor(process, Pid), Pid ! watching end,
        register(far, self()),
        Main ! [tag(take()), tag(take()), tag(take())],
        ok
    end),
    spawn(fun() -> Far ! {watch, self()}, receive watching -> {far, b@host} ! 1, Far ! 2 end end),
    receive Taken -> Taken end.

tag(Message) when is_tuple(Message) -> element(1, Message);
tag(Message) -> Message.

%% The two nodes are first connected by the send.
nodeup_first() ->
    Main = self(),
    [unsend:start_node(Node, aloof, true, #{}) || Node <- [b@host, c@host]],
    Far = spawn(b@host, fun() ->
        unsend:monitor_nodes(true, none, visible),
        Main ! ready,
        Main ! [tag(take()), tag(take())],
        ok
    end),
    receive ready -> spawn(c@host, fun() -> Far ! hello end) end,
    receive Taken -> Taken end.

stopper_killed() ->
    start(b@host, true),
    unsend:monitor_node(b@host, true),
    Stopper = spawn(fun() -> unsend:stop_node(b@host) andalso unsend:report_stop(b@host) end),
    exit(Stopper, kill),
    Message = tag(take()),
    {Message, unsend:is_running(b@host), is_process_alive(Stopper)}.

%% Sockets

pair(Options) ->
    {ok, Listener} = prim_inet:open(tcp, inet, stream, [binary | Options]),
    ok = prim_inet:listen(Listener),
    {ok, Address} = prim_inet:sockname(Listener),
    {ok, Client} = prim_inet:open(tcp, inet, stream),
    ok = prim_inet:connect(Client, Address, 0, infinity),
    {ok, Server} = prim_inet:accept(Listener),
    {Client, Server}.

%% The sizes of the reads that bring so many bytes.
sizes(_Read, 0) -> [];
sizes(Read, Left) -> Size = byte_size(Read()), [Size | sizes(Read, Left - Size)].

stream() ->
    {Client, Server} = pair([]),
    spawn(fun() -> prim_inet:send(Client, "ab"), prim_inet:send(Client, "c") end),
    sizes(fun() -> element(2, prim_inet:recv(Server, 0)) end, 3).

active_stream() ->
    {Client, _} = pair([{active, true}]),
    spawn(fun() -> prim_inet:send(Client, "a"), prim_inet:send(Client, "bc") end),
    sizes(fun() -> receive {tcp, _, Bytes} -> Bytes end end, 3).

%% Two senders keep their order on one socket, and a message may overtake both.
socket_order() ->
    {Client, _} = pair([{active, true}, {packet, line}]),
    Me = self(),
    spawn(fun() ->
                  prim_inet:send(Client, "a\n"),
                  spawn(fun() -> prim_inet:send(Client, "b\n"), Me ! m end)
          end),
    [receive {tcp, _, <<Letter, _>>} -> Letter; m -> $m end || _ <- [1, 2, 3]].

close_under_recv() ->
    {Client, Server} = pair([]),
    spawn(fun() -> prim_inet:send(Client, "a") end),
    spawn(fun() -> prim_inet:close(Server) end),
    element(2, prim_inet:recv(Server, 1)).

rival_readers() ->
    {Client, Server} = pair([]),
    Main = self(),
    spawn(fun() -> prim_inet:send(Client, "a") end),
    [spawn(fun() -> Main ! {N, element(2, prim_inet:recv(Server, 1))} end) || N <- [1, 2]],
    timer:sleep(100),
    [receive {N, Result} -> Result after 0 -> waits end || N <- [1, 2]].

owner_dies() ->
    {Client, Server} = pair([{active, once}]),
    process_flag(trap_exit, true),
    spawn(fun() -> link(Client), prim_inet:send(Client, "a"), exit(shutdown) end),
    [receive {tcp, Server, _} -> data; {'EXIT', Client, _} -> exit end || _ <- [1, 2]].
