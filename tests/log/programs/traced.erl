%% Traces its own processes, and prints what it is told, with names in place of pids.
-module(traced).
-export([main/0, work/1, double/1]).

main() ->
    Worker = spawn(?MODULE, work, [self()]),
    {flags, []} = erlang:trace_info(Worker, flags),
    1 = erlang:trace(Worker, true, [send, 'receive', procs, call]),
    1 = erlang:trace_pattern({?MODULE, double, 1}, [{'_', [], [{return_trace}]}], [local]),
    {tracer, Tracer} = erlang:trace_info(Worker, tracer),
    Tracer = self(),
    {flags, Flags} = erlang:trace_info(Worker, flags),
    io:format("~w~n", [lists:sort(Flags)]),
    ask(Worker, {double, 4}),
    ask(Worker, child),

    1 = erlang:trace(Worker, false, [send, 'receive', procs]),
    1 = erlang:trace(Worker, true, [set_on_spawn, arity, monotonic_timestamp]),
    ask(Worker, child),
    1 = erlang:trace(Worker, false, [all]),
    {tracer, []} = erlang:trace_info(Worker, tracer),
    ask(Worker, {double, 5}),

    0 = erlang:trace(new_processes, true, [call]),
    ask(Worker, child),
    erlang:trace(all, false, [all]),
    ask(Worker, child),
    [badarg, badarg] = [try erlang:trace(Pid, true, [Flag]) catch error:Why -> Why end
                        || {Pid, Flag} <- [{Worker, nonsense}, {dead(), send}]],
    ok.

work(Parent) ->
    receive
        {double, N} ->
            Parent ! {done, double(N)};
        child ->
            {_, Monitor} = spawn_monitor(?MODULE, double, [1]),
            receive {'DOWN', Monitor, _, _, _} -> Parent ! {done, child} end
    end,
    work(Parent).

double(N) -> 2 * N.

dead() ->
    {Pid, Monitor} = spawn_monitor(fun() -> ok end),
    receive {'DOWN', Monitor, _, _, _} -> Pid end.

ask(Worker, Request) ->
    Worker ! Request,
    receive {done, _} -> ok end,
    Delivered = erlang:trace_delivered(all),
    receive {trace_delivered, all, Delivered} -> ok end,
    io:format("~w: ~w~n", [Request, name(flush(), Worker)]).

flush() ->
    receive
        Event when element(1, Event) =:= trace -> [Event | flush()];
        Event when element(1, Event) =:= trace_ts ->
            true = is_integer(element(tuple_size(Event), Event)),
            [erlang:delete_element(tuple_size(Event), Event) | flush()]
    after 0 -> []
    end.

name(Worker, Worker) -> worker;
name(Pid, _) when Pid =:= self() -> main;
name(Pid, _) when is_pid(Pid) -> child;
name(Ref, _) when is_reference(Ref) -> ref;
name(Tuple, Worker) when is_tuple(Tuple) -> list_to_tuple(name(tuple_to_list(Tuple), Worker));
name(List, Worker) when is_list(List) -> [name(Item, Worker) || Item <- List];
name(Other, _) -> Other.
