%% A table of mnesia's on three nodes, one of which is away for a while.
-module(ledger).
-export([main/0]).

main() ->
    Nodes = [First, Second, Third] = [start(Name) || Name <- [a, b, c]],
    ok = erpc:call(First, mnesia, create_schema, [Nodes]),
    [ok = erpc:call(Node, mnesia, start, []) || Node <- Nodes],
    {atomic, ok} = erpc:call(First, mnesia, create_table, [count, [{disc_copies, Nodes}]]),
    [add(Node) || Node <- Nodes],
    stopped = erpc:call(Third, mnesia, stop, []),
    add(Second),
    ok = erpc:call(Third, mnesia, start, []),
    ok = erpc:call(Third, mnesia, wait_for_tables, [[count], 5000]),
    erpc:call(Third, mnesia, dirty_read, [count, total]).

start(Name) ->
    {ok, _Peer, Node} = peer:start(#{name => Name}),
    Node.

add(Node) ->
    Add = fun() ->
                  Total = lists:sum([N || {count, total, N} <- mnesia:read(count, total, write)]),
                  mnesia:write({count, total, Total + 1})
          end,
    {atomic, ok} = erpc:call(Node, mnesia, sync_transaction, [Add]).
