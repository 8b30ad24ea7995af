%% What erlang.erl and counters.erl ask of the runtime.
-module(unsend_patch_erts_internal).

-export([check_process_code/3]).
-export([time_unit/0, perf_counter_unit/0, dynamic_node_name/0]).
-export([counters_new/1, counters_get/2, counters_add/3, counters_put/3, counters_info/1]).
-export([open_port/2, port_command/3, port_connect/2, port_close/1, port_info/1, port_info/2]).
-export([port_control/3, port_call/3]).
-export([suspend_process/2, trace/3, trace_pattern/3]).
-if(?OTP_RELEASE >= 27).
-export([trace/4, trace_pattern/4, trace_info/3, trace_session_create/3, trace_session_destroy/1]).
-endif.

-spec check_process_code(pid(), module(), list()) -> boolean() | async.
check_process_code(Pid, Module, Options) ->
    Runs = unsend:runs_old_code(Pid, Module),
    case lists:keyfind(async, 1, Options) of
        {async, Id} -> self() ! {check_process_code, Id, Runs}, async;
        false -> Runs
    end.

-spec time_unit() -> 1000000000.
time_unit() -> 1000000000.

-spec perf_counter_unit() -> 1000000000.
perf_counter_unit() -> time_unit().

%% What makes erlang:is_alive/0 true of the first node after net_kernel:start.
-spec dynamic_node_name() -> boolean().
dynamic_node_name() -> node() =:= nonode@nohost andalso whereis(net_kernel) =/= undefined.

%% With one scheduler, counters made for concurrent writing are plain atomics.
-spec counters_new(pos_integer()) -> atomics:atomics_ref().
counters_new(Size) -> atomics:new(Size, []).

-spec counters_get(atomics:atomics_ref(), pos_integer()) -> integer().
counters_get(Counters, Index) -> atomics:get(Counters, Index).

-spec counters_add(atomics:atomics_ref(), pos_integer(), integer()) -> ok.
counters_add(Counters, Index, Increment) -> atomics:add(Counters, Index, Increment).

-spec counters_put(atomics:atomics_ref(), pos_integer(), integer()) -> ok.
counters_put(Counters, Index, Value) -> atomics:put(Counters, Index, Value).

-spec counters_info(atomics:atomics_ref()) -> map().
counters_info(Counters) -> maps:with([size, memory], atomics:info(Counters)).

%% Ports

-spec open_port(term(), term()) -> port() | atom().
open_port(Name, Options) -> unsend_command:open_port(Name, Options).

-spec port_command(term(), term(), term()) -> atom().
port_command(Port, Data, Flags) -> unsend_port:command(Port, Data, Flags).

-spec port_connect(term(), term()) -> true | badarg.
port_connect(Port, Owner) -> unsend_port:connect(Port, Owner).

-spec port_close(term()) -> true | badarg.
port_close(Port) -> unsend_port:close(Port).

-spec port_info(term()) -> list() | atom().
port_info(Port) -> unsend_port:info(Port).

-spec port_info(term(), term()) -> tuple() | [] | atom().
port_info(Port, Item) -> unsend_port:info(Port, Item).

-spec port_control(term(), term(), term()) -> badarg.
port_control(Port, _Operation, _Data) when is_port(Port) ->
    unsend:refuse(native, "erlang:port_control/3");
port_control(_Other, _Operation, _Data) ->
    badarg.

-spec port_call(term(), term(), term()) -> badarg.
port_call(_Port, _Operation, _Data) -> badarg.

-spec suspend_process(pid(), list()) -> boolean() | atom().
suspend_process(Pid, Options) -> unsend_suspend:suspend(Pid, Options).

-spec trace(term(), boolean(), list()) -> non_neg_integer().
trace(Who, On, Flags) -> unsend_tracing:trace(legacy, Who, On, Flags).

-spec trace_pattern(term(), term(), list()) -> non_neg_integer().
trace_pattern(What, Spec, Flags) -> unsend_tracing_patterns:set(legacy, What, Spec, Flags).

-if(?OTP_RELEASE >= 27).
-spec trace(term(), term(), boolean(), list()) -> non_neg_integer().
trace(Session, Who, On, Flags) ->
    unsend_tracing:trace(unsend_tracing:find_session(Session), Who, On, Flags).

-spec trace_pattern(term(), term(), term(), list()) -> non_neg_integer().
trace_pattern(Session, What, Spec, Flags) ->
    unsend_tracing_patterns:set(unsend_tracing:find_session(Session), What, Spec, Flags).

-spec trace_info(term(), term(), term()) -> term().
trace_info(Session, What, Item) ->
    unsend_tracing:info(unsend_tracing:find_session(Session), What, Item).

-spec trace_session_create(atom(), pid(), []) -> tuple().
trace_session_create(Name, Tracer, []) -> unsend_tracing:create_session(Name, Tracer);
trace_session_create(_Name, _Tracer, _Options) -> error(badarg).

-spec trace_session_destroy(term()) -> boolean().
trace_session_destroy(Session) -> unsend_tracing:destroy_session(Session).
-endif.
