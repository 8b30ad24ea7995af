%% What erlang:memory/0, statistics/1, system_info/1 and system_flag/2 answer. There is no BEAM to
%% measure, so the figures are those of a small idle node, plus what the program has added.
-module(unsend_system).

-export([memory/0, memory/1, statistics/1, info/1, flag/2, get_monitor/0, set_monitor/1]).
-export([release/0]).

-define(PROCESS_BYTES, 2688).
-define(ATOM_BYTES, 32).
-define(BOOT_ATOMS, 10000).

%% A call takes about so many steps.
-define(STEPS_PER_REDUCTION, 2).

-spec memory() -> [{atom(), pos_integer()}].
memory() ->
    #{processes := Count} = unsend_runtime:usage(),
    Processes = 4000000 + Count * ?PROCESS_BYTES,
    Atoms = info(atom_count) * ?ATOM_BYTES,
    Tables = 340000 + 8 * lists:sum([Words || Table <- ets:all(),
                                              Words <- [ets:info(Table, memory)],
                                              is_integer(Words)]),
    {Binaries, Code, Other} = {65536, 5600000, 4000000},
    System = Atoms + Binaries + Code + Tables + Other,
    [{total, Processes + System}, {processes, Processes}, {processes_used, Processes},
     {system, System}, {atom, Atoms}, {atom_used, Atoms}, {binary, Binaries}, {code, Code},
     {ets, Tables}].

-spec memory(atom() | [atom()]) -> pos_integer() | [{atom(), pos_integer()}].
memory(Kind) when is_atom(Kind) ->
    [{_, Bytes}] = memory([Kind]),
    Bytes;
memory(Kinds) when length(Kinds) >= 0 ->
    All = memory(),
    [case lists:keyfind(Kind, 1, All) of false -> error(badarg, [Kinds]); Found -> Found end
     || Kind <- Kinds];
memory(Other) ->
    error(badarg, [Other]).

-spec statistics(term()) -> term().
statistics(Clock) when Clock =:= wall_clock; Clock =:= runtime ->
    since_last(Clock, erlang:monotonic_time() div 1000000);
statistics(Item) when Item =:= reductions; Item =:= exact_reductions ->
    since_last(Item, 1 + map_get(steps, unsend_runtime:usage()) div ?STEPS_PER_REDUCTION);
statistics(context_switches) ->
    {1 + map_get(events, unsend_runtime:usage()), 0};
statistics(garbage_collection) ->
    Words = map_get(steps, unsend_runtime:usage()),
    {1 + Words div 1000, 1000 + Words, 0};
statistics(io) -> {{input, 0}, {output, 0}};
statistics(Item) when Item =:= run_queue; Item =:= total_run_queue_lengths;
                      Item =:= total_run_queue_lengths_all -> 0;
statistics(run_queue_lengths) -> [0, 0, 0];
statistics(run_queue_lengths_all) -> [0, 0, 0, 0];
statistics(Item) when Item =:= total_active_tasks; Item =:= total_active_tasks_all -> 1;
statistics(active_tasks) -> [1, 0, 0];
statistics(active_tasks_all) -> [1, 0, 0, 0];
statistics(scheduler_wall_time) -> measure_schedulers(3);
statistics(scheduler_wall_time_all) -> measure_schedulers(3 + info(dirty_io_schedulers));
statistics(microstate_accounting) ->
    Idle = maps:from_keys([aux, check_io, emulator, gc, other, port, sleep], 0),
    [#{id => 1, type => scheduler, counters => Idle#{emulator := get_busy_time()}}];
statistics(Other) ->
    error(badarg, [Other]).

-spec since_last(atom(), integer()) -> {integer(), integer()}.
since_last(Item, Now) -> {Now, Now - swap(Item, 0, Now)}.

-spec swap(atom(), Value, Value) -> Value.
swap(Name, Default, Value) ->
    unsend_runtime:update_setting({?MODULE, Name}, Default, fun(_) -> Value end).

-spec get_setting(atom(), Value) -> Value.
get_setting(Name, Default) ->
    unsend_runtime:update_setting({?MODULE, Name}, Default, fun(Old) -> Old end).

%% A step takes a nanosecond.
-spec get_busy_time() -> non_neg_integer().
get_busy_time() -> map_get(steps, unsend_runtime:usage()).

%% Only the first is ever busy.
-spec measure_schedulers(pos_integer()) -> [{pos_integer(), integer(), integer()}] | undefined.
measure_schedulers(Count) ->
    case get_setting(scheduler_wall_time, false) of
        true ->
            Busy = get_busy_time(),
            Total = max(Busy, erlang:monotonic_time()),
            [{1, Busy, Total} | [{Id, 0, Total} || Id <- lists:seq(2, Count)]];
        false ->
            undefined
    end.

-spec info(term()) -> term().
info(otp_release) -> integer_to_list(?OTP_RELEASE);
info(version) -> lists:last(string:split(code:lib_dir(erts), "-", trailing));
info(system_version) ->
    "Erlang/OTP " ++ info(otp_release) ++ " [erts-" ++ info(version) ++ "] [Unsend]\n";
info(system_architecture) -> unsend:architecture();
info(process_count) -> unsend_runtime:count_processes();
info(ets_count) -> length(ets:all());
info(port_count) -> length(erlang:ports());
info(atom_count) ->
    %% The atoms that a process has made count from its next event on.
    _ = unsend_runtime:usage(),
    ?BOOT_ATOMS + unsend_runtime:count_made_atoms();
info(system_logger) ->
    case unsend:system_logger() of
        default -> whereis(logger_proxy);
        Logger -> Logger
    end;
info(Item) when Item =:= fullsweep_after; Item =:= min_heap_size; Item =:= min_bin_vheap_size ->
    lists:keyfind(Item, 1, info(garbage_collection));
info(max_heap_size) ->
    maps:from_list([{size, 0}, {kill, true}, {error_logger, true}]
                   ++ [{include_shared_binaries, false} || release() >= 26]);
info(trace_control_word) -> get_setting(trace_control_word, 0);
info(Source) when Source =:= os_monotonic_time_source; Source =:= os_system_time_source ->
    [{function, clock_gettime}, {resolution, 1000000}, {parallel, yes},
     {time, if Source =:= os_system_time_source -> erlang:system_time();
               true -> erlang:monotonic_time()
            end}];
info(allocated_areas) ->
    #{atom := Atoms, code := Code, ets := Tables} = maps:from_list(memory()),
    [{atom_space, Atoms, Atoms}, {loaded_code, Code}, {ets_misc, Tables}];
%% As on a BEAM that was started with +Mea min.
info({Item, Allocator}) when Item =:= allocator orelse Item =:= allocator_sizes,
                             is_atom(Allocator) -> false;
%% These four are parts of a crash dump.
info(procs) -> dump([["=proc:", pid_to_list(Pid)] || Pid <- processes()]);
info(loaded) -> dump(["=loaded_modules" | [["=mod:", atom_to_binary(M)] || M <- erlang:loaded()]]);
info(dist) ->
    dump([io_lib:format("=node:~w", [node()])
          | [["=visible_node:", atom_to_binary(Node)] || Node <- nodes()]]);
info(info) ->
    dump(["=memory" | [io_lib:format("~w: ~w", [Kind, Bytes]) || {Kind, Bytes} <- memory()]]);
info(Item) ->
    case maps:merge(constants(), later_constants(release())) of
        #{Item := Value} -> Value;
        #{} -> error(badarg, [Item])
    end.

-spec dump([unicode:chardata()]) -> binary().
dump(Lines) -> unicode:characters_to_binary([[Line, $\n] || Line <- Lines]).

-spec constants() -> map().
constants() ->
    Topology = [{processor, {logical, 0}}],
    #{build_type => opt, emu_type => opt, emu_flavor => emu, debug_compiled => false,
      machine => "BEAM", os_type => {unix, linux}, os_version => {6, 1, 0}, endian => little,
      wordsize => 8, {wordsize, internal} => 8, {wordsize, external} => 8, creation => 0,
      c_compiler_used => {gnuc, {12, 2, 0}}, compat_rel => ?OTP_RELEASE,
      driver_version => "3.3", nif_version => "2.16", dynamic_trace => none,
      dynamic_trace_probes => false, lock_checking => false, lock_counting => false,
      dist_ctrl => [], break_ignored => false, modified_timing_level => undefined,
      sequential_tracer => {sequential_tracer, false},

      %% With one, code that starts a worker for each scheduler would run nothing side by side.
      smp_support => true, threads => true, thread_pool_size => 1, schedulers => 2,
      schedulers_online => 2, scheduler_id => 1, schedulers_state => {2, 2, 2},
      dirty_cpu_schedulers => 1, dirty_cpu_schedulers_online => 1, dirty_io_schedulers => 10,
      all_schedulers_state => [{normal, 2, 2, 2}, {dirty_cpu, 1, 1, 1}, {dirty_io, 10, 10, 10}],
      scheduler_bind_type => unbound, scheduler_bindings => {unbound, unbound},
      multi_scheduling => enabled,
      multi_scheduling_blockers => [], normal_multi_scheduling_blockers => [],
      context_reductions => 4000, logical_processors => 1, logical_processors_online => 1,
      logical_processors_available => 1, cpu_quota => unknown, update_cpu_info => unchanged,
      cpu_topology => Topology, {cpu_topology, used} => Topology,
      {cpu_topology, detected} => Topology, {cpu_topology, defined} => undefined,
      kernel_poll => true, eager_check_io => true,
      check_io => [[{name, erts_poll}, {max_fds, 1024}]],

      start_time => 0, end_time => 1 bsl 61 - 1, time_warp_mode => no_time_warp,
      time_offset => final, time_correction => true, tolerant_timeofday => enabled,

      atom_limit => 1048576, process_limit => 1048576, port_limit => 65536, ets_limit => 8192,
      dist_buf_busy_limit => 1048576, delayed_node_table_gc => 60, port_parallelism => false,
      outstanding_system_requests_limit => 2,

      heap_type => private, message_queue_data => on_heap,
      heap_sizes => [12, 38, 51, 90, 142, 233, 376, 610, 987, 1598, 2586, 4185, 6772, 10958],
      garbage_collection => [{max_heap_size, 0}, {min_bin_vheap_size, 46422}, {min_heap_size, 233},
                             {fullsweep_after, 65535}],
      alloc_util_allocators => [], allocator => {undefined, [], [], []}}.

-spec later_constants(integer()) -> map().
later_constants(25) -> #{};
later_constants(26) -> #{async_dist => false, nif_version => "2.17"};
later_constants(Release) ->
    #{async_dist => false, halt_flush_timeout => infinity,
      nif_version => if Release < 29 -> "2.17"; true -> "2.18" end}.

%% ?OTP_RELEASE, for code that the compiler would call dead on some release.
-spec release() -> integer().
release() -> list_to_integer(info(otp_release)).

%% A flag that only tunes the BEAM is kept, and changes nothing.
-spec flag(term(), term()) -> term().
flag(backtrace_depth, Depth) when is_integer(Depth), Depth >= 0 ->
    swap(backtrace_depth, 8, min(Depth, 64));
flag(Flag, On) when Flag =:= scheduler_wall_time orelse Flag =:= microstate_accounting,
                    is_boolean(On) ->
    swap(Flag, false, On);
flag(microstate_accounting, reset) ->
    get_setting(microstate_accounting, false);
flag(trace_control_word, Word) when is_integer(Word), Word >= 0 ->
    swap(trace_control_word, 0, Word);
flag(Flag, Count) when Flag =:= schedulers_online; Flag =:= dirty_cpu_schedulers_online ->
    _ = is_integer(Count) andalso Count >= 1 andalso Count =< info(Flag)
        orelse error(badarg, [Flag, Count]),
    info(Flag);
flag(system_logger, Logger) when is_pid(Logger); Logger =:= undefined ->
    Old = info(system_logger),
    unsend:set_system_logger(Logger),
    Old;
flag(system_logger, logger) ->
    flag(system_logger, whereis(logger));
flag(Flag, _Value) when is_atom(Flag); is_tuple(Flag) ->
    unsend:refuse(runtime, io_lib:format("erlang:system_flag(~w)", [Flag]));
flag(Flag, Value) ->
    error(badarg, [Flag, Value]).

%% Nothing here collects garbage, holds up a scheduler or fills a port, so the monitor hears nothing.
-spec get_monitor() -> {pid(), list()} | undefined.
get_monitor() ->
    case get_setting(monitor, undefined) of
        {Pid, _} = Monitor -> case is_process_alive(Pid) of true -> Monitor; false -> undefined end;
        undefined -> undefined
    end.

-spec set_monitor(term()) -> {pid(), list()} | undefined.
set_monitor(Monitor) ->
    New = case Monitor of
              undefined -> undefined;
              {_, []} -> undefined;
              {Pid, Options} when is_pid(Pid), node(Pid) =:= node(), length(Options) > 0 ->
                  _ = is_process_alive(Pid) andalso lists:all(fun is_monitored/1, Options)
                      orelse error(badarg, [Monitor]),
                  Monitor;
              _ -> error(badarg, [Monitor])
          end,
    Old = get_monitor(),
    _ = swap(monitor, undefined, New),
    Old.

-spec is_monitored(term()) -> boolean().
is_monitored({long_message_queue, _}) ->
    unsend:refuse(tracing, "erlang:system_monitor/2 (long_message_queue)");
is_monitored({Event, Limit}) ->
    lists:member(Event, [long_gc, long_schedule, large_heap]) andalso is_integer(Limit);
is_monitored(Event) ->
    Event =:= busy_port orelse Event =:= busy_dist_port.
