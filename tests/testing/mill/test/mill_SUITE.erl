-module(mill_SUITE).
-include_lib("common_test/include/ct.hrl").
-compile([export_all, nowarn_export_all]).

suite() -> [{timetrap, {seconds, 3}}, {ct_hooks, [mill_hook]}].

all() ->
    [settings, folders, saves, restores, hooked, barred, overruled, needy, unprepared, vetoed,
     trapped, extended, after_trap, peers, everyday, {group, chain}, {group, both, [parallel]},
     {group, outer}, {group, broken}, {group, thrice}].

groups() ->
    [{chain, [sequence], [fine, wrong, never]},
     {both, [], [waits, wakes]},
     {outer, [], [{inner, [], [nested]}]},
     {broken, [], [fine]},
     {thrice, [{repeat, 3}], [counts]}].

init_per_suite(Config) -> [{path, [suite]} | Config].
end_per_suite(_Config) -> ok.

init_per_group(broken, _Config) -> error(no_wheel);
init_per_group(chain, _Config) -> ok;
init_per_group(Group, Config) -> [{path, [Group | ?config(path, Config)]} | Config].
end_per_group(_Group, _Config) -> ok.

init_per_testcase(unprepared, _Config) -> error(no_grain);
init_per_testcase(_Case, Config) -> Config.

end_per_testcase(vetoed, _Config) -> {fail, dusty};
end_per_testcase(Case, Config) -> persistent_term:put(Case, ?config(tc_status, Config)).

settings(_) ->
    {ct, 4, "Eume", none} =
        {mill:built_for(), mill:sails(), ct:get_config({river, name}), ct:get_config(sea, none)}.

folders(Config) ->
    true = filelib:is_regular("../../lib/mill/src/mill.app.src"),
    {ok, <<"rye\n">>} = file:read_file(?config(data_dir, Config) ++ "grain.txt"),
    ok = file:write_file(filename:join(?config(priv_dir, Config), "flour"), "fine").

saves(_) -> {save_config, [{sacks, 2}]}.
restores(Config) -> {saves, [{sacks, 2}]} = ?config(saved_config, Config).

hooked(Config) -> true = is_integer(?config(begun, Config)).
barred(_) -> ct:fail(ran).
overruled(_) -> ok.

needy() -> [{require, sea}].
needy(_) -> ok.

unprepared(_) -> ok.
vetoed(_) -> ok.

trapped() -> [{timetrap, 200}].
trapped(_) -> timer:sleep(400).

extended() -> [{timetrap, 200}].
extended(_) -> ct:timetrap({seconds, 2}), ct:sleep(400).

after_trap(_) -> {failed, _} = persistent_term:get(trapped), ok.

peers(_) ->
    {ok, Peer, Node} = ?CT_PEER(),
    Node = erpc:call(Node, erlang, node, []),
    peer:stop(Peer).

everyday(_) ->
    [ok = apply(ct, Log, Args)
     || Log <- [log, print, pal],
        Args <- [["a"], ["~w", [b]], [kind, "c"], [kind, "~w", [d]], [50, "~w", [e]],
                 [kind, 50, "~w", [f]], [kind, 50, "~w", [g], []]]],
    ct:comment("~w", [h]),
    ct:capture_start(),
    io:format("~w", [i]),
    ct:capture_stop(),
    ["i"] = ct:capture_get(),
    {ok, {error, _}} = {ct:require(stream, river), ct:require({river, [width]})},
    {3, 2000} = {ct:get_config({stream, depth}), test_server:seconds(2)},
    {ok, Node} = test_server:start_node(helper, peer, []),
    true = test_server:stop_node(Node).

fine(_) -> ok.
wrong(_) -> ct:fail("~b sails", [3]).
never(_) -> ok.

waits(_) -> register(waiter, self()), receive go -> ok end.
wakes(_) -> timer:sleep(100), waiter ! go.

nested(Config) ->
    [inner, outer, suite] = ?config(path, Config),
    inner = ?config(name, ?config(tc_group_properties, Config)).

counts(_) ->
    persistent_term:put(count, persistent_term:get(count, 0) + 1),
    true = persistent_term:get(count) < 3.
