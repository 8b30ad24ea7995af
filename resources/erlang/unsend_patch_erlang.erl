%% The parts of module erlang that are plain Erlang over the engine's primitives.
-module(unsend_patch_erlang).

-export([spawn_request/4, spawn_request/5, spawn_request_abandon/1]).
-export([demonitor/1, demonitor/2, nodes/0, nodes/1, nodes/2, monitor_node/2, monitor_node/3]).
-export([disconnect_node/1]).
-export([send_after/3, send_after/4, start_timer/3, start_timer/4]).
-export([cancel_timer/1, cancel_timer/2, read_timer/1, read_timer/2]).
-export([unique_integer/0, unique_integer/1, monotonic_time/0, system_time/0, halt/2, ports/0]).
-export([monotonic_time/1, system_time/1, time_offset/0, time_offset/1, timestamp/0, now/0]).
-export([date/0, time/0, localtime/0, universaltime/0]).
-export([universaltime_to_localtime/1, localtime_to_universaltime/2]).
-export([memory/0, memory/1, statistics/1, system_info/1, system_flag/2]).
-export([display/1, display_string/1]).
-export([system_monitor/0, system_monitor/1, system_monitor/2]).
-export([resume_process/1, trace_info/2, trace_delivered/1]).
-export([get_cookie/0, get_cookie/1, set_cookie/1, set_cookie/2]).
-export([load_module/2, delete_module/1, purge_module/1, check_old_code/1, pre_loaded/0]).
-export([get_module_info/1, get_module_info/2, match_spec_test/3, yield/0]).
-export([garbage_collect/0, garbage_collect/2, bump_reductions/1]).
-export([dt_spread_tag/1, dt_restore_tag/1]).
-if(?OTP_RELEASE >= 29).
-export([exit_signal/2, exit_signal/3]).
-endif.

-compile(no_auto_import).

%% Every run starts at midnight on 1 January 2025.
-define(TIME_OFFSET, 1735689600000000000).

%% Spawning

-spec spawn_request(atom(), atom(), atom() | list(), list()) -> reference().
spawn_request(Node, Module, Function, Args) when erlang:is_atom(Function) ->
    unsend_spawn:request(Node, {Module, Function, Args}, []);
spawn_request(Module, Function, Args, Options) ->
    unsend_spawn:request(erlang:node(), {Module, Function, Args}, Options).

-spec spawn_request(node(), module(), atom(), list(), list()) -> reference().
spawn_request(Node, Module, Function, Args, Options) ->
    unsend_spawn:request(Node, {Module, Function, Args}, Options).

%% A request has been answered by the time that it returns, so none is left to abandon.
-spec spawn_request_abandon(term()) -> false.
spawn_request_abandon(Request) when erlang:is_reference(Request) -> false;
spawn_request_abandon(Other) -> erlang:error(badarg, [Other]).

%% Signals

-if(?OTP_RELEASE >= 29).
-spec exit_signal(pid() | reference(), term()) -> true.
exit_signal(To, Reason) -> is_ignored(To, Reason) orelse erlang:exit(To, Reason).

-spec exit_signal(pid() | reference(), term(), list()) -> true.
exit_signal(To, Reason, Options) ->
    Options =:= [] andalso is_ignored(To, Reason) orelse erlang:exit(To, Reason, Options).

%% Here alone exit/2 differs: it ends the caller.
-spec is_ignored(term(), term()) -> boolean().
is_ignored(To, Reason) ->
    {To, Reason} =:= {erlang:self(), normal}
        andalso erlang:process_info(To, trap_exit) =:= {trap_exit, false}.
-endif.

%% Monitors and nodes

-spec demonitor(reference()) -> true.
demonitor(Monitor) ->
    _ = unsend:demonitor(Monitor),
    true.

%% A monitor that was still there has sent nothing, so there is nothing to flush.
-spec demonitor(reference(), [flush | info]) -> boolean().
demonitor(Monitor, [flush]) ->
    unsend:demonitor(Monitor) orelse flush_down(Monitor);
demonitor(Monitor, Options) ->
    _ = only([flush, info], Options) orelse erlang:error(badarg, [Monitor, Options]),
    Removed = unsend:demonitor(Monitor),
    _ = not Removed andalso lists:member(flush, Options) andalso flush_down(Monitor),
    Removed orelse not lists:member(info, Options).

-spec flush_down(reference()) -> true.
flush_down(Monitor) -> receive {_, Monitor, _, _, _} -> true after 0 -> true end.

-spec only(list(), term()) -> boolean().
only(Allowed, [Option | Options]) -> lists:member(Option, Allowed) andalso only(Allowed, Options);
only(_Allowed, Rest) -> Rest =:= [].

-spec nodes() -> [node()].
nodes() -> unsend:nodes(visible).

-spec nodes(atom() | [atom()]) -> [node()].
nodes(Kinds) -> [Node || {Node, _} <- nodes(Kinds, #{})].

-spec nodes(atom() | [atom()], map()) -> [{node(), map()}].
nodes(Kind, Wanted) when erlang:is_atom(Kind) ->
    nodes([Kind], Wanted);
nodes(Kinds, Wanted) ->
    _ = only([visible, hidden, connected, this, known], Kinds) orelse erlang:error(badarg, [Kinds]),
    Keys = [Key || {Key, true} <- maps:to_list(Wanted)],
    [{Node, maps:with(Keys, #{node_type => Type, connection_id => Id})}
     || {Type, Id, Including} <- [{this, undefined, [this, known]},
                                  {visible, 1, [visible, connected, known]},
                                  {hidden, 1, [hidden, connected, known]}],
        Kinds -- Including =/= Kinds,
        Node <- if Type =:= this -> [erlang:node()]; true -> unsend:nodes(Type) end].

-spec disconnect_node(node()) -> boolean() | ignored.
disconnect_node(Node) -> net_kernel:disconnect(Node).

-spec monitor_node(node(), boolean()) -> true.
monitor_node(Node, Subscribe) ->
    unsend:monitor_node(Node, Subscribe).

-spec monitor_node(node(), boolean(), [allow_passive_connect]) -> true.
monitor_node(Node, Subscribe, Options) ->
    _ = only([allow_passive_connect], Options)
        orelse erlang:error(badarg, [Node, Subscribe, Options]),
    unsend:monitor_node(Node, Subscribe).

%% Timers

-spec send_after(non_neg_integer(), pid() | atom(), term()) -> reference().
send_after(Ms, To, Message) -> unsend:start_timer(Ms, To, Message, false).

-spec send_after(integer(), pid() | atom(), term(), [{abs, boolean()}]) -> reference().
send_after(Ms, To, Message, Options) -> send_after(delay(Ms, Options), To, Message).

-spec start_timer(non_neg_integer(), pid() | atom(), term()) -> reference().
start_timer(Ms, To, Message) -> unsend:start_timer(Ms, To, Message, true).

-spec start_timer(integer(), pid() | atom(), term(), [{abs, boolean()}]) -> reference().
start_timer(Ms, To, Message, Options) -> start_timer(delay(Ms, Options), To, Message).

-spec delay(term(), term()) -> term().
delay(Ms, Options) ->
    case flags(Options, #{abs => false}) of
        #{abs := true} when erlang:is_integer(Ms) ->
            erlang:max(0, Ms - monotonic_time(millisecond));
        #{} ->
            Ms
    end.

-spec flags(term(), #{atom() => boolean()}) -> #{atom() => boolean()}.
flags([{Name, On} | Options], Flags) when erlang:is_map_key(Name, Flags), erlang:is_boolean(On) ->
    flags(Options, Flags#{Name := On});
flags([], Flags) ->
    Flags;
flags(Options, _Flags) ->
    erlang:error(badarg, [Options]).

-spec cancel_timer(reference()) -> non_neg_integer() | false.
cancel_timer(Timer) -> unsend:cancel_timer(Timer).

-spec cancel_timer(reference(), [{async | info, boolean()}]) -> non_neg_integer() | false | ok.
cancel_timer(Timer, Options) ->
    #{async := Async, info := Info} = flags(Options, #{async => false, info => true}),
    Left = unsend:cancel_timer(Timer),
    case Info of
        true -> answer(Async, {cancel_timer, Timer, Left});
        false -> ok
    end.

-spec read_timer(reference()) -> non_neg_integer() | false.
read_timer(Timer) -> unsend:read_timer(Timer).

-spec read_timer(reference(), [{async, boolean()}]) -> non_neg_integer() | false | ok.
read_timer(Timer, Options) ->
    #{async := Async} = flags(Options, #{async => false}),
    answer(Async, {read_timer, Timer, unsend:read_timer(Timer)}).

-spec answer(Async :: boolean(), {atom(), reference(), Left}) -> Left | ok.
answer(true, Message) ->
    erlang:self() ! Message,
    ok;
answer(false, {_, _, Left}) ->
    Left.

%% Time. The local time zone is UTC, so that a run is the same on every machine.

-spec monotonic_time() -> integer().
monotonic_time() -> unsend:monotonic_time().

-spec system_time() -> integer().
system_time() -> unsend:monotonic_time() + ?TIME_OFFSET.

-spec unique_integer() -> pos_integer().
unique_integer() -> unsend:unique_integer().

-spec unique_integer([positive | monotonic]) -> pos_integer().
unique_integer(Options) ->
    _ = only([positive, monotonic], Options) orelse erlang:error(badarg, [Options]),
    case lists:member(monotonic, Options) of
        true -> unsend:unique_integer(monotonic);
        false -> unsend:unique_integer()
    end.

-spec monotonic_time(erlang:time_unit()) -> integer().
monotonic_time(Unit) ->
    erlang:convert_time_unit(erlang:monotonic_time(), nanosecond, Unit).

-spec system_time(erlang:time_unit()) -> integer().
system_time(Unit) ->
    erlang:convert_time_unit(erlang:system_time(), nanosecond, Unit).

-spec time_offset() -> integer().
time_offset() -> ?TIME_OFFSET.

-spec time_offset(erlang:time_unit()) -> integer().
time_offset(Unit) ->
    erlang:convert_time_unit(time_offset(), nanosecond, Unit).

-spec timestamp() -> erlang:timestamp().
timestamp() ->
    split_microseconds(erlang:system_time() div 1000).

%% No two calls may give the same time.
-spec now() -> erlang:timestamp().
now() ->
    split_microseconds(erlang:system_time() div 1000 + unsend:unique_integer(monotonic)).

-spec split_microseconds(integer()) -> erlang:timestamp().
split_microseconds(Time) ->
    {Time div 1000000000000, Time div 1000000 rem 1000000, Time rem 1000000}.

-spec date() -> calendar:date().
date() -> erlang:element(1, universaltime()).

-spec time() -> calendar:time().
time() -> erlang:element(2, universaltime()).

-spec localtime() -> calendar:datetime().
localtime() -> universaltime().

-spec universaltime() -> calendar:datetime().
universaltime() ->
    erlang:posixtime_to_universaltime(erlang:system_time() div 1000000000).

-spec universaltime_to_localtime(calendar:datetime()) -> calendar:datetime().
universaltime_to_localtime(Time) ->
    erlang:posixtime_to_universaltime(erlang:universaltime_to_posixtime(Time)).

-spec localtime_to_universaltime(calendar:datetime(), term()) -> calendar:datetime().
localtime_to_universaltime(Time, Summer) when erlang:is_boolean(Summer); Summer =:= undefined ->
    universaltime_to_localtime(Time);
localtime_to_universaltime(Time, Summer) ->
    erlang:error(badarg, [Time, Summer]).

%% The system

-spec halt(term(), list()) -> no_return().
halt(Status, Options)
  when erlang:is_list(Options), erlang:is_integer(Status), Status >= 0;
       erlang:is_list(Options), Status =:= abort orelse erlang:is_list(Status) ->
    _ = unsend:halt(Status) andalso unsend_node:report_halt(Status),
    receive after infinity -> ok end;
halt(Status, Options) ->
    erlang:error(badarg, [Status, Options]).

-spec load_module(module(), binary()) -> {module, module()} | {error, atom()}.
load_module(Module, Code) ->
    case unsend:load_code(Module, Code, "", replace, false) of
        ok -> {module, Module};
        on_load -> {error, on_load};
        {wait, _} -> {error, not_purged};
        Error -> Error
    end.

-spec delete_module(module()) -> true | undefined.
delete_module(Module) ->
    case unsend:delete_code(Module) of
        not_purged -> erlang:error(badarg, [Module]);
        Result -> Result
    end.

-spec purge_module(module()) -> true.
purge_module(Module) ->
    _ = check_old_code(Module) orelse erlang:error(badarg, [Module]),
    _ = unsend_code_loader:purge(Module),
    true.

-spec check_old_code(module()) -> boolean().
check_old_code(Module) -> unsend:has_old_code(Module).

-spec pre_loaded() -> [module()].
pre_loaded() ->
    [Module || Module <- erlang:loaded(), unsend_code_path:original_file(Module) =:= preloaded].

-spec get_module_info(module()) -> list().
get_module_info(Module) ->
    Module:module_info().

-spec get_module_info(module(), atom()) -> term().
get_module_info(Module, Key) ->
    Module:module_info(Key).

-spec ports() -> [port()].
ports() -> unsend_port:list().

-spec memory() -> [{atom(), pos_integer()}].
memory() -> unsend_system:memory().

-spec memory(atom() | [atom()]) -> pos_integer() | [{atom(), pos_integer()}].
memory(Kinds) -> unsend_system:memory(Kinds).

-spec statistics(term()) -> term().
statistics(Item) -> unsend_system:statistics(Item).

-spec system_info(term()) -> term().
system_info(Item) -> unsend_system:info(Item).

-spec system_flag(term(), term()) -> term().
system_flag(Flag, Value) -> unsend_system:flag(Flag, Value).

-spec system_monitor() -> {pid(), list()} | undefined.
system_monitor() -> unsend_system:get_monitor().

-spec system_monitor(term()) -> {pid(), list()} | undefined.
system_monitor(Monitor) -> unsend_system:set_monitor(Monitor).

-spec system_monitor(term(), term()) -> {pid(), list()} | undefined.
system_monitor(Pid, Options) -> unsend_system:set_monitor({Pid, Options}).

-spec resume_process(pid()) -> true.
resume_process(Pid) -> unsend_suspend:resume(Pid).

-spec trace_info(term(), term()) -> term().
trace_info(What, Item) -> unsend_tracing:info(legacy, What, Item).

-spec trace_delivered(pid() | all) -> reference().
trace_delivered(Who) -> unsend_tracing:delivered(Who).

-spec display(term()) -> true.
display(Term) ->
    io:format(user, "~0tp~n", [Term]),
    true.

-spec display_string(string()) -> true.
display_string(String) ->
    io:put_chars(standard_error, String),
    true.

-spec get_cookie() -> atom().
get_cookie() ->
    Given = case init:get_argument(setcookie) of
                {ok, [[Cookie] | _]} -> erlang:list_to_atom(Cookie);
                _ -> get_default_cookie()
            end,
    persistent_term:get({?MODULE, cookie, erlang:node()}, Given).

%% Named nodes share the one of their user's home folder. A first node with no name has none to share.
-spec get_default_cookie() -> atom().
get_default_cookie() ->
    case unsend:first_node() =/= nonode@nohost
        andalso persistent_term:get({net_kernel, early}, none) =/= stopped of
        true -> 'UNSENDDEFAULTCOOKIE';
        false -> nocookie
    end.

-spec get_cookie(node()) -> atom().
get_cookie(Node) when erlang:is_atom(Node) ->
    persistent_term:get({?MODULE, cookie, Node}, get_cookie()).

-spec set_cookie(term()) -> true.
set_cookie(Cookie) ->
    set_cookie(erlang:node(), Cookie).

-spec set_cookie(term(), term()) -> true.
set_cookie(Node, Cookie) when erlang:is_atom(Node), erlang:is_atom(Cookie) ->
    persistent_term:put({?MODULE, cookie, Node}, Cookie),
    IsUsual = Node =/= erlang:node() andalso Cookie =:= get_cookie(),
    unsend:set_cookie(Node, if IsUsual -> []; true -> Cookie end);
set_cookie(Node, Cookie) ->
    erlang:error(badarg, [Node, Cookie]).

-spec match_spec_test(term(), term(), table | trace) ->
          {ok, term(), [return_trace], []} | {error, [{error, string()}]}.
match_spec_test(Object, Spec, table) when erlang:is_tuple(Object) ->
    try ets:match_spec_run([Object], ets:match_spec_compile(Spec)) of
        [Result] -> {ok, Result, [], []};
        [] -> {ok, false, [], []}
    catch
        error:badarg -> {error, [{error, "Not a valid match specification."}]}
    end;
match_spec_test(Args, Spec, trace) when erlang:length(Args) >= 0 ->
    unsend_tracing_calls:test(Args, Spec);
match_spec_test(Object, Spec, Kind) ->
    erlang:error(badarg, [Object, Spec, Kind]).

%% Terms are freed as soon as they are dead, which leaves nothing to collect.
-spec garbage_collect() -> true.
garbage_collect() ->
    true.

-spec garbage_collect(pid(), list()) -> boolean() | async.
garbage_collect(Pid, Options) ->
    Alive = erlang:is_process_alive(Pid),
    case lists:keyfind(async, 1, Options) of
        {async, Request} ->
            erlang:self() ! {garbage_collect, Request, Alive},
            async;
        false ->
            Alive
    end.

%% The scheduler changes processes often enough by itself.
-spec yield() -> true.
yield() -> true.

-spec bump_reductions(term()) -> true.
bump_reductions(Count) when erlang:is_integer(Count), Count >= 0 -> true;
bump_reductions(Other) -> erlang:error(badarg, [Other]).

%% As on a BEAM built without dynamic tracing. Files call these.
-spec dt_spread_tag(boolean()) -> true.
dt_spread_tag(_Spread) -> true.

-spec dt_restore_tag(term()) -> true.
dt_restore_tag(_Tag) -> true.
