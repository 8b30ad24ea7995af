%% EUnit as a framework of unsend_test. OTP's eunit_data reads the tests; this takes the place of
%% eunit_proc, whose listeners and group leaders would race with every test.
%%
%% As there, tests run one after another in one process until a group asks for another. Each such
%% process has a hidden watcher, which keeps the time.
-module(unsend_eunit).

-export([units/1, tests/2, run/2, test/3]).

-include_lib("eunit/src/eunit_internal.hrl").

%% EUnit waits so long after each test, and what a test leaves behind has that time to end.
-define(PAUSE_MS, 2).

-type name() :: unsend_test:name().

-record(state, {settings :: unsend_test:settings(),
                watcher :: pid() | undefined,
                order = inorder :: inorder | {inparallel, non_neg_integer()},
                in_fixture = false :: boolean()}).

-record(watch, {tester :: pid(),
                starter :: pid(),
                settings :: unsend_test:settings(),
                open = [] :: [{name(), reference() | none}], % the innermost first
                function :: name() | undefined}).

%% Finding

-spec units(unsend_test:settings()) -> [module()].
units(#{modules := Modules} = Settings) ->
    [Module || {Module, File} <- Modules, mentions(File, [<<"_test">>, <<"eunit">>, <<"TEST">>]),
               list_chosen(maps:get(eunit_tests, Settings, all), Module, File) =/= []].

-spec mentions(string(), [binary()]) -> boolean().
mentions(File, Words) ->
    case file:read_file(File) of
        {ok, Text} -> binary:match(Text, Words) =/= nomatch;
        {error, _} -> true
    end.

%% What rebar3's eunit_tests chooses of a module: all, or functions.
-spec list_chosen(term(), module(), string()) -> [atom()].
list_chosen(all, _Module, _File) ->
    [all];
list_chosen(Entries, Module, File) when is_list(Entries) ->
    lists:append([list_chosen(Entry, Module, File) || Entry <- Entries]);
list_chosen({Kind, Module, Function}, Module, _File) when Kind =:= generator; Kind =:= test ->
    [Function];
list_chosen({Kind, Name}, Module, File) when Kind =:= application; Kind =:= app ->
    Members = case unsend:application(Name) of
                  {ok, {_, _, Keys}} -> proplists:get_value(modules, Keys, []);
                  {error, _} -> []
              end,
    list_chosen(Members, Module, File);
list_chosen({dir, Folder}, _Module, File) ->
    [all || filename:basename(filename:dirname(File)) =:= filename:basename(Folder)];
list_chosen({file, Path}, Module, File) ->
    list_chosen(list_to_atom(filename:rootname(filename:basename(Path))), Module, File);
list_chosen(Name, Module, _File) when is_atom(Name) ->
    [all || Name =:= Module orelse lists:concat([Name, "_tests"]) =:= atom_to_list(Module)];
list_chosen(Entry, Module, File) when is_tuple(Entry) ->
    list_chosen(element(tuple_size(Entry), Entry), Module, File);
list_chosen(_Other, _Module, _File) ->
    [].

-spec tests(module(), unsend_test:settings()) -> [unsend_test:test()].
tests(Module, Settings) ->
    [#{name => Name, function => {Module, Function, 0},
       generator => element(1, wrap(Module, Test)) =:= generator}
     || {Name, {_, _, Function} = Test} <- list_functions(Module, Settings)].

-spec list_functions(module(), unsend_test:settings()) ->
          [{name(), {test | generator, module(), atom()}}].
list_functions(Module, #{file := File} = Settings) ->
    Chosen = list_chosen(maps:get(eunit_tests, Settings, all), Module, File),
    [{Name, {Kind, Module, Function}}
     || {Function, 0} <- Module:module_info(exports),
        Name <- [unsend_test:name(Module, Function)], unsend_test:wants(Name, Settings),
        lists:member(all, Chosen) orelse lists:member(Function, Chosen),
        {Kind, Suffix} <- [{test, ?DEFAULT_TEST_SUFFIX}, {generator, ?DEFAULT_GENERATOR_SUFFIX}],
        lists:suffix(Suffix, atom_to_list(Function))].

%% Running

-spec run(module(), unsend_test:settings()) -> ok.
run(Module, #{root := Root, file := File} = Given) ->
    ok = file:set_cwd(Root),
    %% eunit comes to m_tests by way of m.
    _ = [code:ensure_loaded(list_to_atom(Tested))
         || [Tested, ""] <- [string:split(atom_to_list(Module), "_tests", trailing)]],
    _ = [code:ensure_loaded(Helper) || Helper <- maps:get(preloaded, Given, [])],
    %% Output goes through a process only for the tests that will ask for it.
    Settings = Given#{captures => mentions(File, [<<"?capturedOutput">>, <<"?UNDER_EUNIT">>])},
    Choice = case Settings of
                 #{only := _} -> maps:remove(eunit_tests, Settings);
                 #{} -> Settings
             end,
    Functions = [{Name, wrap(Module, Test)} || {Name, Test} <- list_functions(Module, Choice)],
    run_functions(Functions, #state{settings = Settings}).

-spec wrap(module(), term()) -> term().
wrap(Module, Test) ->
    case erlang:function_exported(Module, ?DEFAULT_MODULE_WRAPPER_NAME, 1) of
        true -> {generator, fun() -> Module:?DEFAULT_MODULE_WRAPPER_NAME([Test]) end};
        false -> Test
    end.

%% EUnit gives up once this process is killed. Here the functions that remain get another.
-spec run_functions([{name(), term()}], #state{}) -> ok.
run_functions([], _State) ->
    ok;
run_functions(Functions, State) ->
    Run = fun(Own) -> [run_function(Name, Test, Own) || {Name, Test} <- Functions] end,
    Last = await(start(node(), Run, State)),
    case lists:dropwhile(fun({Name, _}) -> Name =/= Last end, Functions) of
        [_ | Rest] -> run_functions(Rest, State);
        [] -> ok
    end.

-spec run_function(name(), term(), #state{}) -> ok.
run_function(Name, Test, #state{watcher = Watcher} = State) ->
    Watcher ! {function, Name},
    unsend_test:fixture(Name),
    run_tests(Name, Test, State).

-spec run_tests(name(), term(), #state{}) -> ok.
run_tests(Name, Tests, State) ->
    try run_items(Name, eunit_data:iter_init(Tests, [], []), 1, [], State)
    catch throw:{?MODULE, Problem} -> fail(Name, Problem, State)
    end.

-spec run_items(name(), term(), pos_integer(), [reference()], #state{}) -> ok.
run_items(Parent, Items, Position, Running, #state{order = {inparallel, Most}} = State)
  when length(Running) >= Most, Most > 0 ->
    lists:foreach(fun await/1, Running),
    run_items(Parent, Items, Position, [], State);
run_items(Parent, Items, Position, Running, #state{order = Order} = State) ->
    case try eunit_data:iter_next(Items) catch throw:Problem -> throw({?MODULE, Problem}) end of
        none ->
            lists:foreach(fun await/1, Running);
        {Item, Rest} ->
            Name = name_item(Parent, Position, Rest),
            Run = fun(Own) -> run_item(Name, Item, Own) end,
            Started = case wants(Name, Item, Parent, Position, State) of
                          false -> [];
                          true when Order =:= inorder -> ok = Run(State), [];
                          true -> [start(node(), Run, State)]
                      end,
            run_items(Parent, Rest, Position + 1, Started ++ Running, State)
    end.

%% An only child has its parent's name. The iterator's fourth field is what it has yet to read.
-spec name_item(name(), pos_integer(), term()) -> name().
name_item(Parent, 1, Rest) when element(4, Rest) =:= [] -> Parent;
name_item(Parent, Position, _Rest) -> unsend_test:name(Parent, Position).

%% The tests of one fixture often build on each other, so unless `first' says otherwise a chosen
%% one comes after those before it.
-spec wants(name(), #test{} | #group{}, name(), pos_integer(), #state{}) -> boolean().
wants(Name, #test{}, Parent, Position, #state{in_fixture = true, settings = Given})
  when is_map_key(only, Given), not is_map_key(first, Given) ->
    Size = byte_size(Parent),
    Later = [Other || <<Start:Size/binary, $/, Rest/binary>> <- maps:keys(map_get(only, Given)),
                      Start =:= Parent, {Other, _} <- [string:to_integer(Rest)],
                      is_integer(Other), Other > Position],
    unsend_test:wants_test(Name, Given)
        orelse Later =/= [] andalso unsend_test:wants(Name, maps:remove(only, Given));
wants(Name, #test{}, _Parent, _Position, #state{settings = Settings}) ->
    unsend_test:wants_test(Name, Settings);
wants(Name, #group{}, _Parent, _Position, #state{settings = Settings}) ->
    unsend_test:wants(Name, Settings).

-spec run_item(name(), #test{} | #group{}, #state{}) -> ok.
run_item(Name, #test{f = Fun, timeout = Timeout} = Test, #state{settings = Settings} = State) ->
    Info = #{title => Test#test.desc, function => Test#test.location, line => Test#test.line},
    unsend_test:started(Name, Info, Settings),
    _ = map_get(captures, Settings) andalso capture_output(),
    {Outcome, _} = within(Name, Timeout, ?DEFAULT_TEST_TIMEOUT,
                          fun() -> unsend_test:body(Name, Fun, Settings) end, State),
    unsend_test:finished(Name, if Outcome =:= ok -> passed; true -> failed end, Settings),
    receive after ?PAUSE_MS -> ok end;
run_item(Name, #group{order = Order} = Group, State) when Order =/= undefined ->
    run_item(Name, Group#group{order = undefined}, State#state{order = Order});
run_item(Name, #group{spawn = undefined} = Group, State) ->
    run_group(Name, Group, State);
run_item(Name, #group{spawn = Where} = Group, State) ->
    Node = case Where of local -> node(); {remote, Remote} -> Remote end,
    _ = await(start(Node, fun(Own) -> run_group(Name, Group, Own) end, State)),
    ok.

%% Both macros look for eunit's own group leader, which must be waiting by then.
-spec capture_output() -> string().
capture_output() ->
    Tester = self(),
    Lead = fun() -> eunit_proc:group_leader_process(Tester) end,
    {Leader, Monitor} = unsend_test:spawn_hidden(Lead),
    demonitor(Monitor),
    group_leader(Leader, Tester),
    eunit_proc:get_output().

-spec run_group(name(), #group{}, #state{}) -> ok.
run_group(Name, #group{context = undefined, tests = Tests, timeout = Timeout}, State) ->
    Run = fun() -> run_tests(Name, Tests, State) end,
    within(Name, Timeout, ?DEFAULT_GROUP_TIMEOUT, Run, State);
run_group(Name, #group{context = Context, tests = Instantiate} = Group, State) ->
    Enter = fun(Tests) ->
                    run_group(Name, Group#group{context = undefined, tests = Tests},
                              State#state{in_fixture = true}),
                    unsend_test:fixture(Name)
            end,
    unsend_test:fixture(Name),
    try within(Name, infinity, infinity,
               fun() -> eunit_data:enter_context(Context, Instantiate, Enter) end, State)
    catch
        throw:{context_error, cleanup_failed, Ending} ->
            fail(unsend_test:name(Name, cleanup), {cleanup_failed, Ending}, State);
        throw:{context_error, Why, Ending} ->
            fail(Name, {Why, Ending}, State)
    end.

-spec fail(name(), term(), #state{}) -> ok.
fail(Name, Problem, #state{settings = Settings}) ->
    Ending = case Problem of
                 {generator_failed, {_, Raised}} -> Raised;
                 {Why, {Class, Reason, Stack}} when is_list(Stack) -> {Class, {Why, Reason}, Stack};
                 _ -> {error, Problem, []}
             end,
    unsend_test:fail(Name, self(), Ending, Settings).

-spec within(name(), timeout() | undefined, timeout(), fun(() -> Value), #state{}) -> Value.
within(Name, undefined, Default, Fun, State) ->
    within(Name, Default, Default, Fun, State);
within(Name, Timeout, _Default, Fun, #state{watcher = Watcher}) ->
    Watcher ! {enter, Name, Timeout},
    try Fun() after Watcher ! leave end.

%% Watching

%% Returns: a monitor of the watcher, for await/1.
-spec start(node(), fun((#state{}) -> term()), #state{}) -> reference().
start(Node, Run, #state{settings = Settings} = State) ->
    Starter = self(),
    Watch = fun() ->
                    _ = monitor(process, Starter),
                    {Tester, _} = spawn_monitor(Node, ?MODULE, test, [Run, self(), State]),
                    watch(#watch{tester = Tester, starter = Starter, settings = Settings})
            end,
    element(2, unsend_test:spawn_hidden(Watch)).

%% Returns: the function that was running, if its process did not get to the end.
-spec await(reference()) -> name() | undefined.
await(Monitor) ->
    receive
        {'DOWN', Monitor, process, _, normal} -> undefined;
        {'DOWN', Monitor, process, _, {shutdown, Function}} -> Function
    end.

%% What a test's process starts with.
-spec test(fun((#state{}) -> term()), pid(), #state{}) -> done.
test(Run, Watcher, State) ->
    _ = Run(State#state{watcher = Watcher}),
    Watcher ! done.

-spec watch(#watch{}) -> ok.
watch(#watch{tester = Tester, starter = Starter, open = Open} = Watch) ->
    receive
        {function, Name} ->
            watch(Watch#watch{function = Name});
        {enter, Name, infinity} ->
            watch(Watch#watch{open = [{Name, none} | Open]});
        {enter, Name, Timeout} ->
            Timer = erlang:start_timer(min(Timeout, 16#ffffffff), self(), Name),
            watch(Watch#watch{open = [{Name, Timer} | Open]});
        leave ->
            _ = [erlang:cancel_timer(Timer) || {_, Timer} <- [hd(Open)], Timer =/= none],
            watch(Watch#watch{open = tl(Open)});
        done ->
            ok;
        {timeout, Timer, _} ->
            _ = lists:keymember(Timer, 2, Open) andalso stop(timeout, Watch),
            watch(Watch);
        {'DOWN', _, process, Starter, _} ->
            stop(cancelled, Watch);
        {'DOWN', _, process, Tester, Reason} ->
            give_up(unsend_test:ending_of(Reason), Watch)
    end.

-spec stop(timeout | cancelled, #watch{}) -> no_return().
stop(Why, #watch{tester = Tester} = Watch) ->
    give_up({exit, Why, unsend_test:find_stack(Tester)}, Watch).

-spec give_up(unsend_test:ending(), #watch{}) -> no_return().
give_up(Ending, #watch{tester = Tester, open = Open, function = Function} = Watch) ->
    _ = [unsend_test:fail(Name, Tester, Ending, Watch#watch.settings)
         || Name <- [hd([Name || {Name, _} <- Open] ++ [Function])], Name =/= undefined],
    exit(Tester, kill),
    exit({shutdown, Function}).
