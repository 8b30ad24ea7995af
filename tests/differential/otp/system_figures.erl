-module(system_figures).
-include("probe.hrl").

%% The figures are the machine's own, so only their shapes and their growth are compared.
main() -> apart([fun shapes/0, fun node_growth/0, fun process_growth/0, fun flags/0]).

shape(Number) when is_integer(Number) -> integer;
shape(Bytes) when is_binary(Bytes) -> binary;
shape(List) when is_list(List) -> lists:usort([shape(Item) || Item <- List]);
shape(Tuple) when is_tuple(Tuple) -> list_to_tuple([shape(Item) || Item <- tuple_to_list(Tuple)]);
shape(Other) -> Other.

shapes() ->
    ?SHOW({[Kind || {Kind, _} <- erlang:memory()], shape(erlang:memory([ets, total]))}),
    #{total := Total, processes := Processes, system := System} = maps:from_list(erlang:memory()),
    ?SHOW(Total =:= Processes + System),
    [?SHOW(erlang:memory(Bad)) || Bad <- [nothing, [nothing], 1]],
    [?SHOW({Item, shape(erlang:statistics(Item))})
     || Item <- [active_tasks, active_tasks_all, context_switches, exact_reductions,
                 garbage_collection, io, reductions, run_queue, run_queue_lengths,
                 run_queue_lengths_all, runtime, scheduler_wall_time, total_active_tasks,
                 total_run_queue_lengths, wall_clock, nothing]],
    [?SHOW({Item, shape(erlang:system_info(Item))})
     || Item <- [atom_count, dirty_cpu_schedulers, dirty_io_schedulers, dist_buf_busy_limit,
                 end_time, ets_limit, heap_sizes, port_limit, thread_pool_size, os_version, dist,
                 info, loaded, procs]],
    [?SHOW({Item, erlang:system_info(Item)})
     || Item <- [async_dist, compat_rel, context_reductions, driver_version, dynamic_trace,
                 fullsweep_after, garbage_collection, halt_flush_timeout, heap_type, max_heap_size,
                 message_queue_data, min_heap_size, modified_timing_level, multi_scheduling_blockers,
                 nif_version, sequential_tracer, time_correction, trace_control_word, nothing]],
    [?SHOW(shape(process_info(self(), Item)))
     || Item <- [backtrace, catchlevel, garbage_collection_info, memory, total_heap_size]].

grows(Measure, Action) ->
    Before = Measure(),
    Action(),
    Measure() > Before.

node_growth() ->
    Work = fun() -> lists:sum(lists:seq(1, 10000)) end,
    ?SHOW(grows(fun() -> element(1, statistics(reductions)) end, fun() -> elsewhere(Work) end)),
    Table = ets:new(filled, []),
    ?SHOW(grows(fun() -> erlang:memory(ets) end,
                fun() -> ets:insert(Table, [{N} || N <- lists:seq(1, 5000)]) end)),
    Name = fun() -> [list_to_atom("made_" ++ integer_to_list(N)) || N <- lists:seq(1, 100)] end,
    Atoms = erlang:system_info(atom_count),
    elsewhere(Name),
    ?SHOW(erlang:system_info(atom_count) - Atoms >= 100).

process_growth() ->
    Pid = spawn(fun idle/0),
    Item = fun(Who, Name) -> fun() -> element(2, process_info(Who, Name)) end end,
    ?SHOW(grows(Item(Pid, memory), fun() -> Pid ! lists:seq(1, 10000) end)),
    ?SHOW(grows(Item(self(), total_heap_size), fun() -> put(data, lists:seq(1, 100000)) end)),
    ?SHOW(grows(Item(self(), reductions), fun() -> lists:sum(get(data)) end)),
    put(bytes, binary:copy(<<1>>, 12345)),
    ?SHOW(lists:keymember(12345, 2, (Item(self(), binary))())),
    Pid ! stop.

flags() ->
    ?SHOW({erlang:system_monitor(self(), [busy_port]), erlang:system_monitor()}),
    ?SHOW(erlang:system_monitor(self(), [nothing])),
    ?SHOW({erlang:system_monitor(undefined), erlang:system_monitor()}),
    [?SHOW({process_flag(min_heap_size, Words), process_info(self(), min_heap_size)})
     || Words <- [300, 10000, 2000000]],
    ?SHOW(erlang:system_flag(scheduler_wall_time, true)),
    ?SHOW(shape(statistics(scheduler_wall_time))),
    ?SHOW(erlang:system_flag(scheduler_wall_time, false)),
    ?SHOW({erlang:system_flag(trace_control_word, 5), erlang:system_flag(trace_control_word, 0)}).
