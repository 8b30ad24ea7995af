%% otp: 27
-module(trace_sessions).
-include("probe.hrl").

main() -> apart([fun sessions/0]).

double(N) -> 2 * N.

sessions() ->
    Self = self(),
    Pid = spawn(fun Serve() -> receive N -> Self ! {done, ?MODULE:double(N)}, Serve() end end),
    [Calls, Sends] = [trace:session_create(Name, self(), []) || Name <- [calls, sends]],
    Ask = fun(N) ->
                  Pid ! N,
                  receive {done, _} -> ok end,
                  Ref = trace:delivered(Sends, Pid),
                  receive {trace_delivered, Pid, Ref} -> mailbox() end
          end,
    ?SHOW({trace:process(Calls, Pid, true, [call]), trace:process(Sends, Pid, true, [send, call])}),
    ?SHOW(trace:function(Calls, {?MODULE, double, 1}, true, [])),
    ?SHOW(Ask(1)),
    ?SHOW([trace:info(Session, {?MODULE, double, 1}, traced) || Session <- [Calls, Sends]]),
    ?SHOW({trace:info(Calls, Pid, flags), erlang:trace_info(Pid, flags)}),
    ?SHOW(lists:sort([Name || {Name, _} <- trace:session_info(all)])),
    ?SHOW({trace:session_destroy(Calls), trace:session_destroy(Calls)}),
    ?SHOW(Ask(2)),
    ?SHOW(trace:process(Calls, Pid, true, [call])),
    ?SHOW(trace:session_create("name", self(), [])),
    trace:session_destroy(Sends),
    exit(Pid, kill).
