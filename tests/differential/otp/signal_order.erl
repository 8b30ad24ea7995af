%% What the manual guarantees about the order of signals between two processes.
-module(signal_order).

-include("probe.hrl").

main() ->
    apart([fun messages_then_exit/0, fun messages_then_down/0, fun released_before_down/0,
           fun inspection_waits/0, fun nothing_after_undoing/0, fun monitor_before_kill/0]).

messages_then_exit() ->
    process_flag(trap_exit, true),
    Self = self(),
    spawn_link(fun() -> Self ! 1, exit(Self, 2), Self ! 3, exit(4) end),
    ?SHOW([next() || _ <- [1, 2, 3, 4]]).

messages_then_down() ->
    Self = self(),
    Alias = alias(),
    spawn_monitor(fun() -> Self ! 1, Alias ! 2, Self ! 3, Alias ! 4 end),
    ?SHOW([next() || _ <- [1, 2, 3, 4, 5]]).

released_before_down() ->
    ?SHOW(elsewhere(fun() -> register(brief, self()), ets:new(brief, [named_table]) end)),
    ?SHOW({whereis(brief), ets:info(brief)}).

inspection_waits() ->
    Pid = spawn(fun idle/0),
    ?SHOW({Pid ! one, Pid ! two, process_info(Pid, messages)}),
    ?SHOW({exit(Pid, kill), process_info(Pid, status), is_process_alive(Pid)}).

nothing_after_undoing() ->
    process_flag(trap_exit, true),
    Pid = spawn_link(fun idle/0),
    Monitor = monitor(process, Pid),
    {Pid ! stop, unlink(Pid), demonitor(Monitor), mailbox()},
    ?SHOW({timer:sleep(10), mailbox()}).

monitor_before_kill() ->
    Pid = spawn(fun idle/0),
    ?SHOW({monitor(process, Pid), exit(Pid, first), exit(Pid, second), next()}).
