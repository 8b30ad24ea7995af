%% Each kind of mark and arrow.
-module(gallery).
-export([main/0, markup/0, crowd/1, families/0, serve/0, talk/0]).
-export([init/1, handle_call/3, handle_cast/2]).

main() ->
    Main = self(),
    Table = ets:new(stock, [public]),
    register(boss, Main),
    {Clerk, Ref} = spawn_monitor(fun() -> clerk(Table) end),
    Idler = spawn(fun() -> receive never -> ok end end),
    Victim = spawn(fun() -> receive never -> ok end end),
    ets:insert(Table, {tea, 3}),
    Clerk ! {order, tea},
    receive {left, N} -> io:format("~b left~n", [N]) end,
    receive {'DOWN', Ref, _, _, _} -> Clerk ! too_late end,
    Idler ! unread,
    exit(Victim, kill),
    erlang:send_after(10, Main, ring),
    receive ring -> ok end,
    Main ! note,
    process_flag(trap_exit, true),
    catch unregister(nobody),
    receive note -> ok end,
    receive after 5 -> done end.

clerk(Table) ->
    receive
        {order, What} ->
            [{_, N}] = ets:lookup(Table, What),
            whereis(boss) ! {left, N - 1},
            1 = N
    end.

markup() ->
    Reader = spawn(fun() -> receive _ -> ok end end),
    Reader ! '<b>&"é"</b>',
    io:put_chars([1, 16#ffff, "]]>"]).

crowd(N) ->
    Main = self(),
    [spawn(fun() -> Main ! {hello, I} end) || I <- lists:seq(1, N)],
    [receive {hello, _} -> ok end || _ <- lists:seq(1, N)],
    ok.

families() ->
    [spawn(fun() -> crowd(2) end) || _ <- [first, second]].

serve() ->
    {ok, Server} = gen_server:start(?MODULE, none, []),
    gen_server:cast(Server, rest),
    gen_server:call(Server, {square, 4}).

init(State) -> {ok, State}.
handle_call({square, X}, _From, State) -> {reply, X * X, State}.
handle_cast(rest, State) -> {noreply, State}.

talk() ->
    {ok, Listener} = gen_tcp:listen(7000, [binary, {active, false}]),
    spawn(fun() ->
                  {ok, Socket} = gen_tcp:connect({127, 0, 0, 1}, 7000, [binary]),
                  gen_tcp:send(Socket, "ping"),
                  receive {tcp, Socket, Answer} -> Answer end
          end),
    {ok, Socket} = gen_tcp:accept(Listener),
    {ok, Question} = gen_tcp:recv(Socket, 4),
    gen_tcp:send(Socket, Question),
    gen_tcp:recv(Socket, 0).
