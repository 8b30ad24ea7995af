%% The program's own tracing. A process can have only one tracer, and that is the collector. So the
%% collector turns on the program's flags beside its own, and passes on what they ask for.
-module(unsend_tracers).

%% In place of the functions of module erlang.
-export([trace/3, trace_info/2, trace_delivered/1]).
%% For a new process, and for the collector.
-export([await_flags/0, answer/2, relay/2]).
-export_type([tracers/0]).

-include("unsend_probe.hrl").

%% Under `new' is what new processes start with.
-type tracers() :: #{pid() | new => setting()}.
-type setting() :: {Tracer :: pid() | [], Flags :: [atom()]}.

%% These are always on, or else done here.
-define(EMULATED, [procs, set_on_spawn, set_on_first_spawn, timestamp, monotonic_timestamp,
                   strict_monotonic_timestamp, set_on_link, set_on_first_link]).

-define(ALL, [arity, call, exiting, garbage_collection, 'receive', return_to, running, scheduler_id,
              send, silent | ?EMULATED]).

-spec trace(term(), term(), term()) -> non_neg_integer().
trace(Ports, On, Flags) when is_port(Ports); Ports =:= ports; Ports =:= existing_ports;
                             Ports =:= new_ports ->
    erlang:trace(Ports, On, Flags);
trace(Targets, On, Options) when is_boolean(On), length(Options) >= 0 ->
    {Tracers, Given} = lists:partition(fun is_tuple/1, Options),
    Flags = lists:usort(lists:flatmap(fun(all) -> ?ALL; (Flag) -> [Flag] end, Given)),
    _ = On andalso Given -- [set_on_link, set_on_first_link] =/= Given andalso error(notsup),
    case lists:last([{tracer, if On -> self(); true -> any end} | Tracers]) of
        {tracer, Tracer} when is_pid(Tracer); not On -> ask({trace, Targets, On, Tracer, Flags});
        _ -> error(notsup)
    end;
trace(Targets, On, Options) ->
    erlang:trace(Targets, On, Options).

-spec trace_info(term(), term()) -> term().
trace_info(Target, Item) when is_pid(Target); Target =:= new; Target =:= new_processes ->
    case erlang:trace_info(Target, Item) of
        undefined -> undefined;
        _ -> ask({info, if is_pid(Target) -> Target; true -> new end, Item})
    end;
trace_info(Target, Item) ->
    erlang:trace_info(Target, Item).

-spec trace_delivered(term()) -> reference().
trace_delivered(Target) ->
    ok = unsend_trace:request(flush),
    erlang:trace_delivered(Target).

%% From OTP 27 a child that inherits flags does not get those of new processes.
-spec await_flags() -> term().
await_flags() ->
    case persistent_term:get(?MODULE, false) of
        true ->
            put(?WAITING, delayed),
            ok = unsend_trace:request(flush),
            erase(?WAITING);
        false ->
            ok
    end.

-spec ask(term()) -> term().
ask(Request) ->
    case unsend_trace:request({?MODULE, Request}) of
        badarg -> error(badarg);
        Reply -> Reply
    end.

-spec answer(term(), tracers()) -> {Reply :: term(), tracers()}.
answer({info, Target, Item}, Tracers) ->
    {Tracer, Flags} = find(Target, Tracers),
    {{Item, if Item =:= flags -> Flags; true -> Tracer end}, Tracers};
answer({trace, Targets, On, Tracer, Flags}, Tracers) ->
    Changed = [{Target, Setting} || Flags -- ?ALL =:= [], not On orelse is_process_alive(Tracer),
                                    Target <- list_targets(Targets),
                                    Setting <- change(find(Target, Tracers), On, Tracer, Flags),
                                    install(Target, Setting)],
    case Changed of
        [] when is_pid(Targets); On -> {badarg, Tracers};
        _ -> {length([Pid || {Pid, _} <- Changed, is_pid(Pid)]),
              maps:merge(Tracers, maps:from_list(Changed))}
    end.

-spec list_targets(term()) -> [pid() | new].
list_targets(New) when New =:= new; New =:= new_processes -> [new];
list_targets(All) when All =:= all; All =:= processes -> [new | list_targets(existing)];
list_targets(Existing) when Existing =:= existing; Existing =:= existing_processes ->
    %% The recorder's processes are linked to one of these two.
    Roots = [self(), whereis(unsend_recorder)],
    processes() -- [Pid || Root <- Roots, Pid <- element(2, process_info(Root, links))];
list_targets(Pid) -> [Pid || is_pid(Pid)].

%% A tracer that has exited traces nothing.
-spec find(pid() | new, tracers()) -> setting().
find(Target, Tracers) ->
    case Tracers of
        #{Target := {Tracer, [_ | _]} = Setting} ->
            case is_process_alive(Tracer) of true -> Setting; false -> {[], []} end;
        #{} ->
            {[], []}
    end.

%% Returns none if the process has another tracer.
-spec change(setting(), boolean(), pid() | any, [atom()]) -> [setting()].
change({Old, _}, _On, Tracer, _Flags) when Old =/= [], Tracer =/= Old, Tracer =/= any -> [];
change({_, Had}, true, Tracer, Flags) -> [{Tracer, lists:umerge(Had, Flags)}];
change({Old, Had}, false, _Tracer, Flags) -> [{Old, Had -- Flags}].

%% Fails for a process that has exited, or that something which is not recorded traces.
-spec install(pid() | new, setting()) -> boolean().
install(Target, {_, Flags}) ->
    Targets = case Target of
                  new -> persistent_term:put(?MODULE, Flags =/= []), new_processes;
                  Pid -> Pid
              end,
    try
        %% First, since it also takes away the tracer of new processes.
        _ = erlang:trace(Targets, false, (?ALL -- ?EMULATED) -- Flags),
        _ = erlang:trace(Targets, true, [{tracer, self()} | ?OWN_FLAGS ++ (Flags -- ?EMULATED)]),
        true
    catch
        error:badarg -> false
    end.

%% Takes in one of the BEAM's trace messages.
-spec relay(tuple(), tracers()) -> tracers().
relay(_Event, Tracers) when map_size(Tracers) =:= 0 ->
    Tracers;
relay(Event, Before) ->
    [trace_ts, Pid, Kind | Rest] = tuple_to_list(Event),
    Tracers = if Kind =:= spawned -> inherit(Pid, hd(Rest), Before); true -> Before end,
    {Tracer, Flags} = find(Pid, Tracers),
    _ = lists:member(flag_of(Kind), [any || Flags =/= []] ++ Flags) andalso not is_ours(Kind, Rest)
        andalso (Tracer ! stamp([Pid, Kind | lists:map(fun restore/1, lists:droplast(Rest))],
                                lists:last(Rest), Flags)),
    if Kind =:= exit -> maps:remove(Pid, Tracers); true -> Tracers end.

%% A child has all the flags of its parent until now, since the recorder's are inherited.
-spec inherit(pid(), pid(), tracers()) -> tracers().
inherit(Child, Parent, Tracers) ->
    {Tracer, Flags} = find(Parent, Tracers),
    Spent = {Tracer, Flags -- [set_on_first_spawn, set_on_spawn]},
    Changes = case {lists:member(set_on_first_spawn, Flags), lists:member(set_on_spawn, Flags)} of
                  {true, _} -> #{Parent => Spent, Child => Spent};
                  {_, true} -> #{Child => {Tracer, Flags}};
                  _ -> #{Child => find(new, Tracers)}
              end,
    _ = install(Child, map_get(Child, Changes)),
    maps:merge(Tracers, Changes).

-spec flag_of(atom()) -> atom().
flag_of(Kind) ->
    Kinds = [{procs, [spawn, spawned, exit, register, unregister, link, unlink, getting_linked,
                      getting_unlinked]},
             {send, [send, send_to_non_existing_process]}, {'receive', ['receive']},
             {call, [call, return_from, exception_from]}],
    hd([Flag || {Flag, Members} <- Kinds, lists:member(Kind, Members)] ++ [any]).

-spec is_ours(atom(), list()) -> boolean().
is_ours(send, [_Message, To | _]) ->
    lists:member(To, [self(), unsend_trace, unsend_digest]);
is_ours('receive', [Message | _]) ->
    is_record(Message, unsend_trace, 2);
is_ours(Kind, [Function | _]) ->
    flag_of(Kind) =:= call andalso unsend_probe:is_ours(Function).

-spec restore(term()) -> term().
restore({unsend_effects, run, [#probe{}, Call]}) -> Call;
restore(Part) -> Part.

-spec stamp(list(), {integer(), integer()}, [atom()]) -> tuple().
stamp(Parts, {Time, _} = Strict, Flags) ->
    Micro = (Time + erlang:time_offset(nanosecond)) div 1000,
    Now = {Micro div 1000000000000, Micro div 1000000 rem 1000000, Micro rem 1000000},
    Stamps = [{timestamp, Now}, {strict_monotonic_timestamp, Strict}, {monotonic_timestamp, Time}],
    case [Stamp || {Flag, Stamp} <- Stamps, lists:member(Flag, Flags)] of
        [] -> list_to_tuple([trace | Parts]);
        [Stamp | _] -> list_to_tuple([trace_ts | Parts] ++ [Stamp])
    end.
