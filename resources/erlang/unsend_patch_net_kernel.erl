%% The engine connects simulated nodes, so little is left for net_kernel to do.
-module(unsend_patch_net_kernel).

-export([unsend_setup/0, start/1, start/2, stop/0, request/1, connect_node/1, async_disconnect/1]).
-export([hidden_connect_node/1]).
-export([monitor_nodes/1, monitor_nodes/2, dflag_unicode_io/1]).

-define(PROCESSES, [net_kernel, net_sup, auth, erl_epmd]).
-define(TICK_MS, 60000).

-type domain() :: shortnames | longnames.
-type start_result() :: {ok, pid()} | {error, term()}.

-spec unsend_setup() -> ok.
unsend_setup() ->
    _ = [unsend_stand_in:start(Name) || node() =/= nonode@nohost, Name <- ?PROCESSES],
    ok.

-spec start(list()) -> start_result().
start([Name]) -> start(Name, #{});
start([Name, Domain | _]) -> start(Name, #{name_domain => Domain}).

%% A pid holds its node's name, so the node keeps the name that it has.
-spec start(atom(), map()) -> start_result().
start(Name, Options) when is_atom(Name), is_map(Options) ->
    case switch_early(stopped, started) of
        true -> {ok, whereis(net_sup)};
        false -> start_processes(Name, Options)
    end.

%% The node of tests that will name it has its name beforehand. They may still start and stop it.
-spec switch_early(started | stopped, started | stopped) -> boolean().
switch_early(From, To) ->
    persistent_term:get({net_kernel, early}, none) =:= From
        andalso persistent_term:put({net_kernel, early}, To) =:= ok.

-spec start_processes(atom(), map()) -> start_result().
start_processes(Name, Options) ->
    Text = atom_to_list(Name),
    Host = [[$@ | net_adm:localhost()] || not lists:member($@, Text)],
    case whereis(net_sup) of
        undefined ->
            _ = unsend:name_first_node(list_to_atom(lists:append([Text | Host])))
                orelse unsend:refuse(runtime, "net_kernel:start with the name of another node"),
            persistent_term:put({?MODULE, domain}, maps:get(name_domain, Options, longnames)),
            _ = [unsend_stand_in:start(Process) || Process <- ?PROCESSES],
            {ok, whereis(net_sup)};
        Pid ->
            {error, {already_started, Pid}}
    end.

-spec stop() -> ok | {error, not_found | not_allowed}.
stop() ->
    case whereis(net_kernel) of
        undefined ->
            {error, not_found};
        _ when node() =/= nonode@nohost ->
            case switch_early(started, stopped) orelse switch_early(stopped, stopped) of
                true -> lists:foreach(fun erlang:disconnect_node/1, nodes(connected));
                false -> {error, not_allowed}
            end;
        _ ->
            _ = nodes(connected) =:= []
                orelse unsend:refuse(runtime, "net_kernel:stop/0 while other nodes run"),
            lists:foreach(fun stop_process/1, ?PROCESSES)
    end.

-spec stop_process(atom()) -> true.
stop_process(Name) ->
    Pid = whereis(Name),
    unregister(Name),
    exit(Pid, shutdown).

%% What the rest of the module asks of its process.
-spec request(term()) -> term().
request(Request) ->
    case whereis(net_kernel) =/= undefined orelse nodes(connected) =/= [] of
        true -> answer(Request);
        false -> ignored
    end.

-spec answer(term()) -> term().
answer(longnames) ->
    domain() =:= longnames;
answer(nodename) ->
    node();
answer(get_state) ->
    Started = if node() =:= nonode@nohost -> dynamic; true -> static end,
    #{started => Started, name => node(), name_type => static, name_domain => domain()};
answer({disconnect, Node}) ->
    unsend_node:disconnect(Node);
answer(ticktime) ->
    ?TICK_MS;
answer(allowed) ->
    {ok, []};
answer(Request) ->
    unsend:refuse(runtime, io_lib:format("net_kernel (~W)", [Request, 6])).

-spec domain() -> domain().
domain() ->
    Given = case init:get_argument(name) of
                {ok, _} -> longnames;
                error -> shortnames
            end,
    persistent_term:get({?MODULE, domain}, Given).

-spec connect_node(node()) -> boolean().
connect_node(Node) when is_atom(Node) ->
    Node =:= node() orelse unsend:connect_node(Node) =:= true.

-spec hidden_connect_node(node()) -> boolean().
hidden_connect_node(Node) when is_atom(Node) ->
    Node =:= node() orelse unsend:connect_node(Node, hidden) =:= true.

-spec async_disconnect(node()) -> ok.
async_disconnect(Node) ->
    _ = unsend_node:disconnect(Node),
    ok.

-spec monitor_nodes(boolean()) -> ok | error.
monitor_nodes(Subscribe) when is_boolean(Subscribe) ->
    unsend:monitor_nodes(Subscribe, plain, visible);
monitor_nodes(_Other) ->
    error.

-spec monitor_nodes(boolean(), list() | map()) -> ok | error.
monitor_nodes(Subscribe, Options) when Options =:= []; not is_boolean(Subscribe) ->
    monitor_nodes(Subscribe);
monitor_nodes(Subscribe, Options) when is_list(Options) ->
    subscribe(Subscribe, proplists:to_map(Options), fun maps:to_list/1);
monitor_nodes(Subscribe, Options) ->
    subscribe(Subscribe, Options, fun(Info) -> Info end).

-spec subscribe(boolean(), map(), fun((map()) -> list() | map())) -> ok.
subscribe(Subscribe, Options, Shape) ->
    Wanted = [Key || {Key, Value} <- maps:to_list(Options), Value =/= false],
    Chosen = maps:get(node_type, Options, visible),
    _ = [begin
             Up = #{node_type => Type, connection_id => 1},
             Downs = [Up#{nodedown_reason => Reason}
                      || Reason <- [connection_closed, disconnect, net_tick_timeout]],
             Infos = [Shape(maps:with(Wanted, Info)) || Info <- [Up | Downs]],
             unsend:monitor_nodes(Subscribe, list_to_tuple(Infos), Type)
         end || Type <- [visible, hidden], Chosen =:= Type orelse Chosen =:= all],
    ok.

-spec dflag_unicode_io(pid()) -> true.
dflag_unicode_io(_Server) -> true.
