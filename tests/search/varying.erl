%% Failures that no schedule alone brings about.
-module(varying).
-export([dice/0, seeded/0, many_dice/0, wide_dice/0, kept_state/0, elapsed/0, stamps/0]).
-export([held_monitor/0, round_trips/2]).
-export([half_gone/0, token/1, late_name/0, far_monitor/0, far_nodes/0, far_name/0, timed/1]).

dice() -> true = rand:uniform(6) =/= 3.

seeded() ->
    rand:seed(exsss, 7),
    is_float(rand:uniform()).

many_dice() -> length([rand:uniform(6) || _ <- lists:seq(1, 100)]).

wide_dice() -> false = rand:uniform(1 bsl 40) =:= rand:uniform(1 bsl 40).

kept_state() ->
    _ = rand:uniform(2),
    State = rand:seed_s(rand:export_seed()),
    {Number, _} = rand:uniform_s(1000, State),
    Number = rand:uniform(1000),
    ok.

elapsed() ->
    Start = erlang:monotonic_time(millisecond),
    Start = erlang:monotonic_time(millisecond),
    ok.

timed(Count) ->
    Main = self(),
    Names = lists:seq(1, Count),
    [spawn(fun() -> Main ! element(2, timer:tc(fun() -> Name end)) end) || Name <- Names],
    lists:sum([receive Name -> Name end || _ <- Names]).

stamps() ->
    Main = self(),
    [spawn(fun() -> Main ! {Name, erlang:unique_integer([monotonic])} end) || Name <- [a, b]],
    [A, B] = [receive {Name, Stamp} -> Stamp end || Name <- [a, b]],
    true = A < B.

half_gone() ->
    Main = self(),
    spawn(fun() -> register(keeper, self()), ets:new(kept, [named_table]), Main ! ready end),
    receive ready -> ets:whereis(kept) =:= undefined andalso register(keeper, self()) end.

token(Size) ->
    Table = ets:new(slots, [public, ordered_set]),
    ets:insert(Table, [{N, N =:= 1} || N <- lists:seq(1, Size)]),
    {_, Monitor} = spawn_monitor(fun() -> ets:insert(Table, [{1, false}, {Size, true}]) end),
    Count = length(ets:match(Table, {'$1', true})),
    receive {'DOWN', Monitor, _, _, _} -> Count end.

late_name() ->
    Main = self(),
    {ok, Node} = slave:start(host, b),
    Far = spawn(Node, fun() ->
        register(far, self()),
        Main ! ready,
        receive leave -> unregister(far) end,
        receive hello -> Main ! greeted end
    end),
    Relay = spawn(fun() -> receive leave -> Far ! leave end end),
    receive ready -> {far, Node} ! hello end,
    Relay ! leave,
    receive greeted -> ok end.

far_monitor() ->
    {ok, Node} = slave:start(host, b),
    Far = spawn(Node, fun() -> receive stop -> ok end end),
    Relay = spawn(fun() -> receive stop -> Far ! stop end end),
    Monitor = monitor(process, Far),
    Relay ! stop,
    receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end.

held_monitor() ->
    Near = spawn(fun() -> receive stop -> ok end end),
    Relay = spawn(fun() -> receive stop -> Near ! stop end end),
    Monitor = monitor(process, Near),
    Relay ! stop,
    receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end.

round_trips(N, Timeout) ->
    {ok, Listener} = gen_tcp:listen(0, [{active, false}, {packet, 1}]),
    {ok, Port} = inet:port(Listener),
    {ok, Client} = gen_tcp:connect({127, 0, 0, 1}, Port, [{active, false}, {packet, 1}]),
    {ok, Server} = gen_tcp:accept(Listener),
    spawn(fun() -> [gen_tcp:send(Server, element(2, gen_tcp:recv(Server, 0)))
                    || _ <- lists:seq(1, N)] end),
    [{ok, {ok, "a"}} = {gen_tcp:send(Client, "a"), gen_tcp:recv(Client, 0, Timeout)}
     || _ <- lists:seq(1, N)],
    ok.

far_nodes() ->
    [{ok, _}, {ok, Node}] = [slave:start(host, Name) || Name <- [b, c]],
    [_, _] = rpc:call(Node, erlang, nodes, []).

far_name() ->
    {ok, Node} = slave:start(host, b),
    Far = spawn(Node, fun() -> receive go -> register(far, self()) end end),
    monitor(process, {far, Node}),
    spawn(fun() -> Far ! go end),
    ok.
