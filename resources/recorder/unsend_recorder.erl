%% Runs a program on the BEAM and records it, for us-recorder.c.
%%
%% That passes three file descriptors: 3, whose end tells this to stop, even if Unsend is killed;
%% 4, the job; and 5, for the trace.
-module(unsend_recorder).

-export([main/0]).

-include("unsend_probe.hrl").

-define(POLL_MS, 10).

%% How many polls without news make a run blocked, or a call to the outside one that only waits.
-define(PATIENCE, 20).

-type ending() :: quiet | blocked | halted | stopped | timeout.

-record(watch, {entry :: pid(),
                ports :: [port()],
                noted = 0 :: non_neg_integer(),
                still = 0 :: non_neg_integer()}).

-spec main() -> no_return().
main() ->
    register(?MODULE, self()),
    %% So that no process of the program can keep it from running; the collector likewise.
    process_flag(priority, max),
    process_flag(trap_exit, true),
    ok = unsend_signals:start(),
    _ = open_port({fd, 3, 3}, [in, eof]),
    {ok, Bytes} = file:read_file("/dev/fd/4"),
    Job = binary_to_term(Bytes),
    ok = unsend_routes:set_bifs(map_get(routes, Job)),
    ?KNOWN = ets:new(?KNOWN, [named_table, public, {write_concurrency, true}]),
    Probe = unsend_trace:start("/dev/fd/5"),
    Ending = case prepare(Job) of
                 ok -> run(Job, Probe#probe{delays = map_get(delays, Job)});
                 Failure -> Failure
             end,
    lists:foreach(fun freeze/1, recorded_processes()),
    ok = unsend_trace:close({ended, Ending}),
    _ = (Ending =:= stopped orelse Ending =:= timeout) andalso unsend_signals:end_commands(),
    %% What the terminal has been given is written before it answers.
    _ = [spawn_monitor(io, put_chars, [Device, ""]) || Device <- [user, standard_error]],
    _ = [receive {'DOWN', _, _, _, _} -> ok after 500 -> ok end || _ <- [user, standard_error]],
    halt(0).

%% A call to the outside that it is still in has no result, and replay must not make it.
-spec freeze(pid()) -> ok.
freeze(Pid) ->
    _ = (catch erlang:suspend_process(Pid)),
    _ = [unsend_trace:note(unsend_terms:pid_number(Pid), {unfinished, Module, Function, Arity})
         || {dictionary, Keys} <- [process_info(Pid, dictionary)],
            {?PROBE, {Module, Function, Arity}} <- Keys,
            unsend_routes:is_outside(Module, Function, Arity)],
    ok.

-spec prepare(map()) -> ok | stopped | {failed, binary()}.
prepare(#{packages := {Described, _} = Packages, cache := Cache, call := Call, config := Config}) ->
    _ = [application:set_env(Name, Key, Value, [{persistent, true}])
         || {Name, Env} <- Config, {Key, Value} <- Env],
    Self = self(),
    _ = spawn_link(fun() ->
                           unsend_code:start(unsend_sources:from_packages(Packages), Cache),
                           unsend_elixir_host:boot(Described),
                           Self ! {prepared, unsend_code:load_entry(Call)},
                           unlink(Self)
                   end),
    receive
        {prepared, ok} -> ok;
        {prepared, {error, Text}} -> {failed, unicode:characters_to_binary(Text)};
        {'EXIT', _, Reason} ->
            {failed, unicode:characters_to_binary(io_lib:format("~0tp", [Reason]))};
        stopped -> stopped;
        {_Port, eof} -> stopped
    end.

-spec run(map(), unsend_probe:probe()) -> ending().
run(#{timeout := Timeout}, Probe) ->
    Terminal = unsend_terminal:start(),
    true = unsend_digest:start(),
    ok = code:ensure_modules_loaded([unsend_probe, unsend_digest, unsend_effects, unsend_funs,
                                     unsend_links, unsend_memory, unsend_mirrors, unsend_outside,
                                     unsend_terms, unsend_tracers, erts_debug, seq_trace, io,
                                     io_lib, io_lib_format, io_lib_pretty, unicode]),
    Entry = spawn(fun() -> receive go -> enter(Probe) end end),
    Watch = #watch{entry = Entry, ports = erlang:ports()},
    unsend_trace:note(unsend_probe:know(Entry, {erlang, apply, 2}), {started, Terminal}),
    group_leader(Terminal, Entry),
    1 = unsend_trace:follow(Probe, Entry),
    _ = Timeout =/= infinity andalso erlang:send_after(Timeout, self(), timeout),
    Entry ! go,
    watch(Watch).

-spec enter(unsend_probe:probe()) -> ok.
enter(Probe) ->
    unsend_probe:enter(Probe, {erlang, apply, 2}),
    Value = apply(list_to_atom("unsend_entry"), main, []),
    unsend_probe:note(get(?PROBE), {returned, Value}).

-spec watch(#watch{}) -> ending().
watch(Watch) ->
    receive
        {_Port, eof} -> stopped;
        {'EXIT', Pid, Reason} when is_pid(Pid) -> exit(Reason);
        Ending when Ending =:= halted; Ending =:= stopped; Ending =:= timeout -> Ending
    after ?POLL_MS ->
        {Noted, MayWake} = unsend_trace:survey(),
        Still = if Noted =:= Watch#watch.noted -> Watch#watch.still + 1; true -> 0 end,
        Next = Watch#watch{noted = Noted, still = Still},
        case is_process_alive(Watch#watch.entry) of
            true -> watch_unless(not MayWake andalso is_blocked(Next), blocked, Next);
            false -> watch_unless(is_quiet(Next), quiet, Next)
        end
    end.

-spec watch_unless(boolean(), ending(), #watch{}) -> ending().
watch_unless(true, Ending, _Watch) -> Ending;
watch_unless(false, _Ending, Watch) -> watch(Watch).

-spec is_blocked(#watch{}) -> boolean().
is_blocked(#watch{still = Still, ports = Ports} = Watch) ->
    Still rem ?PATIENCE =:= 2 andalso erlang:ports() -- Ports =:= [] andalso all_are([idle], Watch).

%% Once the entry call has returned, timers no longer keep the run going.
-spec is_quiet(#watch{}) -> boolean().
is_quiet(#watch{still = Still} = Watch) ->
    all_are([idle, timed] ++ [outside || Still >= ?PATIENCE], Watch).

%% Twice, as a process may be woken by one that is looked at after it.
-spec all_are([atom()], #watch{}) -> boolean().
all_are(States, #watch{noted = Noted}) ->
    Fits = fun(Pid) -> lists:member(state(Pid), States) end,
    lists:all(Fits, recorded_processes()) andalso lists:all(Fits, recorded_processes())
        andalso element(1, unsend_trace:survey()) =:= Noted.

-spec state(pid()) -> busy | delayed | idle | outside | timed.
state(Pid) ->
    case process_info(Pid, status) =:= {status, waiting}
        andalso process_info(Pid, [dictionary, current_function]) of
        [{dictionary, Keys}, {current_function, Function}] ->
            Loaders = [code, code_server, erts_internal, unsend_code],
            Loads = is_tuple(Function) andalso lists:member(element(1, Function), Loaders),
            case proplists:get_value(?PROBE, Keys) of
                _ when Loads -> busy;
                {_, _, _} -> outside;
                _ -> proplists:get_value(?WAITING, Keys, idle)
            end;
        _ ->
            busy
    end.

-spec recorded_processes() -> [pid()].
recorded_processes() ->
    lists:filter(fun unsend_probe:is_known/1, processes()).
