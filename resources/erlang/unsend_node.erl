%% The start and the end of a simulated node.
-module(unsend_node).

-export([start/4, stop/1, disconnect/1, report_halt/1, configure_kernel/1]).

%% Flags, and parameters of kernel, that would change how nodes boot or find each other.
-define(UNSUPPORTED_FLAGS, [args_file, configfd, proto_dist, epmd_module, dist_listen]).
-define(UNSUPPORTED_PARAMETERS, [distributed, global_groups, sync_nodes_mandatory,
                                 sync_nodes_optional]).
-define(LOGGER_PARAMETERS, [logger, logger_level, logger_metadata, error_logger]).

%% A free node outlives its connections.
-type owner() :: free | no_link | {slave | peer, pid()}.

%% False if it runs already. The node halts when Owner ends or is lost, and tells a peer's owner its
%% status. A slave also halts when it loses the node that started it.
-spec start(node(), [string()], Connect :: boolean(), owner()) -> boolean().
start(Node, Words, Connect, Owner) ->
    #{flags := Flags} = Options = unsend_node_options:parse(Words),
    _ = [check_flag(Node, Flag) || Flag <- Flags],
    Kernel = unsend_node_options:kernel_parameters(Options),
    Automatic = case lists:keyfind("dist_auto_connect", 1, Kernel) of
                    {_, "never"} -> false;
                    {_, "once"} -> once;
                    _ -> true
                end,
    Master = if Owner =:= no_link -> node(); true -> none end,
    Started = unsend:start_node(Node, manner(Flags, Kernel), Connect,
                                Options#{auto_connect => Automatic, master => Master}),
    _ = Started andalso (Words =/= [] orelse Owner =/= no_link) andalso await_boot(Node, Owner),
    Started.

-spec manner([{atom(), [string()]}], [{string(), string()}]) -> sociable | aloof | hidden.
manner(Flags, Kernel) ->
    IsAloof = lists:member({connect_all, ["false"]}, Flags)
        orelse lists:member({"connect_all", "false"}, Kernel),
    case lists:keymember(hidden, 1, Flags) of
        true -> hidden;
        false when IsAloof -> aloof;
        false -> sociable
    end.

-spec check_flag(node(), {atom(), [string()]}) -> ok.
check_flag(Node, {setcookie, [Cookie]}) ->
    Own = atom_to_list(erlang:get_cookie(Node)),
    _ = Own =:= "nocookie" orelse Own =:= Cookie orelse refuse("another cookie"),
    ok;
check_flag(_Node, {boot, [Script]}) ->
    _ = lists:member(filename:basename(Script), ["start", "start_clean", "no_dot_erlang"])
        orelse refuse("-boot " ++ Script),
    ok;
check_flag(_Node, {Flag, _}) ->
    _ = lists:member(Flag, ?UNSUPPORTED_FLAGS) andalso refuse([$- | atom_to_list(Flag)]),
    ok.

-spec refuse(string()) -> no_return().
refuse(What) -> unsend:refuse(runtime, ["A node with ", What]).

-spec await_boot(node(), owner()) -> true.
await_boot(Node, Owner) ->
    Starter = self(),
    {Pid, Monitor} = unsend:spawn(Node, erlang, apply, [fun boot/2, [Starter, Owner]],
                                  [unsend_system, monitor]),
    receive
        {Pid, booted} -> demonitor(Monitor, [flush]);
        {'DOWN', Monitor, process, Pid, _} -> true
    end.

-spec boot(pid(), owner()) -> ok.
boot(Starter, Owner) ->
    #{flags := Flags, env := Env, starts := Starts} = unsend_node_options:get(),
    _ = [persistent_term:put(?MODULE, Pid) || {peer, Pid} <- [Owner]],
    _ = lists:keymember(setcookie, 1, Flags) andalso erlang:set_cookie(erlang:get_cookie()),
    _ = [os:putenv(Name, Value) || {Name, Value} <- Env],
    _ = (lists:keymember(kernel, 1, Flags) orelse lists:keymember(config, 1, Flags))
        andalso configure_kernel(application:get_all_env(kernel)),
    _ = Starts =/= [] andalso await_starts(Starts),
    Starter ! {self(), booted},
    case Owner of
        {_, Pid} -> halt_with(Pid);
        _ -> ok
    end.

-spec configure_kernel([{atom(), term()}]) -> ok.
configure_kernel(Env) ->
    _ = [refuse("kernel's " ++ atom_to_list(Key))
         || {Key, _} <- Env, lists:member(Key, ?UNSUPPORTED_PARAMETERS)],
    _ = [{ok, _} = pg:start(pg) || {start_pg, true} <- Env],
    _ = lists:any(fun(Key) -> lists:keymember(Key, 1, Env) end, ?LOGGER_PARAMETERS)
        andalso logger:reconfigure(),
    ok.

%% The user's code runs in a process that is shown.
-spec await_starts([{atom(), [string()]}]) -> ok.
await_starts(Starts) ->
    {Pid, Monitor} = spawn_monitor(fun() -> lists:foreach(fun run_start/1, Starts) end),
    receive
        {'DOWN', Monitor, process, Pid, normal} -> ok;
        {'DOWN', Monitor, process, Pid, _} -> halt(1)
    end.

-spec run_start({atom(), [string()]}) -> term().
run_start({eval, [Text]}) ->
    {ok, Tokens, End} = erl_scan:string(Text),
    {ok, Expressions} = erl_parse:parse_exprs([T || T <- Tokens, element(1, T) =/= dot]
                                              ++ [{dot, End}]),
    erl_eval:exprs(Expressions, erl_eval:new_bindings());
run_start({How, [Module]}) ->
    run_start({How, [Module, "start"]});
run_start({How, [Module, Function | Words]}) ->
    Args = [if How =:= s -> list_to_atom(Word); How =:= run -> Word end || Word <- Words],
    apply(list_to_atom(Module), list_to_atom(Function), [Args || Args =/= []]).

-spec halt_with(pid()) -> no_return().
halt_with(Owner) ->
    Monitor = monitor(process, Owner),
    receive {'DOWN', Monitor, process, Owner, _} -> halt(0) end.

-spec stop(node()) -> ok.
stop(Node) ->
    _ = unsend:stop_node(Node) andalso unsend:report_stop(Node),
    ok.

-spec disconnect(term()) -> boolean().
disconnect(Node) ->
    case unsend:disconnect(node(), Node) of
        false ->
            false;
        Slaves ->
            _ = [unsend:spawn(node(), ?MODULE, stop, [Slave], [unsend_system]) || Slave <- Slaves],
            true
    end.

%% The rest of erlang:halt, on any node but the first.
-spec report_halt(term()) -> true.
report_halt(Status) ->
    Owner = persistent_term:get(?MODULE, none),
    _ = is_pid(Owner) andalso (Owner ! {exit_status, Status}),
    unsend:report_stop(node()).
