%% Orders of exit signals that random runs rarely have, and that replay must still work out.
-module(exits).
-export([main/0]).

%% Each case must be seen to end, so one whose replay is held up makes a difference.
main() ->
    [begin
         Pid = spawn(fun() -> io:format("~w~n", [Case()]) end),
         await_end(Pid)
     end || Case <- [fun ignored_then_trapped/0, fun reason_is_noproc/0, fun link_to_the_doomed/0,
                     fun watch_the_dead_twice/0, fun two_alike_then_unlink/0,
                     fun two_alike_behind_others/0, fun link_to_the_dead_twice/0]].

await_end(Pid) ->
    settle(),
    is_process_alive(Pid) andalso await_end(Pid).

settle() -> timer:sleep(20).

mailbox() -> receive Message -> [element(1, Message) | mailbox()] after 20 -> [] end.

idle() -> receive stop -> ok end.

ignored_then_trapped() ->
    Self = self(),
    Other = spawn(fun() -> exit(Self, normal), idle(), exit(Self, boom) end),
    settle(),
    process_flag(trap_exit, true),
    Other ! stop,
    mailbox().

reason_is_noproc() ->
    Other = spawn(fun() -> idle(), exit(noproc) end),
    monitor(process, Other),
    Other ! stop,
    mailbox().

link_to_the_doomed() ->
    Doomed = spawn(fun idle/0),
    await_end(spawn(fun() -> exit(Doomed, boom), link(Doomed), idle() end)).

watch_the_dead_twice() ->
    process_flag(trap_exit, true),
    Dead = spawn(fun() -> ok end),
    settle(),
    monitor(process, Dead),
    link(Dead),
    mailbox().

two_alike_then_unlink() ->
    Self = self(),
    process_flag(trap_exit, true),
    Other = spawn_link(fun() -> exit(Self, normal) end),
    settle(),
    unlink(Other),
    mailbox().

two_alike_behind_others() ->
    Self = self(),
    process_flag(trap_exit, true),
    spawn(fun() -> [exit(Self, Reason) || Reason <- [alike, alike, first, second]] end),
    Picked = [receive {'EXIT', _, Reason} -> Reason end || Reason <- [first, second]],
    {Picked, mailbox()}.

link_to_the_dead_twice() ->
    process_flag(trap_exit, true),
    Dead = spawn(fun() -> ok end),
    Monitor = fun(Pid) -> monitor(process, Pid) end,
    [{settle(), Watch(Dead)} || Watch <- [fun link/1, Monitor, fun link/1]],
    mailbox().
