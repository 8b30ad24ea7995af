%% Programs whose runs differ each time. Each process prints what it saw and reports it, so a replay
%% that goes another way gives another value.
-module(racy).
-behaviour(gen_server).
-export([main/1, init/1, handle_call/3, handle_cast/2, handle_info/2]).

main(Scenarios) ->
    logger:set_primary_config(level, none),
    Seen = [run(Scenario) || Scenario <- Scenarios],
    io:format("~w value ~w~n", [self(), Seen]),
    Seen.

%% In a process of its own, so that one scenario leaves no message or link to the next.
run(Scenario) ->
    [Seen] = together([fun() -> scenario(Scenario) end]),
    Seen.

together(Funs) ->
    Monitors = [element(2, spawn_monitor(fun() -> exit({saw, report(Fun())}) end)) || Fun <- Funs],
    [receive {'DOWN', Monitor, _, _, Reason} -> plain(Reason) end || Monitor <- Monitors].

report(Seen) ->
    io:format("~w saw ~w~n", [self(), plain(Seen)]),
    Seen.

%% References differ from the BEAM's, by design.
plain(Ref) when is_reference(Ref) -> ref;
plain(Tuple) when is_tuple(Tuple) -> list_to_tuple(plain(tuple_to_list(Tuple)));
plain([Head | Tail]) -> [plain(Head) | plain(Tail)];
plain(Other) -> Other.

dawdle() ->
    case rand:uniform(4) of
        1 -> timer:sleep(1);
        2 -> erlang:yield();
        3 -> lists:seq(1, rand:uniform(3000));
        4 -> ok
    end.

take(Ms) ->
    receive Message -> Message after Ms -> none end.

drain() ->
    case take(0) of none -> []; Message -> [Message | drain()] end.

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

times(Count, Fun) ->
    [begin dawdle(), Fun(Index) end || Index <- lists:seq(1, Count)].

pick(Items) ->
    lists:nth(rand:uniform(length(Items)), Items).

scenario(messages) ->
    Self = self(),
    _ = [spawn(fun() -> times(5, fun(I) -> Self ! pick([same, {N, I}]) end) end) || N <- [1, 2, 3]],
    times(18, fun(_) -> receive {2, _} = Second -> Second after 0 -> take(1) end end);
scenario(monitors) ->
    times(8, fun(_) ->
                     Pid = spawn(fun() -> dawdle(), exit(done) end),
                     dawdle(),
                     Monitor = monitor(process, Pid),
                     receive {'DOWN', Monitor, _, _, Reason} -> Reason
                     after rand:uniform(2) - 1 ->
                             {demonitor(Monitor, [info | pick([[], [flush]])]), drain()}
                     end
             end);
scenario(calls) ->
    {ok, Server} = gen_server:start(?MODULE, 0, []),
    Call = fun(_) ->
                   Request = pick([next, next, next, slow, next, next, next, stop]),
                   try {gen_server:call(Server, Request, pick([0, 1, 1000])), drain()}
                   catch exit:{Why, _} -> Why
                   end
           end,
    Seen = together([fun() -> times(5, Call) end || _ <- [1, 2, 3]]),
    exit(Server, kill),
    Seen;
scenario(counters) ->
    Table = ets:new(counters, [public]),
    Atomic = atomics:new(1, []),
    ets:insert(Table, {sum, 0}),
    Add = fun(I) ->
                  [{_, Sum}] = ets:lookup(Table, sum),
                  dawdle(),
                  ets:insert(Table, [{sum, Sum + 1}, {{self(), I}, make_ref()}]),
                  {Sum, ets:update_counter(Table, exact, 1, {exact, 0}),
                   atomics:add_get(Atomic, 1, I)}
          end,
    {together([fun() -> times(4, Add) end || _ <- [1, 2, 3]]),
     ets:tab2list(Table), ets:first(Table)};
scenario(names) ->
    Use = fun(I) ->
                  attempt(pick([fun() -> register(racy, self()) end, fun() -> unregister(racy) end,
                                fun() -> whereis(racy) end, fun() -> racy ! I end,
                                fun() -> monitor(process, racy) end, fun drain/0]))
          end,
    together([fun() -> times(rand:uniform(8), Use) end || _ <- [1, 2, 3, 4]]);
scenario(kills) ->
    Self = self(),
    process_flag(trap_exit, true),
    Table = ets:new(progress, [public]),
    Busy = fun Loop(I) ->
                   ets:update_counter(Table, self(), 1, {self(), 0}),
                   _ = I rem 20 =:= 0 andalso (Self ! {self(), I}),
                   _ = I > 60 andalso take(infinity),
                   Loop(I + 1)
           end,
    Victims = [spawn_link(fun() -> Busy(1) end) || _ <- [1, 2, 3]],
    _ = [spawn(fun() -> dawdle(), exit(Pid, Reason) end) || Pid <- Victims, Reason <- [kill, stop]],
    {[receive {'EXIT', Pid, Reason} -> Reason end || Pid <- Victims], drain(), ets:tab2list(Table)};
scenario(timers) ->
    Start = erlang:monotonic_time(),
    Timers = times(6, fun(I) -> erlang:send_after(rand:uniform(3) - 1, self(), pick([ring, I])) end),
    {[{take(0), erlang:cancel_timer(Timer)} || Timer <- Timers], take(2), drain(),
     erlang:monotonic_time() - Start, erlang:unique_integer()};
scenario(references) ->
    Self = self(),
    Make = [fun make_ref/0, fun() -> make_ref() end, fun() -> monitor(process, Self) end,
            fun() -> element(2, spawn_monitor(fun dawdle/0)) end, fun alias/0,
            fun() -> erlang:send_after(0, nobody, ring) end],
    _ = [spawn(fun() -> times(4, fun(I) -> Self ! {(pick(Make))(), {N, I}} end) end) || N <- [1, 2, 3]],
    gb_trees:values(gb_trees:from_orddict(lists:sort([take(infinity) || _ <- lists:seq(1, 12)])));
scenario(supervisor) ->
    process_flag(trap_exit, true),
    {ok, Top} = supervisor:start_link(?MODULE, pick([one_for_one, one_for_all, rest_for_one])),
    Acts = [fun(Name) -> gen_server:call(Name, pick([next, next, slow, stop]), pick([1, 1000])) end,
            fun(Name) -> exit(whereis(Name), pick([kill, shutdown])) end,
            fun(Name) -> gen_server:cast(Name, poke) end,
            fun(Name) -> supervisor:terminate_child(Top, Name) end,
            fun(Name) -> supervisor:restart_child(Top, Name) end],
    Use = fun(_) -> attempt(fun() -> (pick(Acts))(pick([left, right])) end) end,
    Seen = together([fun() -> times(4, Use) end || _ <- [1, 2, 3]]),
    exit(Top, shutdown),
    receive {'EXIT', Top, Reason} -> {Seen, Reason} end;
scenario(tables) ->
    Self = self(),
    Acts = [fun() -> ets:new(shared, [named_table, public | pick([[], [{heir, Self, left}]])]) end,
            fun() -> ets:insert(shared, {self()}) end, fun() -> ets:info(shared, owner) end,
            fun() -> ets:member(shared, self()) end, fun() -> ets:delete(shared) end,
            fun() -> ets:give_away(shared, Self, gift) end, fun() -> register(owner, self()) end,
            fun() -> exit(whereis(owner), kill) end],
    Use = fun(_) -> attempt(pick(Acts)) end,
    Seen = together([fun() -> times(rand:uniform(8), Use) end || _ <- [1, 2, 3, 4]]),
    {Seen, drain(), attempt(fun() -> ets:delete(shared) end)};
scenario(aliases) ->
    Echo = fun Loop() -> receive {Alias, I} -> dawdle(), Alias ! I, Loop(); stop -> ok end end,
    Server = spawn(Echo),
    Ask = fun(I) ->
                  Alias = pick([alias(), alias([reply]),
                                monitor(process, Server, [{alias, reply_demonitor}])]),
                  Server ! pick([{Alias, I}, {Alias, I}, {Alias, I}, {Alias, I}, stop]),
                  self() ! {own, I},
                  {take(0), take(pick([0, 1])), unalias(Alias), demonitor(Alias, [info]), take(0)}
          end,
    Seen = together([fun() -> times(4, Ask) end || _ <- [1, 2]]),
    exit(Server, kill),
    Seen;
scenario(signals) ->
    Peers = [spawn(fun() -> receive {Others, Parent} -> meddle(Others, Parent) end end)
             || _ <- [1, 2, 3, 4]],
    Monitors = [monitor(process, Pid) || Pid <- Peers],
    _ = [Pid ! {Peers, self()} || Pid <- Peers],
    {[receive {'DOWN', Monitor, _, _, Reason} -> Reason end || Monitor <- Monitors],
     drain()}.

meddle(Peers, Parent) ->
    Acts = [fun link/1, fun unlink/1, fun(Pid) -> monitor(process, Pid) end, fun is_process_alive/1,
            fun(Pid) -> exit(Pid, pick([normal, normal, boom])) end, fun(Pid) -> Pid ! self() end,
            fun(_) -> process_flag(trap_exit, true) end, fun(_) -> take(1) end, fun(_) -> drain() end,
            fun(_) -> process_flag(trap_exit, pick([true, false])) end,
            fun(Pid) -> process_info(Pid, trap_exit) end],
    times(rand:uniform(8),
          fun(_) -> Parent ! attempt(fun() -> (pick(Acts))(pick(Peers)) end) end),
    exit(pick([normal, done])).

init(Count) when is_integer(Count) ->
    {ok, Count};
init(Strategy) ->
    {ok, {#{strategy => Strategy, intensity => 3},
          [#{id => Name, start => {gen_server, start_link, [{local, Name}, ?MODULE, 0, []]}}
           || Name <- [left, right]]}}.

handle_call(next, _From, Count) -> {reply, Count, Count + 1};
handle_call(slow, _From, Count) -> timer:sleep(1), {reply, late, Count, hibernate};
handle_call(stop, _From, Count) -> {stop, normal, Count}.

handle_cast(_Request, Count) -> {noreply, Count}.

handle_info(_Message, Count) -> {noreply, Count}.
