%% ETS: the functions that came after OTP 25.
%% otp: 27
-module(ets_recent).

-include("probe.hrl").

main() ->
    T = ets:new(t, [ordered_set]),
    ?SHOW({ets:first_lookup(T), ets:lookup_element(T, a, 2, default)}),
    ?SHOW({ets:update_element(T, a, {2, 1}, {ignored, 0, 0}), ets:lookup_element(T, a, 2, default)}),
    ?SHOW(ets:update_element(T, b, {3, 1}, {b, 0})),
    ?SHOW(ets:update_element(T, b, {2, 1}, bad)),
    ?SHOW(ets:lookup_element(T, a, 4, default)),
    ets:insert(T, {c, 2}),
    ?SHOW({ets:first_lookup(T), ets:next_lookup(T, a), ets:next_lookup(T, c)}),
    ?SHOW({ets:last_lookup(T), ets:prev_lookup(T, b)}),
    ?SHOW(ets:select(T, [{{'_', '$1'}, [{is_boolean, true}], [{max, '$1', {ceil, 2.5}}]}])).
