%% Which processes are traced, and by which sessions. The session of erlang:trace/3 is legacy.
-module(unsend_tracing).

-export([trace/4, info/3, delivered/1, create_session/2, destroy_session/1, find_session/1]).
-export([refuse/2]).

-define(FLAGS, [arity, call, exiting, garbage_collection, monotonic_timestamp, ports, procs,
                'receive', return_to, running, running_ports, running_procs, scheduler_id, send,
                set_on_first_link, set_on_first_spawn, set_on_link, set_on_spawn, silent,
                strict_monotonic_timestamp, timestamp]).

%% There is no collector, so garbage_collection rightly reports nothing.
-define(NOT_SIMULATED, [cpu_timestamp, exiting, ports, return_to, running, running_ports,
                        running_procs, set_on_first_link, set_on_link]).

-spec refuse(string(), term()) -> no_return().
refuse(Function, What) -> unsend:refuse(tracing, io_lib:format("~s (~0tp)", [Function, What])).

-spec trace(term(), term(), term(), term()) -> non_neg_integer().
trace(Session, Who, On, Options) when is_boolean(On), length(Options) >= 0 ->
    Flags = maps:from_keys(lists:flatmap(fun(Option) -> read_flag(Option, On) end, Options), true),
    Tracer = choose_tracer(Session, [Pid || {tracer, Pid} <- Options]),
    Change = fun(Settings) -> change(Settings, {Session, Tracer, Flags}, On) end,
    case Who of
        _ when is_pid(Who) ->
            _ = (not On orelse is_free(Who, Session, Tracer))
                andalso unsend_runtime:update_mark(Who, '$tracing', Change) =/= gone
                orelse error(badarg),
            1;
        _ when is_port(Who), On ->
            refuse("erlang:trace/3", Who);
        _ ->
            Chosen = [Pid || Pid <- select(Who), Pid =:= new orelse is_free(Pid, Session, Tracer)
                                 orelse not On, Pid =/= Tracer orelse not On],
            length([Pid || Pid <- Chosen,
                           unsend_runtime:update_mark(Pid, '$tracing', Change) =/= gone,
                           Pid =/= new])
    end;
trace(_Session, _Who, _On, _Options) ->
    error(badarg).

-spec select(term()) -> [pid() | new].
select(Who) when Who =:= all; Who =:= processes -> [new | processes()];
select(Who) when Who =:= existing; Who =:= existing_processes -> processes();
select(Who) when Who =:= new; Who =:= new_processes -> [new];
select(Who) when Who =:= ports; Who =:= existing_ports; Who =:= new_ports; is_port(Who) -> [];
select(_Other) -> error(badarg).

-spec read_flag(term(), boolean()) -> [atom()].
read_flag(all, _On) ->
    ?FLAGS;
read_flag({tracer, Pid}, _On) when is_pid(Pid) ->
    [];
read_flag(Flag, On) ->
    _ = On andalso (lists:member(Flag, ?NOT_SIMULATED) orelse is_tracer(Flag))
        andalso refuse("erlang:trace/3", Flag),
    _ = lists:member(Flag, [cpu_timestamp | ?FLAGS]) orelse error(badarg),
    [Flag].

-spec is_tracer(term()) -> boolean().
is_tracer({tracer, Port}) -> is_port(Port);
is_tracer({tracer, Module, _State}) -> is_atom(Module);
is_tracer(_Other) -> false.

-spec choose_tracer(term(), [pid()]) -> pid().
choose_tracer(legacy, []) ->
    self();
choose_tracer(legacy, Given) ->
    Pid = lists:last(Given),
    _ = node(Pid) =:= node() andalso is_process_alive(Pid) orelse error(badarg),
    Pid;
choose_tracer(Session, []) ->
    map_get(Session, sessions());
choose_tracer(_Session, _Given) ->
    error(badarg).

%% A setting lasts only as long as its tracer.
-spec find_setting(term(), list() | gone) -> unsend_runtime:setting() | false.
find_setting(Session, Settings) ->
    case is_list(Settings) andalso lists:keyfind(Session, 1, Settings) of
        {_, Tracer, _} = Setting -> is_process_alive(Tracer) andalso Setting;
        false -> false
    end.

-spec is_free(pid(), term(), pid()) -> boolean().
is_free(Pid, Session, Tracer) ->
    case find_setting(Session, unsend_runtime:mark(Pid, '$tracing')) of
        {_, Present, _} -> Present =:= Tracer;
        false -> true
    end.

-spec change(list(), unsend_runtime:setting(), boolean()) -> list().
change(Settings, {Session, Tracer, Flags}, On) ->
    {_, OldTracer, Old} = case find_setting(Session, Settings) of
                              false -> {Session, Tracer, #{}};
                              Found -> Found
                          end,
    Setting = if On -> {Session, Tracer, maps:merge(Old, Flags)};
                 true -> {Session, OldTracer, maps:without(maps:keys(Flags), Old)}
              end,
    [Setting || element(3, Setting) =/= #{}] ++ lists:keydelete(Session, 1, Settings).

-spec info(term(), term(), term()) -> term().
info(any, any, session) ->
    {session, [{legacy, default} | maps:keys(sessions())]};
info(any, What, session) ->
    refuse("trace:session_info/1", What);
info(Session, Who, Item) when Who =:= new_processes; Who =:= new_ports ->
    info(Session, new, Item);
info(Session, Who, Item) when Who =:= new; is_pid(Who), node(Who) =:= node() ->
    _ = Item =:= flags orelse Item =:= tracer orelse error(badarg),
    Settings = unsend_runtime:mark(Who, '$tracing'),
    case {Item, find_setting(Session, Settings)} of
        _ when Settings =:= gone -> undefined;
        {_, false} -> {Item, []};
        {flags, {_, _, Flags}} -> {flags, maps:keys(Flags)};
        {tracer, {_, Tracer, _}} -> {tracer, Tracer}
    end;
info(Session, What, Item) ->
    unsend_tracing_patterns:info(Session, What, Item).

-spec delivered(term()) -> reference().
delivered(Who) when Who =:= all; is_pid(Who), node(Who) =:= node() ->
    Reference = make_ref(),
    ok = unsend_runtime:follow_traces({trace_delivered, Who, Reference}),
    Reference;
delivered(Other) ->
    error(badarg, [Other]).

%% Sessions

-spec sessions() -> #{{atom(), integer()} => pid()}.
sessions() -> unsend_runtime:update_setting(trace_sessions, #{}, fun(All) -> All end).

-spec create_session(term(), term()) -> {reference(), {atom(), integer()}}.
create_session(Name, Tracer) when is_atom(Name), is_pid(Tracer), node(Tracer) =:= node() ->
    Session = {Name, erlang:unique_integer([positive])},
    _ = unsend_runtime:update_setting(trace_sessions, #{}, fun(All) -> All#{Session => Tracer} end),
    {make_ref(), Session};
create_session(Name, Tracer) when is_atom(Name), is_port(Tracer) orelse is_tuple(Tracer) ->
    refuse("trace:session_create/3", Tracer);
create_session(_Name, _Tracer) ->
    error(badarg).

%% From either of its handles.
-spec find_session(term()) -> term().
find_session({Reference, Session}) when is_reference(Reference) -> find_session(Session);
find_session({legacy, default}) -> legacy;
find_session(Session) when Session =:= legacy; Session =:= any -> Session;
find_session(Session) ->
    _ = is_map_key(Session, sessions()) orelse error(badarg),
    Session.

-spec destroy_session(term()) -> boolean().
destroy_session({Reference, Session}) when is_reference(Reference) ->
    destroy_session(Session);
destroy_session({Name, Number} = Session) when is_atom(Name), is_integer(Number) ->
    is_map_key(Session, sessions()) andalso begin
        _ = trace(Session, all, false, [all]),
        _ = unsend_tracing_patterns:set(Session, {'_', '_', '_'}, false, [local]),
        _ = unsend_tracing_patterns:set(Session, {'_', '_', '_'}, false, [global]),
        _ = unsend_runtime:update_setting(trace_sessions, #{},
                                          fun(All) -> maps:remove(Session, All) end),
        true
    end;
destroy_session(_Other) ->
    error(badarg).
