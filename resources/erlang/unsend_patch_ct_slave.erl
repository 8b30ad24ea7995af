%% Starts and stops simulated nodes, where OTP's would run erl.
-module(unsend_patch_ct_slave).

-export([start/3, stop/2]).

-compile(nowarn_deprecated_function).

-spec start(atom(), atom(), list()) -> {ok, node()} | {error, already_started, node()}.
start(Host, Name, Options) ->
    Node = ct_slave:enodename(Host, Name),
    Words = unsend_node_options:split(lists:flatten(proplists:get_value(erl_flags, Options, "")))
        ++ lists:append([["-env", Key, Value]
                         || {Key, Value} <- proplists:get_value(env, Options, [])]),
    Owner = case proplists:get_bool(monitor_master, Options) of
                true -> no_link;
                false -> free
            end,
    case unsend_node:start(Node, Words, true, Owner) of
        true ->
            _ = [rpc:call(Node, M, F, Args)
                 || {M, F, Args} <- proplists:get_value(startup_functions, Options, [])],
            {ok, Node};
        false ->
            {error, already_started, Node}
    end.

-spec stop(atom(), atom()) -> {ok, node()} | {error, not_started, node()}.
stop(Host, Name) ->
    Node = ct_slave:enodename(Host, Name),
    case unsend:is_running(Node) of
        true -> ok = unsend_node:stop(Node), {ok, Node};
        false -> {error, not_started, Node}
    end.
