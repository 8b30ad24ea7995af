%% Prints an expression with what it gives or raises. Pids and references differ from run to run,
%% so only their kind is shown.
-define(SHOW(Expression), show(??Expression, fun() -> Expression end)).

-compile([export_all, nowarn_export_all]).

show(Text, Fun) ->
    Outcome = try Fun() catch Class:Reason -> {raised, Class, Reason} end,
    io:format("~s~n    ~w~n", [Text, plain(Outcome)]).

plain(Pid) when is_pid(Pid) -> pid;
plain(Ref) when is_reference(Ref) -> ref;
plain(Fun) when is_function(Fun) -> 'fun';
plain([{M, F, _, Where} | _]) when is_atom(M), is_atom(F), is_list(Where) -> stack;
plain([Head | Tail]) -> [plain(Head) | plain(Tail)];
plain(Tuple) when is_tuple(Tuple) -> list_to_tuple(plain(tuple_to_list(Tuple)));
plain(Map) when is_map(Map) -> {map, lists:sort(plain(maps:to_list(Map)))};
plain(Other) -> Other.

%% Runs each fun in a process of its own, so that none sees another's messages or flags.
apart(Funs) ->
    lists:foreach(fun(Fun) -> ok = finish(spawn_monitor(Fun)) end, Funs).

finish({Pid, Monitor}) ->
    receive
        {'DOWN', Monitor, process, Pid, normal} -> ok;
        {'DOWN', Monitor, process, Pid, Reason} -> Reason
    end.

next() -> receive Message -> Message after 5000 -> timed_out end.

mailbox() -> receive Message -> [Message | mailbox()] after 0 -> [] end.

idle() -> receive stop -> ok end.

dead() ->
    {Pid, _} = Started = spawn_monitor(fun() -> ok end),
    finish(Started),
    Pid.

%% What Fun gives in another process.
elsewhere(Fun) ->
    finish(spawn_monitor(fun() -> exit(try Fun() catch error:Reason -> Reason end) end)).
