-module(trace_calls).
-include("probe.hrl").

main() -> apart([fun scopes/0, fun specifications/0, fun bifs/0, fun settings/0, fun with_dbg/0,
                 fun timed/0]).

double(N) -> 2 * N.

count(0) -> 0;
count(N) -> 1 + count(N - 1).

fail(Reason) -> throw(Reason).

outer(N) -> {?MODULE:double(N)}.

%% The traces of a new process that runs Fun.
traces(Flags, Fun) ->
    {Pid, _} = Started = spawn_monitor(fun() -> receive go -> Fun() end end),
    erlang:trace(Pid, true, [call | Flags]),
    Pid ! go,
    ok = finish(Started),
    Ref = erlang:trace_delivered(Pid),
    receive {trace_delivered, Pid, Ref} -> mailbox() end.

timed() ->
    Calls = fun() -> double(1), count(0) end,
    ?SHOW([erlang:trace_pattern({?MODULE, double, 1}, true, [local, call_time]),
           erlang:trace_pattern({?MODULE, count, 1}, true, [call_count])]),
    ?SHOW(traces([], Calls)),
    ?SHOW(erlang:trace_pattern({?MODULE, double, 1}, false, [local, call_time])),
    ?SHOW(traces([], Calls)).

scopes() ->
    Calls = fun() ->
                    [double(1), ?MODULE:double(2), apply(?MODULE, double, [3]),
                     lists:map(fun ?MODULE:double/1, [4]), lists:map(fun double/1, [5]), count(1)]
            end,
    Calls(),
    ?SHOW(erlang:trace_pattern({?MODULE, double, 1}, true)),
    ?SHOW(traces([], Calls)),
    ?SHOW(erlang:trace_pattern({?MODULE, double, '_'}, true, [local])),
    ?SHOW(traces([arity], Calls)),
    ?SHOW(traces([silent], Calls)),
    ?SHOW(erlang:trace_pattern({?MODULE, double, 1}, false, [global])),
    ?SHOW(length(traces([], Calls))),
    ?SHOW(erlang:trace_pattern({'_', '_', '_'}, false, [local]) > 0),
    ?SHOW(traces([], Calls)),
    ?SHOW(erlang:trace_pattern({queue, '_', '_'}, true) =:= length(queue:module_info(exports))),
    ?SHOW(traces([], fun() -> queue:in(a, queue:new()) end)),
    erlang:trace_pattern({queue, '_', '_'}, false).

specifications() ->
    [begin
         erlang:trace_pattern({?MODULE, Name, 1}, Spec, [local]),
         ?SHOW({Spec, traces([], Fun)}),
         erlang:trace_pattern({?MODULE, Name, 1}, false, [local])
     end || {Name, Spec, Fun} <-
                [{count, [{'_', [], [{return_trace}]}], fun() -> count(2) end},
                 {count, [{['$1'], [{'>', '$1', 1}], []}], fun() -> count(3) end},
                 {count, [{[0], [], [{message, false}, {return_trace}]},
                          {['$1'], [], [{message, {{'$1', '$_', {self}}}}]}], fun() -> count(1) end},
                 {double, [{'_', [], [{message, {caller}}]}], fun() -> outer(1) end},
                 {fail, [{'_', [], [{exception_trace}]}], fun() -> try fail(a) catch a -> ok end end},
                 {fail, [{'_', [], [{return_trace}]}], fun() -> try fail(a) catch a -> ok end end}]].

bifs() ->
    ?SHOW(erlang:trace_pattern({ets, new, 2}, [{[wanted, '_'], [], [{exception_trace}]}])),
    ?SHOW(traces([], fun() ->
                             [ets:new(Name, []) || Name <- [other, wanted]],
                             try ets:new(wanted, bad) catch error:badarg -> ok end
                     end)),
    erlang:trace_pattern({ets, new, 2}, false).

settings() ->
    Function = {?MODULE, double, 1},
    Show = fun(What) ->
                   [?SHOW(erlang:trace_info(What, Item)) || Item <- [traced, match_spec, all]]
           end,
    Show(Function),
    erlang:trace_pattern(Function, [{[1], [], []}], [local]),
    Show(Function),
    Show({?MODULE, nothing, 0}),
    [?SHOW(erlang:match_spec_test([N], [{[1], [], [{return_trace}, {message, one}]}], trace))
     || N <- [1, 2]],
    ?SHOW(erlang:trace_info(send, match_spec)),
    erlang:trace(self(), true, [call]),
    double(1),
    erlang:trace(self(), false, [call]),
    ?SHOW(mailbox()),
    erlang:trace_pattern(Function, false, [local]),
    [?SHOW(erlang:trace_pattern(What, Spec, Flags))
     || {What, Spec, Flags} <- [{{not_loaded, f, 0}, true, []}, {{?MODULE, nothing, 0}, true, []},
                                {{?MODULE, '_', 1}, true, []}, {nothing, true, []},
                                {Function, nothing, []}, {Function, [{a}], []},
                                {Function, [{'_', [], [{nothing}]}], []},
                                {Function, true, [global, local]}, {Function, true, [nothing]}]].

with_dbg() ->
    Self = self(),
    {ok, _} = dbg:tracer(process, {fun(Trace, State) -> Self ! Trace, State end, none}),
    Pid = spawn(fun() -> receive go -> count(1), Self ! done end end),
    ?SHOW(dbg:p(Pid, [c, s])),
    ?SHOW(dbg:tpl(?MODULE, count, x)),
    Pid ! go,
    ?SHOW(receive done -> [next() || _ <- lists:seq(1, 5)] end),
    ?SHOW(element(1, dbg:ctpl())),
    ?SHOW(dbg:stop()).
