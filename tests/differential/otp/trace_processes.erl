-module(trace_processes).
-include("probe.hrl").

main() ->
    apart([fun messages/0, fun lives/0, fun inheritance/0, fun new_processes/0, fun stamps/0,
           fun settings/0]).

traces() ->
    Ref = erlang:trace_delivered(all),
    receive {trace_delivered, all, Ref} -> mailbox() end.

%% Runs each fun that it is sent.
servant() -> spawn(fun serve/0).

serve() -> receive {run, Fun} -> Fun(), serve(); stop -> ok end.

have(Pid, Fun) ->
    Self = self(),
    Pid ! {run, fun() -> Fun(), Self ! done end},
    receive done -> ok end.

messages() ->
    {Pid, Dead} = {servant(), dead()},
    register(traced_servant, Pid),
    ?SHOW(erlang:trace(Pid, true, [send, 'receive'])),
    Pid ! unmatched,
    have(Pid, fun() -> Dead ! lost end),
    ?SHOW(traces()),
    have(Pid, fun() -> traced_servant ! named, receive named -> ok end end),
    ?SHOW(traces()),
    ?SHOW(erlang:trace(Pid, false, [send])),
    erlang:send_after(1, Pid, timer),
    ?SHOW(next()),
    have(Pid, fun() -> monitor(process, Dead), receive {'DOWN', _, _, _, _} -> ok end end),
    ?SHOW(traces()),
    ?SHOW(erlang:trace(Pid, false, [all])),
    have(Pid, fun() -> ok end),
    ?SHOW(traces()),
    Pid ! stop.

lives() ->
    {Pid, Other} = {servant(), servant()},
    erlang:trace(Pid, true, [procs]),
    have(Pid, fun() -> link(Other), unlink(Other), register(traced_life, self()) end),
    have(Other, fun() -> link(Pid), unlink(Pid) end),
    have(Pid, fun() -> unregister(traced_life) end),
    have(Pid, fun() -> spawn(lists, sum, [[]]), unlink(spawn_link(fun idle/0)) end),
    ?SHOW(traces()),
    register(traced_life, Pid),
    Monitor = monitor(process, Pid),
    exit(Pid, boom),
    receive {'DOWN', Monitor, _, _, _} -> ?SHOW(traces()) end,
    Other ! stop.

inheritance() ->
    [begin
         Pid = servant(),
         erlang:trace(Pid, true, [procs, Flag]),
         have(Pid, fun() -> dead(), dead() end),
         ?SHOW({Flag, lists:sort([{Traced =:= Pid, element(3, Trace)}
                                  || Trace <- traces(), Traced <- [element(2, Trace)]])}),
         ?SHOW(lists:sort(element(2, erlang:trace_info(Pid, flags)))),
         erlang:trace(Pid, false, [all]),
         Pid ! stop
     end || Flag <- [set_on_spawn, set_on_first_spawn]].

new_processes() ->
    ?SHOW(erlang:trace(new_processes, true, ['receive'])),
    ?SHOW(erlang:trace_info(new, flags)),
    Pid = servant(),
    ?SHOW(erlang:trace(new, false, [all])),
    Later = servant(),
    [have(Each, fun() -> ok end) || Each <- [Pid, Later]],
    ?SHOW([Trace || Trace <- traces(), lists:member(element(2, Trace), [Pid, Later])]),
    ?SHOW(erlang:trace(existing, false, ['receive']) > 2),
    ?SHOW(erlang:trace_info(Pid, flags)),
    [Each ! stop || Each <- [Pid, Later]].

stamps() ->
    [begin
         Pid = servant(),
         erlang:trace(Pid, true, [send, Flag]),
         [have(Pid, fun() -> ok end) || _ <- [1, 2]],
         [{trace_ts, Pid, send, done, _, First}, {trace_ts, Pid, send, done, _, Second}] = traces(),
         ?SHOW({Flag, First =< Second, is_tuple(First) andalso tuple_size(First)}),
         Pid ! stop
     end || Flag <- [timestamp, monotonic_timestamp, strict_monotonic_timestamp]].

settings() ->
    {Pid, Tracer} = {servant(), servant()},
    ?SHOW({erlang:trace_info(Pid, flags), erlang:trace_info(Pid, tracer)}),
    ?SHOW(erlang:trace(Pid, true, [send, call, {tracer, Tracer}])),
    ?SHOW(lists:sort(element(2, erlang:trace_info(Pid, flags)))),
    ?SHOW(erlang:trace_info(Pid, tracer) =:= {tracer, Tracer}),
    ?SHOW(element(2, process_info(Pid, trace)) > 0),
    have(Pid, fun() -> ok end),
    Ref = erlang:trace_delivered(Pid),
    ?SHOW(receive {trace_delivered, Pid, Ref} -> elsewhere(fun() -> ok end) end),
    Self = self(),
    have(Tracer, fun() -> Self ! mailbox() end),
    ?SHOW(next()),
    Tracer ! stop,
    finish({Tracer, monitor(process, Tracer)}),
    ?SHOW(erlang:trace_info(Pid, flags)),
    ?SHOW(erlang:trace(Pid, true, [send])),
    ?SHOW(erlang:trace_info(dead(), flags)),
    ?SHOW(erlang:trace_info(Pid, nothing)),
    ?SHOW(erlang:trace_delivered(nothing)),
    [?SHOW(erlang:trace(Who, On, Flags))
     || {Who, On, Flags} <- [{dead(), true, [send]}, {Pid, 1, []}, {Pid, true, [nothing]},
                             {Pid, true, send}, {nobody, true, []},
                             {Pid, true, [send, {tracer, dead()}]}]],
    Pid ! stop.
