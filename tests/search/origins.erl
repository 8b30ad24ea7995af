%% Nearly every value here is 7, so only the way that it took tells where it is from. A comment
%% names each variable of main/0, or part of one, that the line is the origin of.
-module(origins).
-behaviour(gen_server).
-export([main/0, relay/2, second/2, init/1, handle_call/3, handle_cast/2]).

-record(pair, {left, right}).

main() ->
    Main = self(), % Main
    A = id(7), % A Applied Pair/0 Map/0 Last Thrown Spawned Stored Looped Listed/0 Guessed Kept
    B = id(7), % B Passed Pair/1 Updated/0 Map/1 Captured Sent Listed/1 Row/0 Served Timed Got
    Sum = id(3) + 4, % Sum
    Passed = second(A, B),
    Applied = apply(erlang, apply, [?MODULE, id(second), [B, A]]),
    Pair = #pair{left = A, right = B}, % Pair
    Updated = Pair#pair{left = B},
    Map = maps:put(b, B, #{a => A}),
    Last = lists:last([B, B] ++ [A]),
    Captured = (id(fun(_) -> B end))(A),
    Thrown = try deep(3, A) catch throw:{found, Value} -> Value end,
    Chosen = case id(b) of
                 a -> 7;
                 b -> 7 % Chosen
             end,
    spawn(?MODULE, relay, [Main, {A, B}]),
    Spawned = receive {spawned, X} -> X end,
    spawn(fun() -> Main ! {sent, A, B} end),
    Sent = receive {sent, _, Y} -> Y end,
    spawn(fun() -> Main ! {direct, 7} end), % Direct
    Direct = receive {direct, D} -> D end,
    put(key, A),
    put(other, B),
    Stored = get(key),
    Looped = loop(100001, B, A),
    Listed = [Z || Z <- [A, B]],
    Table = ets:new(table, []), % Table
    ets:insert(Table, [{B, A}, {other, A}]),
    [Row] = ets:lookup(Table, 7),
    ets:insert(Table, {one, A}),
    Guessed = ets:lookup_element(Table, one, 2),
    {ok, Server} = gen_server:start(?MODULE, A, []),
    Kept = gen_server:call(Server, {swap, B}),
    Served = gen_server:call(Server, {swap, A}),
    erlang:send_after(5, Main, {timed, A, B}),
    Timed = receive {timed, _, T} -> T end,
    {_, Got} = lists:keyfind(b, 1, [{a, A}, {b, B}]),
    Unsure = max(A, B), % Unsure
    receive never -> ok end,
    {Sum, Passed, Applied, Updated, Map, Last, Captured, Thrown, Chosen, Spawned, Sent, Stored,
     Looped, Listed, Row, Guessed, Kept, Served, Timed, Got, Unsure, Direct}.

id(Term) -> Term.

second(_, Term) -> Term.

deep(0, Term) -> throw({found, Term});
deep(N, Term) -> [deep(N - 1, Term)].

loop(0, Term, _) -> Term;
loop(N, Term, Other) -> loop(N - 1, id(Other), Term).

relay(Pid, {Term, _}) -> Pid ! {spawned, Term}.

init(State) -> {ok, State}.

handle_call({swap, New}, _From, Old) -> {reply, Old, New}.

handle_cast(_Request, State) -> {noreply, State}.
