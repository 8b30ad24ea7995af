%% Links, monitors, aliases, exit signals, and the ways to spawn.
-module(signal_bifs).

-include("probe.hrl").

main() ->
    apart([fun links/0, fun exits/0, fun monitors/0, fun aliases/0, fun spawning/0,
           fun names/0]).

links() ->
    ?SHOW(link(dead())),
    ?SHOW(link(name)),
    ?SHOW({link(self()), unlink(self()), unlink(dead())}),
    ?SHOW(unlink(name)),
    ?SHOW(process_flag(trap_exit, true)),
    ?SHOW(process_flag(trap_exit, perhaps)),
    ?SHOW({link(dead()), next()}),
    ?SHOW({spawn_link(fun() -> ok end), next()}),
    ?SHOW({spawn_link(erlang, exit, [why]), next()}),
    ?SHOW({spawn_link(erlang, exit, [kill]), next()}),
    ?SHOW({exit(spawn_link(fun idle/0), kill), next()}),
    ?SHOW({exit(self(), normal), next()}),
    Twice = spawn_link(fun idle/0),
    ?SHOW({link(Twice), process_info(self(), links), unlink(Twice), process_info(Twice, links)}).

exits() ->
    ?SHOW(exit(name, why)),
    ?SHOW(exit(dead(), why)),
    ?SHOW(elsewhere(fun() -> exit(self(), normal), idle() end)),
    ?SHOW(elsewhere(fun() -> process_flag(trap_exit, true), exit(self(), kill), idle() end)),
    ?SHOW(elsewhere(fun() -> spawn_link(erlang, exit, [kill]), idle() end)),
    ?SHOW(elsewhere(fun() -> spawn_link(fun() -> spawn_link(erlang, exit, [far]), idle() end), idle() end)),
    Pid = spawn(fun idle/0),
    ?SHOW({exit(Pid, normal), is_process_alive(Pid), exit(Pid, why), is_process_alive(Pid)}),
    ?SHOW(is_process_alive(name)).

monitors() ->
    ?SHOW({monitor(process, dead()), next()}),
    ?SHOW({monitor(process, nobody), next()}),
    ?SHOW({monitor(process, {nobody, node()}, [{tag, gone}]), next()}),
    ?SHOW(monitor(process, 1)),
    ?SHOW(monitor(thing, self())),
    ?SHOW(monitor(process, self(), [unknown])),
    Pid = spawn(fun idle/0),
    register(watched, Pid),
    [ByName, ByPid, Removed] = [monitor(process, Target) || Target <- [watched, Pid, Pid]],
    ?SHOW({demonitor(Removed, [info]), demonitor(Removed, [info]), demonitor(Removed)}),
    ?SHOW({process_info(Pid, monitored_by), lists:sort(element(2, process_info(self(), monitors)))}),
    Pid ! stop,
    ?SHOW(receive {'DOWN', ByName, _, _, _} = Down -> Down end),
    ?SHOW({demonitor(ByPid, [flush]), mailbox()}),
    ?SHOW({demonitor(make_ref(), [flush, info]), demonitor(monitor(process, spawn(fun idle/0)), [flush, info])}),
    ?SHOW(demonitor(name)),
    ?SHOW(demonitor(make_ref(), [unknown])).

aliases() ->
    Alias = alias(),
    ?SHOW({Alias ! one, Alias ! two, next(), next()}),
    ?SHOW({unalias(Alias), unalias(Alias), Alias ! lost, mailbox()}),
    Once = alias([reply]),
    ?SHOW({elsewhere(fun() -> Once ! one, Once ! two end), mailbox(), unalias(Once)}),
    Pid = spawn(fun idle/0),
    Reply = monitor(process, Pid, [{alias, reply_demonitor}]),
    ?SHOW({elsewhere(fun() -> Reply ! one end), next(), demonitor(Reply, [info])}),
    Kept = monitor(process, Pid, [{alias, explicit_unalias}]),
    ?SHOW({demonitor(Kept), Kept ! kept, next(), elsewhere(fun() -> unalias(Kept) end)}),
    ?SHOW(alias([unknown])),
    ?SHOW(unalias(name)).

spawning() ->
    ?SHOW(spawn(not_a_fun)),
    ?SHOW(spawn(lists, seq, improper)),
    ?SHOW(spawn_opt(fun idle/0, [unknown])),
    ?SHOW(spawn_opt(fun idle/0, [{priority, urgent}])),
    ?SHOW({spawn_opt(fun() -> ok end, [monitor, {priority, high}, {fullsweep_after, 0}]), next()}),
    ?SHOW({spawn_opt(node(), erlang, exit, [why], [{monitor, [{tag, gone}]}]), next()}),
    ?SHOW({spawn_monitor(node(), fun() -> ok end), next()}),
    ?SHOW({spawn_request(fun() -> ok end), next()}),
    ?SHOW({spawn_request(erlang, exit, [why], [monitor, {reply_tag, tag}]), next(), next()}),
    ?SHOW({spawn_request(fun idle/0, [unknown]), next()}),
    ?SHOW({spawn_request(fun() -> ok end, [{reply, no}, monitor]), next()}),
    ?SHOW(spawn_request_abandon(make_ref())).

names() ->
    ?SHOW(register(undefined, self())),
    ?SHOW(register("name", self())),
    ?SHOW(register(name, dead())),
    ?SHOW({register(name, self()), whereis(name), lists:member(name, registered())}),
    ?SHOW(register(second, self())),
    ?SHOW(register(name, spawn(fun idle/0))),
    ?SHOW({name ! a, {name, node()} ! b, {nobody, node()} ! c, erlang:send(name, d, [noconnect]), mailbox()}),
    ?SHOW(nobody ! a),
    ?SHOW(1 ! a),
    ?SHOW(erlang:send(name, a, [unknown])),
    ?SHOW({unregister(name), whereis(name)}),
    ?SHOW(unregister(name)),
    ?SHOW(whereis("name")).
