%% OTP's containers, dates and random numbers.
-module(library_containers).
-export([main/0]).

-include("show.hrl").

main() ->
    Items = [pear, 3, "fig", {1, 2}, 2.5, <<"kiwi">>, 3 | lists:seq(100, 160, 3)],
    Pairs = lists:zip(Items, lists:seq(1, length(Items))),
    lists_and_maps(Items, Pairs),
    containers(Items, Pairs),
    dates(),
    [random_numbers(Algorithm) || Algorithm <- [exsss, exrop, exs1024s, exro928ss]].

lists_and_maps(Items, Pairs) ->
    ?SHOW({lists:sort(Items), lists:usort(Items), lists:keysort(1, Pairs), lists:flatten([Items, [[a]]])}),
    ?SHOW({lists:partition(fun is_integer/1, Items), lists:split(3, Items), lists:uniq(Items)}),
    ?SHOW(lists:nth(0, Items)),
    ?SHOW(lists:concat([a, 1, "b", 2.5])),
    ?SHOW(maps:groups_from_list(fun(N) -> N rem 3 end, lists:seq(1, 10))),
    ?SHOW(maps:filter(fun(_, N) -> N > 20 end, maps:map(fun(_, N) -> N + 1 end, maps:from_list(Pairs)))),
    ?SHOW(maps:merge_with(fun(_, A, B) -> A + B end, #{1 => 1, 2 => 2}, #{2 => 5})),
    ?SHOW(maps:update_with(missing, fun(N) -> N end, #{})),
    ?SHOW(proplists:get_all_values(3, Pairs)).

containers(Items, Pairs) ->
    ?SHOW(sets:to_list(sets:union(sets:from_list(tl(Items)), sets:from_list(lists:seq(1, 90))))),
    ?SHOW(sets:to_list(sets:from_list(lists:seq(1, 50), [{version, 2}]))),
    ?SHOW(dict:to_list(dict:update_counter(3, 10, dict:from_list(Pairs)))),
    ?SHOW(orddict:from_list(Pairs)),
    ?SHOW(gb_trees:delete(pear, gb_trees:from_orddict(orddict:from_list(Pairs)))),
    ?SHOW(gb_sets:intersection(gb_sets:from_list(Items), gb_sets:from_list(lists:seq(1, 110)))),
    ?SHOW(queue:out(queue:in_r(first, queue:from_list(Items)))),
    ?SHOW(array:to_orddict(array:set(30, last, array:from_list(Items, none)))),
    ?SHOW(array:get(-1, array:new())),
    ?SHOW(sofs:to_external(sofs:relation_to_family(sofs:relation(Pairs)))).

dates() ->
    ?SHOW({calendar:day_of_the_week(2024, 2, 29), calendar:iso_week_number({2021, 1, 3})}),
    ?SHOW(calendar:gregorian_seconds_to_datetime(63900000000)),
    ?SHOW(calendar:system_time_to_rfc3339(1700000000123, [{unit, millisecond}, {offset, "Z"}])),
    ?SHOW(calendar:rfc3339_to_system_time("2018-02-01T16:17:58+01:00")),
    ?SHOW(erlang:convert_time_unit(1500, millisecond, second)).

random_numbers(Algorithm) ->
    rand:seed(Algorithm, {1, 2, 3}),
    ?SHOW({rand:uniform(), rand:uniform(1 bsl 80), rand:normal(), rand:bytes(9), rand:uniform_real()}).
