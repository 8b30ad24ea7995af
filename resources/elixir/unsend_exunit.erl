%% ExUnit as a framework of unsend_test. A test module's own callbacks are called as ExUnit's runner
%% calls them, without that runner's formatters and statistics, which would race with every test.
%%
%% A unit is named as the user writes its module, without the prefix of an alias.
-module(unsend_exunit).

-export([units/1, tests/2, run/2]).

%% Where its processes start, which gives them their labels.
-export([test_helper/1, setup_all/1, test/1]).

-type name() :: unsend_test:name().
-type ending() :: unsend_test:ending().

%% An ExUnit.Test.
-type test() :: #{name := atom(), module := module(), tags := map(), atom() => term()}.

-record(run, {module :: module(),
              name :: name(),
              settings :: unsend_test:settings(),
              options :: map(),   % ExUnit's configuration
              known = #{} :: map()}). % what each test's context starts with

%% ExUnit tells its formatters of each test, and what was linked to the test has that time to end.
-define(PAUSE_MS, 1).

-define(ON_EXIT, 'Elixir.ExUnit.OnExitHandler').

%% Finding

-spec units(unsend_test:settings()) -> [module()].
units(#{modules := Modules}) -> [Unit || {Unit, _File} <- Modules].

-spec tests(module(), unsend_test:settings()) -> [unsend_test:test()].
tests(Unit, _Settings) ->
    [(locate(Test))#{name => Name} || {_, Tests} <- list_variants(Unit), {Name, Test} <- Tests].

-spec find_module(module()) -> module().
find_module(Unit) ->
    Alias = binary_to_atom(<<"Elixir.", (atom_to_binary(Unit))/binary>>),
    case unsend_elixir:has_module(Alias) of
        true -> Alias;
        false -> Unit
    end.

-spec exports(module(), atom(), arity()) -> boolean().
exports(Module, Name, Arity) -> lists:member({Name, Arity}, Module:module_info(exports)).

%% Only newer releases have this.
-spec get_config(module()) -> map().
get_config(Module) ->
    case exports(Module, '__ex_unit__', 1) of
        true -> Module:'__ex_unit__'(config);
        false -> #{}
    end.

%% The tests, in the order of the file, for each set of parameters that the module has.
-spec list_variants(module()) -> [{map(), [{name(), test()}]}].
list_variants(Unit) ->
    Module = find_module(Unit),
    Tests = case exports(Module, '__ex_unit__', 0) of
                true -> in_order(Module:'__ex_unit__'());
                false -> []
            end,
    Named = [{unsend_test:name(Unit, shorten(Name)), Test} || #{name := Name} = Test <- Tests],
    case get_config(Module) of
        #{parameterize := Sets} when is_list(Sets) ->
            [{Set, [{unsend_test:name(Name, N), Test} || {Name, Test} <- Named]}
             || {N, Set} <- lists:enumerate(Sets)];
        #{} ->
            [{#{}, Named}]
    end.

%% The releases whose modules have no tags list their tests backwards.
-spec in_order(map()) -> [test()].
in_order(#{tests := Tests, tags := _}) -> Tests;
in_order(#{tests := Tests}) -> lists:reverse(Tests).

-spec shorten(atom()) -> atom().
shorten(Name) ->
    case atom_to_binary(Name) of
        <<"test ", Rest/binary>> -> binary_to_atom(Rest);
        _ -> Name
    end.

-spec locate(test()) -> map().
locate(#{module := Module, name := Name, tags := #{line := Line}}) ->
    #{function => {Module, Name, 1}, line => Line}.

%% A module

-spec run(module(), unsend_test:settings()) -> ok.
run(Unit, #{file := File} = Settings) ->
    Name = atom_to_binary(Unit),
    unsend_test:fixture(Name),
    case keep(test_helper, fun() -> load(unicode:characters_to_binary(File)) end) of
        {_, {ok, _}} ->
            Run = #run{module = find_module(Unit), name = Name, settings = Settings,
                       options = maps:from_list(application:get_all_env(ex_unit))},
            lists:foreach(fun(Variant) -> run_variant(Variant, Run) end, list_variants(Unit));
        {Pid, {failed, Ending}} ->
            unsend_test:fail(unsend_test:name(Unit, test_helper), Pid, Ending, Settings)
    end.

%% As mix test does before any test: it starts the project, and runs the code of the scripts.
-spec load(binary()) -> ok.
load(File) ->
    Scripts = unsend_elixir:fact(scripts),
    {Own, _, Folder} = lists:keyfind(File, 2, Scripts),
    ok = file:set_cwd(Folder),
    Options = unsend_elixir:fact(test_options),
    Started = [Name || proplists:get_value(start, Options, true),
                       Name <- unsend_elixir:fact(applications)],
    _ = [{ok, _} = application:ensure_all_started(Name) || Name <- [ex_unit | Started]],
    add_filters(Options),
    Helpers = [Module || {Module, Path, Home} <- Scripts, Home =:= Folder,
                         filename:basename(Path) =:= <<"test_helper.exs">>],
    _ = [Module:'__FILE__'() || Module <- Helpers, unsend_elixir:has_module(Module)],
    Settings = unsend_elixir_required:name(filename:join(Folder, "settings")),
    _ = [application:set_env(Name, Key, Value) || unsend_elixir:has_module(Settings),
                                                  {Name, Key, Value} <- Settings:list()],
    _ = unsend_elixir:has_module(Own) andalso Own:'__FILE__'(),
    add_filters(Options).

%% The helper may ask for those of the command line, or set its own.
-spec add_filters([{atom(), term()}]) -> ok.
add_filters(Options) ->
    Add = fun(Key, Texts) ->
                  Filters = application:get_env(ex_unit, Key, [])
                      ++ 'Elixir.ExUnit.Filters':parse(Texts),
                  application:set_env(ex_unit, Key, lists:uniq(Filters))
          end,
    _ = [Add(include, [Text]) || {Key, Text} <- Options, Key =:= include orelse Key =:= only],
    _ = [Add(exclude, [Text]) || {exclude, Text} <- Options],
    _ = [Add(exclude, [<<"test">>]) || {only, _} <- Options],
    ok.

-spec run_variant({map(), [{name(), test()}]}, #run{}) -> ok.
run_variant({Parameters, All}, #run{module = Module, settings = Settings} = Outer) ->
    Config = get_config(Module),
    Extra = maps:from_list([{async, Async} || #{'async?' := Async} <- [Config]]
                           ++ [{test_group, Group} || #{group := Group} <- [Config]]),
    Tagged = [{Name, Test#{tags := maps:merge(Tags, Extra#{test => Function, module => Module})}}
              || {Name, #{name := Function, tags := Tags} = Test} <- All,
                 unsend_test:wants_test(Name, Settings)],
    Everyone = [Test || {_, Test} <- All],
    Tests = [Each || Each <- Tagged, is_included(Each, Everyone, Outer)],
    Tags = maps:get(tags, Module:'__ex_unit__'(), #{'case' => Module}),
    Known = maps:merge(maps:merge(Tags, Parameters), maps:with([async], Extra)),
    _ = Tests =/= [] andalso run_tests(Tests, Outer#run{known = Known#{module => Module}}),
    ok.

%% One that is not is reported here. Naming a test includes it, whatever its tags.
-spec is_included({name(), test()}, [test()], #run{}) -> boolean().
is_included({Name, #{tags := Tags} = Test}, All, #run{options = Options, settings = Settings}) ->
    {Include, Exclude} = 'Elixir.ExUnit.Filters':normalize(map_get(include, Options),
                                                           map_get(exclude, Options)),
    IsNamed = unsend_test:is_given(Name, only, Settings),
    case 'Elixir.ExUnit.Filters':eval(Include, [Tag || not IsNamed, Tag <- Exclude], Tags, All) of
        ok ->
            true;
        {_, Why} ->
            unsend_test:started(Name, locate(Test), Settings),
            unsend_test:finished(Name, {skipped, Why}, Settings),
            false
    end.

-spec run_tests([{name(), test()}], #run{}) -> ok.
run_tests(Tests, #run{module = Module, name = Unit, known = Known, settings = Settings} = Run) ->
    unsend_test:fixture(Unit),
    SetUp = fun() ->
                    ?ON_EXIT:register(self()),
                    Module:'__ex_unit__'(setup_all, Known)
            end,
    {Pid, Outcome} = keep(setup_all, SetUp),
    case Outcome of
        {ok, Context} ->
            lists:foreach(fun(Test) -> run_test(Test, Run#run{known = Context}) end, Tests);
        {failed, Ending} ->
            [begin
                 unsend_test:started(Name, locate(Test), Settings),
                 unsend_test:fail(Name, Pid, Ending, Settings)
             end || {Name, Test} <- Tests]
    end,
    unsend_test:fixture(Unit),
    Monitor = monitor(process, Pid),
    Pid ! {?MODULE, stop},
    receive {'DOWN', Monitor, process, _, _} -> ok end,
    _ = [unsend_test:fail(unsend_test:name(binary_to_atom(Unit), on_exit), Pid, Late, Settings)
         || {failed, Late} <- [clean_up(Pid, get_timeout(#{}, Run))]],
    ok.

%% Runs Fun in a process that then stays, with all that is linked to it.
-spec keep(test_helper | setup_all, fun(() -> term())) ->
          {pid(), {ok, term()} | {failed, ending()}}.
keep(Start, Fun) ->
    Runner = self(),
    Stay = fun() ->
                   Runner ! {self(), attempt(Fun)},
                   receive {?MODULE, stop} -> ok end
           end,
    {Pid, Monitor} = spawn_monitor(?MODULE, Start, [Stay]),
    {Pid, await(Pid, Monitor, infinity)}.

-spec test_helper(fun(() -> term())) -> term().
test_helper(Fun) -> Fun().

-spec setup_all(fun(() -> term())) -> term().
setup_all(Fun) -> Fun().

-spec test(fun(() -> term())) -> term().
test(Fun) -> Fun().

-spec attempt(fun(() -> Value)) -> {ok, Value} | {failed, ending()}.
attempt(Fun) ->
    try {ok, Fun()} catch Class:Reason:Stack -> {failed, {Class, Reason, prune(Stack)}} end.

-spec prune(list()) -> list().
prune(Stack) ->
    [Entry || Entry <- Stack,
              not lists:member(element(1, Entry), [?MODULE, 'Elixir.ExUnit.Assertions'])].

-spec await(pid(), reference(), timeout()) -> term() | {failed, ending()}.
await(Pid, Monitor, Timeout) ->
    receive
        {Pid, Result} ->
            demonitor(Monitor, [flush]),
            Result;
        {'DOWN', Monitor, process, Pid, Reason} ->
            {failed, unsend_test:ending_of(Reason)}
    after Timeout ->
        demonitor(Monitor, [flush]),
        Error = 'Elixir.ExUnit.TimeoutError':exception([{timeout, Timeout}, {type, <<"test">>}]),
        {failed, {error, Error, prune(unsend_test:find_stack(Pid))}}
    end.

%% A test

-spec get_timeout(map(), #run{}) -> timeout().
get_timeout(Tags, #run{options = Options}) -> maps:get(timeout, Tags, map_get(timeout, Options)).

-spec run_test({name(), test()}, #run{}) -> ok.
run_test({Name, #{tags := Tags} = Test}, #run{settings = Settings} = Run) ->
    Runner = self(),
    unsend_test:started(Name, locate(Test), Settings),
    Perform = fun() ->
                      Runner ! {self(), perform(Name, Test, Run)},
                      exit(shutdown)
              end,
    {Pid, Monitor} = spawn_monitor(?MODULE, test, [Perform]),
    Result = case await(Pid, Monitor, get_timeout(Tags, Run)) of
                 {failed, Ending} ->
                     unsend_test:failed(Name, Pid, Ending, Settings),
                     exit(Pid, kill),
                     failed;
                 Reported ->
                     Reported
             end,
    case clean_up(Pid, get_timeout(Tags, Run)) of
        {failed, Late} when Result =:= passed ->
            unsend_test:failed(Name, Pid, Late, Settings),
            unsend_test:finished(Name, failed, Settings);
        _ ->
            unsend_test:finished(Name, Result, Settings)
    end,
    receive after ?PAUSE_MS -> ok end.

%% Stops what was started under the test's supervisor, and calls its on_exit functions.
-spec clean_up(pid(), timeout()) -> ok | {failed, ending()}.
clean_up(Pid, Timeout) ->
    case ?ON_EXIT:get_supervisor(Pid) =:= error orelse ?ON_EXIT:run(Pid, Timeout) of
        {{'EXIT', _}, Reason, _} -> {failed, unsend_test:ending_of(Reason)};
        {Class, Reason, Stack} -> {failed, {Class, Reason, prune(Stack)}};
        _ -> ok
    end.

%% In the test's own process. It reports its own failure.
-spec perform(name(), test(), #run{}) -> passed | failed.
perform(Name, #{name := Function, tags := Tags} = Test, #run{module = Module} = Run) ->
    ?ON_EXIT:register(self()),
    _ = rand:seed(exsss, {erlang:phash2(Module), erlang:phash2(Function),
                          maps:get(seed, Run#run.options, 0)}),
    Context = case is_map_key(tags, Module:'__ex_unit__'()) of
                  true -> (maps:merge(Run#run.known, Tags))#{test_pid => self()};
                  false -> maps:merge(Tags, Run#run.known)
              end,
    Perform = fun() -> set_up_and_test(Name, Test, Context, Run) end,
    case maps:get(capture_log, Context, map_get(capture_log, Run#run.options)) of
        false ->
            Perform();
        Capture ->
            Options = [Each || is_list(Capture), Each <- Capture],
            {Result, Log} = 'Elixir.ExUnit.CaptureLog':with_log(Options, Perform),
            _ = Result =:= failed andalso io:put_chars(Log),
            Result
    end.

-spec set_up_and_test(name(), test(), map(), #run{}) -> passed | failed.
set_up_and_test(Name, #{name := Function}, Given, #run{module = Module, settings = Settings}) ->
    Judge = fun({failed, {Class, Reason, Stack}}) -> {failed, {Class, Reason, prune(Stack)}};
               (Passed) -> Passed
            end,
    case attempt(fun() -> Module:'__ex_unit__'(setup, add_folder(Name, Given)) end) of
        {ok, Context} ->
            case unsend_test:body(Name, fun() -> Module:Function(Context) end, Judge, Settings) of
                {ok, _} -> passed;
                {failed, _} -> failed
            end;
        {failed, Ending} ->
            unsend_test:failed(Name, self(), Ending, Settings),
            failed
    end.

-spec add_folder(name(), map()) -> map().
add_folder(Name, #{tmp_dir := Wanted} = Context) when Wanted =:= true; is_binary(Wanted) ->
    Parts = [re:replace(Part, "[^\\w.]", "-", [global, unicode, {return, binary}])
             || Part <- binary:split(Name, <<":">>)],
    Path = filename:absname(filename:join([<<"tmp">> | Parts] ++ [Wanted || is_binary(Wanted)])),
    _ = 'Elixir.File':'rm_rf!'(Path),
    ok = 'Elixir.File':'mkdir_p!'(Path),
    Context#{tmp_dir := Path};
add_folder(_Name, Context) ->
    Context.
