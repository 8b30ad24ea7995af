%% Common Test as a framework of unsend_test: suites and their groups. OTP's own runner is built
%% around its HTML logs, and a dozen servers that every test would race with.
-module(unsend_ct).

-export([units/1, tests/2, run/2]).

-include("unsend_ct.hrl").

-dialyzer({no_return, run_parallel/2}).

-type item() :: {test, unsend_test:name(), module(), atom(), Properties :: list()}
              | {group, unsend_test:name(), atom(), Properties :: list(), [item()]}.

%% Of each test that has run. A group counts as one if its end_per_group returns a result.
-type results() :: [{ok | failed | skipped, term()}].

%% Finding

-spec units(unsend_test:settings()) -> [module()].
units(#{modules := Modules} = Settings) ->
    Options = unsend_ct_spec:options(Settings),
    [Module || {Module, File} <- Modules, lists:suffix("_SUITE", atom_to_list(Module)),
               unsend_ct_spec:has_suite(Module, File, Options)].

-spec tests(module(), unsend_test:settings()) -> [unsend_test:test()].
tests(Suite, Settings) ->
    unsend_ct_config:load(Settings),
    case read_suite(Suite, list_hooks(Suite, Settings)) of
        {skip, _} -> [#{name => unsend_test:name(Suite, all), function => {Suite, all, 0}}];
        Items -> [#{name => Name, function => {Module, Case, 1}}
                  || {test, Name, Module, Case, _} <- flatten(select(Items, Settings))]
    end.

-spec list_hooks(module(), unsend_test:settings()) -> list().
list_hooks(Suite, Settings) ->
    Options = unsend_ct_spec:options(Settings) ++ unsend_ct_case:info(Suite, suite, []),
    lists:append(proplists:get_all_values(ct_hooks, Options)).

-spec read_suite(module(), list()) -> [item()] | {skip, term()}.
read_suite(Suite, Hooks) ->
    Groups = unsend_ct_hooks:revise(Hooks, post_groups, Suite,
                                    unsend_ct_case:info(Suite, groups, []), []),
    case unsend_ct_hooks:revise(Hooks, post_all, Suite, Suite:all(), [Groups]) of
        {skip, _} = Skip -> Skip;
        Entries -> read(Entries, Suite, [], {Suite, Groups, []})
    end.

-spec read(list(), module() | unsend_test:name(), Overrides :: list(),
           {module(), Groups :: list(), Enclosing :: [atom()]}) -> [item()].
read(Entries, Parent, Overrides, Scope) ->
    [read_entry(Entry, Parent, Overrides, Scope) || Entry <- Entries].

-spec read_entry(term(), module() | unsend_test:name(), list(), {module(), list(), [atom()]}) ->
          item().
read_entry(Case, Parent, Overrides, Scope) when is_atom(Case) ->
    read_entry({testcase, Case, []}, Parent, Overrides, Scope);
read_entry({testcase, Case, Properties}, Parent, _Overrides, {Suite, _, _}) when is_atom(Case) ->
    {test, unsend_test:name(Parent, Case), Suite, Case, Properties};
read_entry({group, Name}, Parent, Overrides, Scope) when is_atom(Name) ->
    read_entry({group, Name, default, []}, Parent, Overrides, Scope);
read_entry({group, Name, Properties}, Parent, Overrides, Scope) when is_atom(Name) ->
    read_entry({group, Name, Properties, []}, Parent, Overrides, Scope);
read_entry({group, Name, Properties, Inner}, Parent, Overrides, {_, Groups, Enclosing} = Scope) ->
    _ = lists:member(Name, Enclosing) andalso error({group_contains_itself, Name}),
    Definition = find_group(Name, Groups),
    _ = Definition =:= false andalso error({undefined_group, Name}),
    read_entry(Definition, Parent, Overrides ++ [{Name, Properties, Inner}], Scope);
read_entry({Module, Case}, Parent, _Overrides, _Scope) when is_atom(Case) ->
    {test, unsend_test:name(Parent, Case), Module, Case, []};
read_entry({Name, Entries}, Parent, Overrides, Scope) ->
    read_entry({Name, [], Entries}, Parent, Overrides, Scope);
read_entry({Name, Own, Entries}, Parent, Overrides, {Suite, Groups, Enclosing}) ->
    {Properties, Inner} = case lists:keyfind(Name, 1, Overrides) of
                              false -> {default, []};
                              {_, Given} -> {Given, []};
                              {_, Given, Nested} -> {Given, Nested}
                          end,
    Path = unsend_test:name(Parent, Name),
    {group, Path, Name, if Properties =:= default -> Own; true -> Properties end,
     read(Entries, Path, Inner, {Suite, Groups, [Name | Enclosing]})}.

%% It may be defined inside another.
-spec find_group(atom(), list()) -> tuple() | false.
find_group(Name, Entries) ->
    Groups = [Entry || Entry <- Entries, is_tuple(Entry),
                       is_list(element(tuple_size(Entry), Entry)),
                       not lists:member(element(1, Entry), [group, testcase])],
    case lists:keyfind(Name, 1, Groups) of
        false when Groups =/= [] ->
            find_group(Name, lists:append([element(tuple_size(Group), Group) || Group <- Groups]));
        Found ->
            Found
    end.

-spec flatten([item()]) -> [item()].
flatten(Items) ->
    lists:flatmap(fun({group, _, _, _, Inner}) -> flatten(Inner); (Test) -> [Test] end, Items).

-spec select([item()], unsend_test:settings()) -> [item()].
select(Items, Settings) ->
    Options = unsend_ct_spec:options(Settings),
    filter(fun(Name) ->
                   unsend_test:wants_test(Name, Settings)
                       andalso unsend_ct_spec:has_test(Name, Options)
           end, Items).

-spec filter(fun((unsend_test:name()) -> boolean()), [item()]) -> [item()].
filter(Keeps, Items) ->
    lists:flatmap(fun({group, Path, Name, Properties, Inner}) ->
                          [{group, Path, Name, Properties, Kept}
                           || Kept <- [filter(Keeps, Inner)], Kept =/= []];
                     (Test) ->
                          [Test || Keeps(element(2, Test))]
                  end, Items).

%% Running

-spec run(module(), unsend_test:settings()) -> ok.
run(Suite, Settings) ->
    unsend_test:fixture(atom_to_binary(Suite)),
    unsend_ct_config:load(Settings),
    Hooks = list_hooks(Suite, Settings),
    case read_suite(Suite, Hooks) of
        {skip, Why} ->
            unsend_ct_case:skip(unsend_test:name(Suite, all), {tc_user_skip, Why}, Settings);
        Items ->
            Folders = unsend_ct_config:make_folders(Suite, Settings),
            Scope = #scope{suite = Suite, name = Suite, settings = Settings, folders = Folders,
                           config = Folders, hooks = unsend_ct_hooks:install(Hooks, [])},
            _ = [run_scope(Kept, [], Scope) || Kept <- [select(Items, Settings)], Kept =/= []],
            unsend_ct_hooks:terminate(Scope#scope.hooks)
    end.

%% The suite or a group, with what sets it up and cleans up after it.
-spec run_scope([item()], list(), #scope{}) -> {results(), Ended :: term()}.
run_scope(Items, Properties, Outer) ->
    case unsend_ct_case:set_up(Outer) of
        {Kind, _} = Skip when Kind =/= ok ->
            {skip(Items, Skip, Outer), ok};
        {ok, #scope{config = Config} = Scope} ->
            Results = run_items(order(Items, Properties), Properties, Scope),
            Summary = [{Result, proplists:get_all_values(Result, Results)}
                       || Result <- [ok, skipped, failed]],
            Ended = unsend_ct_case:clean_up(
                      Scope#scope{config = [{tc_group_result, Summary} | Config]}),
            unsend_ct_hooks:terminate(Scope#scope.hooks -- Outer#scope.hooks),
            {Results, Ended}
    end.

-spec skip([item()], unsend_ct_case:skip(), #scope{}) -> results().
skip(Items, Skip, #scope{settings = Settings} = Scope) ->
    [begin
         unsend_ct_case:skip(Name, Skip, Settings),
         unsend_ct_hooks:notify(Scope, on_tc_skip, Case, Skip),
         {skipped, {Module, Case}}
     end || {test, Name, Module, Case, _} <- flatten(Items)].

-spec order([item()], list()) -> [item()].
order(Items, Properties) ->
    case proplists:get_value(shuffle, Properties, false) of
        false ->
            Items;
        Seed ->
            Drawn = [{erlang:phash2({Seed, element(2, Item)}), Item} || Item <- Items],
            [Item || {_, Item} <- lists:sort(Drawn)]
    end.

-spec run_items([item()], list(), #scope{}) -> results().
run_items(Items, Properties, Scope) ->
    case proplists:get_bool(parallel, Properties) of
        true -> run_parallel(Items, Scope);
        false -> run_in_turn(Items, proplists:get_bool(sequence, Properties), [], Scope)
    end.

%% The tests after a nested group wait for it.
-spec run_parallel([item()], #scope{}) -> results().
run_parallel([], _Scope) ->
    [];
run_parallel([{group, _, _, _, _} = Group | Rest], Scope) ->
    {Results, _} = run_item(Group, [], Scope),
    Results ++ run_parallel(Rest, Scope);
run_parallel([Test | Rest], Scope) ->
    {_, Monitor} = unsend_test:spawn_hidden(fun() -> run_aside(Test, Scope) end),
    Later = run_parallel(Rest, Scope),
    receive {'DOWN', Monitor, process, _, {shutdown, {Results, _}}} -> Results ++ Later end.

-spec run_aside(item(), #scope{}) -> no_return().
run_aside(Test, Scope) ->
    exit({shutdown, run_item(Test, [], Scope)}).

-spec run_in_turn([item()], boolean(), Saved :: list(), #scope{}) -> results().
run_in_turn([], _IsSequence, _Saved, _Scope) ->
    [];
run_in_turn([Item | Rest], IsSequence, Saved, Scope) ->
    {Results, Next} = run_item(Item, Saved, Scope),
    Results ++ case lists:keyfind(failed, 1, Results) of
                   {_, Failed} when IsSequence ->
                       skip(Rest, {tc_auto_skip, {failed, Failed}}, Scope);
                   _ ->
                       run_in_turn(Rest, IsSequence, Next, Scope)
               end.

-spec run_item(item(), Saved, #scope{}) -> {results(), Saved} when Saved :: list().
run_item({test, Name, Module, Case, Properties}, Saved, #scope{config = Config} = Scope) ->
    repeat(Properties,
           fun() ->
                   {Result, Next} = unsend_ct_case:run(Name, Module, Case,
                                                       Scope#scope{config = Saved ++ Config}),
                   {[{Result, {Module, Case}}], Next}
           end);
run_item({group, Path, Name, Properties, Items}, _Saved, Outer) ->
    Groups = [[{name, Name} | Properties] | Outer#scope.groups],
    Scope = Outer#scope{name = Path, groups = Groups},
    {_, Ended} = repeat(Properties, fun() -> run_scope(Items, Properties, Scope) end),
    {[{Result, {group_result, Name}} || {return_group_result, Result} <- [Ended]], []}.

-spec repeat(list(), fun(() -> Outcome)) -> Outcome when Outcome :: {results(), term()}.
repeat(Properties, Run) ->
    Kinds = [repeat, repeat_until_ok, repeat_until_fail, repeat_until_all_ok, repeat_until_any_ok,
             repeat_until_all_fail, repeat_until_any_fail],
    {Kind, Times} = hd([Pair || {Key, _} = Pair <- Properties, lists:member(Key, Kinds)]
                       ++ [{repeat, 1}]),
    {Results, _} = Outcome = Run(),
    case Times =:= 1 orelse is_enough(Kind, lists:keymember(ok, 1, Results),
                                      lists:keymember(failed, 1, Results)) of
        true -> Outcome;
        false when Times =:= forever -> repeat(Properties, Run);
        false -> repeat([{Kind, Times - 1}], Run)
    end.

-spec is_enough(atom(), AnyPassed :: boolean(), AnyFailed :: boolean()) -> boolean().
is_enough(_Kind, false, false) -> true;
is_enough(repeat, _, _) -> false;
is_enough(Kind, Passed, _) when Kind =:= repeat_until_ok; Kind =:= repeat_until_any_ok -> Passed;
is_enough(Kind, _, Failed) when Kind =:= repeat_until_fail; Kind =:= repeat_until_any_fail ->
    Failed;
is_enough(repeat_until_all_ok, _, Failed) -> not Failed;
is_enough(repeat_until_all_fail, Passed, _) -> not Passed.
