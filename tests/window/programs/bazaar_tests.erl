%% Something for each pane: files, a command, a node, a socket, states, a race and a deadlock.
-module(bazaar_tests).
-export([main/0, passing_test/0, racing_test/0, failing_test/0, init/1, handle_call/3]).

-record(till, {total = 0, sales = []}).

main() ->
    {ok, _, Node} = peer:start(#{name => branch, connection => standard_io}),
    _ = monitor(process, spawn(Node, timer, sleep, [infinity])),
    {ok, Listener} = gen_tcp:listen(0, []),
    {ok, Port} = inet:port(Listener),
    {ok, Socket} = gen_tcp:connect({127, 0, 0, 1}, Port, []),
    ok = gen_tcp:send(Socket, os:cmd("date")),
    [{ok, Till}, {ok, Other}] = [gen_server:start(?MODULE, #till{}, []) || _ <- [1, 2]],
    Totals = [gen_server:call(Till, {sell, Price}) || Price <- lists:seq(1, 9)],
    io:format("~p~n", [{Totals, first_of_two()}]),
    gen_server:call(Till, {ask, Other, {ask, Till, {sell, 0}}}, infinity).

passing_test() -> _ = first_of_two().

racing_test() -> 1 = first_of_two().

failing_test() -> {ok, _} = file:read_file("missing").

first_of_two() ->
    Self = self(),
    _ = [spawn(fun() -> Self ! {Self, N} end) || N <- [1, 2]],
    hd([receive {Self, N} -> N end || _ <- [1, 2]]).

init(Till) -> {ok, Till}.

handle_call({sell, Price}, _, #till{total = Total, sales = Sales} = Till) ->
    _ = file:write_file("<sales> " ++ integer_to_list(Price rem 3), <<Price>>, [append, raw]),
    {reply, Total, Till#till{total = Total + Price, sales = [Price | Sales]}};
handle_call({ask, Other, Request}, _, Till) ->
    {reply, gen_server:call(Other, Request, infinity), Till}.
