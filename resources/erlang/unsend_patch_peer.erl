%% A peer is a simulated node. Its controlling process is still the gen_server that peer's
%% interface talks to, with these callbacks.
-module(unsend_patch_peer).

-export([start_it/2, init/1, handle_call/3, handle_cast/2, handle_info/2, terminate/2]).

-record(peer, {node :: node(),
               options :: map(),
               status = running :: running | {down, term()},
               exit_status = 0 :: term()}).

%% The first node need not be alive, as it would on the BEAM.
-spec start_it(map(), start | start_link) -> {ok, pid()} | {ok, pid(), node()}.
start_it(Options, Start) ->
    _ = is_map_key(name, Options) orelse is_map_key(connection, Options) orelse error(not_alive),
    ok = peer:verify_args(Options#{connection => standard_io}),
    Node = name_node(Options),
    Channel = [unsend_out_of_band || is_map_key(connection, Options)],
    {ok, Pid} = gen_server:Start(peer, #peer{node = Node, options = Options},
                                 [{spawn_opt, [unsend_system | Channel]}]),
    Outcome = gen_server:call(Pid, boot, infinity),
    case {maps:get(wait_boot, Options, infinity), Outcome} of
        {{Notify, Tag}, _} ->
            Notify ! {Tag, erlang:append_element(Outcome, Pid)},
            started_without_waiting(Pid, Node, Options);
        {false, _} ->
            started_without_waiting(Pid, Node, Options);
        {_, {started, _}} ->
            {ok, Pid, Node};
        {_, {boot_failed, _}} when is_map_key(connection, Options) ->
            exit(Outcome);
        {_, {boot_failed, _}} ->
            exit(timeout)
    end.

-spec started_without_waiting(pid(), node(), map()) -> {ok, pid()} | {ok, pid(), node()}.
started_without_waiting(Pid, Node, #{host := _}) -> {ok, Pid, Node};
started_without_waiting(Pid, _Node, #{}) -> {ok, Pid}.

-spec name_node(map()) -> node().
name_node(#{name := Given} = Options) ->
    Name = lists:concat([Given]),
    Host = [[$@ | maps:get(host, Options, net_adm:localhost())] || not lists:member($@, Name)],
    list_to_atom(lists:append([Name | Host]));
name_node(Options) ->
    name_node(Options#{name => peer:random_name()}).

-spec init(#peer{}) -> {ok, #peer{}}.
init(Peer) ->
    process_flag(trap_exit, true),
    {ok, Peer}.

-spec list_words(#peer{}) -> [string()].
list_words(#peer{node = Node, options = Options}) ->
    Naming = case maps:get(longnames, Options, net_kernel:longnames()) of
                 true -> "-name";
                 _ -> "-sname"
             end,
    Env = [["-env", Name, Value] || {Name, Value} <- maps:get(env, Options, []), Value =/= false],
    lists:append([[Naming, atom_to_list(Node)] | Env]) ++ maps:get(args, Options, []).

-spec handle_call(term(), gen_server:from(), #peer{}) ->
          {reply, term(), #peer{}} | {noreply, #peer{}} | {stop, normal, term(), #peer{}}.
handle_call(boot, _From, #peer{node = Node, options = Options} = Peer) ->
    Connect = not is_map_key(connection, Options),
    case unsend_node:start(Node, list_words(Peer), Connect, {peer, self()})
        andalso unsend:is_running(Node) of
        true ->
            monitor_node(Node, true),
            {reply, {started, Node}, Peer};
        false ->
            Why = {exit_status, 1},
            {stop, normal, {boot_failed, Why}, Peer#peer{status = {down, Why}}}
    end;
handle_call(get_state, _From, Peer) ->
    {reply, Peer#peer.status, Peer};
handle_call({call, Module, Function, Args}, From,
            #peer{status = running, options = #{connection := _}} = Peer) ->
    %% An answer straight to the caller would connect the nodes.
    Self = self(),
    spawn(Peer#peer.node, fun() -> Self ! {answer, From, outcome(Module, Function, Args)} end),
    {noreply, Peer};
handle_call({call, _, _, _}, _From, Peer) ->
    {reply, {error, noconnection}, Peer}.

-spec outcome(module(), atom(), list()) -> {ok | error | exit | throw, term()}.
outcome(Module, Function, Args) ->
    try {ok, apply(Module, Function, Args)}
    catch Class:Reason:Stack -> {Class, {Reason, Stack}}
    end.

-spec handle_cast(tuple(), #peer{}) -> {noreply, #peer{}}.
handle_cast({cast, Module, Function, Args},
            #peer{status = running, options = #{connection := _}} = Peer) ->
    spawn(Peer#peer.node, fun() -> outcome(Module, Function, Args) end),
    {noreply, Peer};
handle_cast({cast, _, _, _}, Peer) ->
    {noreply, Peer};
handle_cast({send, To, Message}, Peer) ->
    handle_cast({cast, erlang, send, [To, Message]}, Peer).

-spec handle_info(term(), #peer{}) -> {noreply, #peer{}} | {stop, term(), #peer{}}.
handle_info({answer, From, Outcome}, Peer) ->
    gen_server:reply(From, Outcome),
    {noreply, Peer};
handle_info({exit_status, Status}, Peer) ->
    {noreply, Peer#peer{exit_status = Status}};
handle_info({nodedown, Node}, #peer{node = Node, status = running, options = Options} = Peer) ->
    Why = case Options of
              #{connection := standard_io} -> {exit_status, Peer#peer.exit_status};
              #{connection := _} -> tcp_closed;
              #{} -> {nodedown, Node}
          end,
    Down = Peer#peer{status = {down, Why}},
    case maps:get(peer_down, Options, stop) of
        stop -> {stop, normal, Down};
        crash -> {stop, Why, Down};
        continue -> {noreply, Down}
    end;
handle_info(_Message, Peer) ->
    {noreply, Peer}.

-spec terminate(term(), #peer{}) -> ok.
terminate(_Reason, #peer{status = running, node = Node, options = Options}) ->
    case maps:get(shutdown, Options, halt) of
        {halt, _} -> unsend_node:stop(Node);
        {Timeout, _CoverNode} -> shut_down(Node, Timeout);
        Timeout when is_integer(Timeout); Timeout =:= infinity -> shut_down(Node, Timeout);
        _ -> unsend_node:stop(Node)
    end;
terminate(_Reason, _Peer) ->
    ok.

-spec shut_down(node(), timeout()) -> ok.
shut_down(Node, Timeout) ->
    _ = unsend:spawn(Node, init, stop, [], [unsend_system]),
    receive {nodedown, Node} -> ok after Timeout -> unsend_node:stop(Node) end.
