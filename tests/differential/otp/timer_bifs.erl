%% Timers, timeouts and clocks.
-module(timer_bifs).

-include("probe.hrl").

main() ->
    apart([fun timers/0, fun module_timer/0, fun clocks/0]).

timers() ->
    [erlang:send_after(Ms, self(), Ms) || Ms <- [40, 0, 20]],
    ?SHOW([next(), next(), next()]),
    ?SHOW({erlang:start_timer(1, self(), late), next()}),
    Long = erlang:send_after(60000, self(), never),
    ?SHOW({erlang:read_timer(Long) > 50000, erlang:cancel_timer(Long) > 50000}),
    ?SHOW({erlang:read_timer(Long), erlang:cancel_timer(Long), erlang:cancel_timer(Long, [{info, false}])}),
    ?SHOW({erlang:cancel_timer(Long, [{async, true}]), next(), erlang:read_timer(Long, [{async, true}]), next()}),
    ?SHOW({erlang:send_after(erlang:monotonic_time(millisecond) + 5, self(), a, [{abs, true}]), next()}),
    ?SHOW({erlang:send_after(20, later, named), register(later, self()), next()}),
    ?SHOW(erlang:read_timer(erlang:send_after(60000, dead(), never))),
    Pid = spawn(fun idle/0),
    Orphan = erlang:send_after(60000, Pid, never),
    ?SHOW({exit(Pid, kill), timer:sleep(10), erlang:read_timer(Orphan)}),
    ?SHOW(erlang:send_after(-1, self(), a)),
    ?SHOW(erlang:send_after(1.0, self(), a)),
    ?SHOW(erlang:send_after(1, "name", a)),
    ?SHOW(erlang:start_timer(1, self(), a, [unknown])),
    ?SHOW(erlang:cancel_timer(name)),
    ?SHOW(erlang:read_timer(Long, [{info, true}])).

module_timer() ->
    {ok, Interval} = timer:send_interval(5, tick),
    ?SHOW({next(), next(), timer:cancel(Interval)}),
    {timer:sleep(10), mailbox()},
    ?SHOW({element(1, timer:apply_after(1, erlang, send, [self(), applied])), next()}),
    ?SHOW(elsewhere(fun() -> timer:kill_after(1), idle() end)),
    ?SHOW(timer:send_after(-1, a)),
    ?SHOW(element(1, timer:tc(timer, sleep, [20])) >= 20000).

clocks() ->
    Before = {erlang:monotonic_time(), erlang:system_time(), os:timestamp(), erlang:unique_integer([monotonic])},
    timer:sleep(2),
    After = {erlang:monotonic_time(), erlang:system_time(), os:timestamp(), erlang:unique_integer([monotonic])},
    ?SHOW(lists:zipwith(fun erlang:'<'/2, tuple_to_list(Before), tuple_to_list(After))),
    ?SHOW(abs(erlang:monotonic_time(second) + erlang:time_offset(second) - os:system_time(second)) < 3),
    ?SHOW({calendar:valid_date(date()), erlang:unique_integer([positive]) > 0, is_float(rand:uniform())}),
    ?SHOW([try apply(erlang, Name, Args) catch error:_:Stack -> erlang:delete_element(4, hd(Stack)) end
           || {Name, Args} <- [{send_after, [-1, a, b]}, {start_timer, [a, b, c]}, {cancel_timer, [a]}]]),
    ?SHOW(erlang:convert_time_unit(1, second, native)),
    ?SHOW(erlang:system_time(fortnight)),
    ?SHOW(erlang:unique_integer([unknown])).
