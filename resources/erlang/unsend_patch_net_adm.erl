%% Simulated nodes answer without a network.
-module(unsend_patch_net_adm).

-export([ping/1, localhost/0]).

%% It is a signal, so dist_auto_connect may forbid it.
-spec ping(node()) -> pong | pang.
ping(Node) when is_atom(Node) ->
    %% Tests count on the time that connecting takes, in which a node that is stopping has gone.
    _ = unsend_test:is_running() andalso not lists:member(Node, [node() | nodes(connected)])
        andalso timer:sleep(1),
    case (Node =:= node() orelse not is_restricted() orelse unsend:is_running(Node))
        andalso net_kernel:connect_node(Node) of
        true -> pong;
        false -> pang
    end.

-spec is_restricted() -> boolean().
is_restricted() -> maps:get(auto_connect, unsend_node_options:get(), true) =/= true.

-spec localhost() -> string().
localhost() ->
    lists:last(string:split(atom_to_list(node()), "@")).
