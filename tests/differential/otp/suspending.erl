-module(suspending).
-include("probe.hrl").

main() -> apart([fun counts/0, fun timeouts/0, fun ends/0, fun options/0]).

echo() ->
    Self = self(),
    spawn(fun Echo() -> receive stop -> ok; Message -> Self ! Message, Echo() end end).

soon() -> receive Message -> Message after 30 -> nothing end.

counts() ->
    Pid = echo(),
    ?SHOW({erlang:suspend_process(Pid), erlang:suspend_process(Pid)}),
    Pid ! hello,
    ?SHOW({soon(), process_info(Pid, [status, messages]), process_info(self(), suspending)}),
    ?SHOW({erlang:resume_process(Pid), soon()}),
    ?SHOW(elsewhere(fun() -> erlang:resume_process(Pid) end)),
    ?SHOW({erlang:resume_process(Pid), next(), process_info(self(), suspending)}),
    ?SHOW(erlang:resume_process(Pid)),
    Pid ! stop.

timeouts() ->
    Self = self(),
    Pid = spawn(fun() -> Self ! ready, receive after 200 -> Self ! late end end),
    ready = next(),
    erlang:suspend_process(Pid),
    ?SHOW(receive late -> late after 300 -> nothing end),
    ?SHOW({erlang:resume_process(Pid), next()}).

ends() ->
    Pid = echo(),
    elsewhere(fun() -> erlang:suspend_process(Pid), Pid ! freed end),
    ?SHOW(next()),
    erlang:suspend_process(Pid),
    exit(Pid, kill),
    ?SHOW(finish({Pid, monitor(process, Pid)}) =/= ok),
    ?SHOW(erlang:resume_process(Pid)).

options() ->
    Pid = echo(),
    [?SHOW({Options, erlang:suspend_process(Pid, Options)})
     || Options <- [[unless_suspending], [unless_suspending], [asynchronous], [nothing], nothing]],
    ?SHOW({erlang:suspend_process(Pid, [{asynchronous, tag}]), next()}),
    ?SHOW({erlang:suspend_process(Pid, [unless_suspending, {asynchronous, tag}]), next()}),
    [?SHOW(erlang:suspend_process(Bad)) || Bad <- [self(), dead(), atom]],
    ?SHOW(erlang:resume_process(atom)),
    exit(Pid, kill).
