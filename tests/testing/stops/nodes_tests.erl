-module(nodes_tests).
-include_lib("eunit/include/eunit.hrl").

named_test() ->
    "" = os:cmd("epmd -daemon"),
    {ok, _} = net_kernel:start([first, shortnames]),
    {ok, Node} = ct_slave:start(second),
    ?assertMatch("first@" ++ _, atom_to_list(hd(erpc:call(Node, erlang, nodes, [])))),
    true = disconnect_node(Node),
    timer:sleep(10),
    pong = net_adm:ping(Node),
    {ok, Node} = ct_slave:stop(second),
    Owner = spawn(fun() -> peer:start_link(#{name => third}), receive stop -> ok end end),
    timer:sleep(100),
    [Third] = nodes(),
    Owner ! stop,
    [pang, pang] = [net_adm:ping(Each) || Each <- [Node, Third]],
    ok = net_kernel:stop().

user_test() ->
    {Console, Test} = {whereis(user), self()},
    unregister(user),
    register(user, spawn(fun() -> receive Request -> Test ! Request end end)),
    catch io:put_chars(user, "caught"),
    receive {io_request, _, _, _} -> ok end,
    register(user, Console).
