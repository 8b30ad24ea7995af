-module(shop).
-export([main/0, picky/0, patient/0, failing/0, asking/0, stock/0, remote/0]).

-record(order, {item, amount}).

main() ->
    Keeper = spawn(fun() -> keep(0) end),
    register(keeper, Keeper),
    keeper ! {buy, self(), 2},
    Total = receive {sold, Sum} -> Sum end,
    io:format("sold ~w~n", [Total]),
    unregister(keeper),
    Keeper ! close,
    Total.

keep(Sold) ->
    receive
        {buy, From, N} ->
            From ! {sold, Sold + N},
            keep(Sold + N);
        close ->
            ok
    end.

picky() ->
    Wanted = 7,
    Messages = [{sell, 1}, {buy, 8}, {buy, 7, 7}, {count, -1}, #order{item = tea}, #{}],
    [self() ! Message || Message <- Messages],
    receive
        {buy, Wanted} -> ok;
        {count, N} when N > 0 -> ok;
        #order{item = cake} -> ok;
        #{key := _} -> ok
    end.

patient() ->
    erlang:send_after(500, self(), ring),
    receive ring -> rang after 1000 -> gave_up end.

failing() ->
    Victim = spawn(fun() -> receive never -> ok end end),
    io:format("one "),
    io:format("line~nand another~n"),
    spawn(fun() -> link(Victim), divide(1, 0) end),
    ok.

divide(A, B) ->
    A / B.

asking() ->
    Name = io:get_line("Name? "),
    {Name, io:get_line("More? ")}.

stock() ->
    Table = ets:new(stock, []),
    ets:insert(Table, {tea, 1}),
    ets:insert(Table, {cake, 2}),
    ets:insert(Table, {tea, 3}),
    receive never -> ok end.

remote() ->
    {ok, Node} = slave:start(host, branch),
    slave:stop(Node).
