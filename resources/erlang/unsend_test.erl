%% Runs the tests of one module or suite, a unit, and tells the engine how they go.
%%
%% A framework is a module with the callbacks below. A test's name is Unit:Part/Part/..., and a
%% name also stands for all the names below it.
-module(unsend_test).

-export([run/3, wants/2, wants_test/2, is_selected/2, is_given/3, name/2]).
-export([fixture/1, started/3, body/3, body/4, failed/4, finished/3, fail/4]).
-export([is_running/0, is_rehearsing/0, rehearse/1]).
-export([spawn_hidden/1, find_stack/1, ending_of/1]).

-export_type([name/0, settings/0, test/0, ending/0, report/0]).

-type name() :: binary().
-type ending() :: {error | exit | throw, Reason :: term(), Stack :: list()}.

%% A test that is skipped against its author's will fails the run.
-type result() :: passed | failed | {skipped | auto_skipped, binary()}.
-type test() :: #{name := name(), function => mfa(), file => string(), line => pos_integer(),
                  generator => boolean()}.

%% Some names, and all that are above them.
-type names() :: #{name() => given | above}.

%% Beside these it has what us_loader_describe_tests() says.
-type settings() :: #{only => names(),  % the tests to run and report; by default all
                      first => names(), % to run too, unreported
                      skip => names(),
                      search => true,   % the run ends with the body of the test
                      atom() => term()}.

%% What unsend:test/1 takes.
-type report() :: {runner | fixture | body, name()} | {started, name(), map()}
                | {failed, name(), pid(), ending()} | {finished, name(), result()}.

%% The modules that may hold tests. It loads none of them.
-callback units(settings()) -> [module()].

%% One that yields further tests as it runs is listed as one, a generator.
-callback tests(module(), settings()) -> [test()].

%% Called in a hidden process.
-callback run(module(), settings()) -> term().

%% The entry call. The names in its settings are strings.
-spec run(module(), module(), map()) -> ok.
run(Framework, Unit, Given) ->
    unsend:test({runner, atom_to_binary(Unit)}),
    Names = maps:map(fun(_, Texts) -> to_names(Texts) end, maps:with([only, first, skip], Given)),
    Settings = maps:merge(Given, Names#{entry => self()}),
    {_, Monitor} = spawn_hidden(fun() -> prepare(Settings), Framework:run(Unit, Settings) end),
    await(Monitor, []).

-spec prepare(settings()) -> ok.
prepare(Settings) ->
    persistent_term:put(?MODULE, true),
    _ = is_map_key(names_node, Settings) andalso persistent_term:put({net_kernel, early}, stopped),
    _ = [application:ensure_all_started(Name) || Name <- maps:get(start, Settings, [])],
    _ = [application:load(Name) || Name <- maps:get(load, Settings, [])],
    ok.

-spec is_running() -> boolean().
is_running() ->
    persistent_term:get(?MODULE, false) =/= false.

%% Whether a build is doing what the run of the tests will do again.
-spec is_rehearsing() -> boolean().
is_rehearsing() ->
    persistent_term:get(?MODULE, false) =:= rehearsing.

-spec rehearse(fun(() -> Value)) -> Value.
rehearse(Fun) ->
    persistent_term:put(?MODULE, rehearsing),
    try Fun() after persistent_term:erase(?MODULE) end.

-spec await(reference(), [name()]) -> ok.
await(Monitor, Failed) ->
    receive
        {?MODULE, failed, Name} -> await(Monitor, [Name | Failed]);
        {?MODULE, searched} -> ok;
        {'DOWN', Monitor, process, _, normal} when Failed =:= [] -> ok;
        {'DOWN', Monitor, process, _, normal} -> exit({tests_failed, lists:reverse(Failed)});
        {'DOWN', Monitor, process, _, Reason} -> exit(Reason)
    end.

%% The BEAM has no such processes.
-spec spawn_hidden(fun(() -> term())) -> {pid(), reference()}.
spawn_hidden(Fun) ->
    case unsend:is_recorded() of
        true -> spawn_monitor(Fun);
        false -> {_, _} = unsend:spawn(node(), erlang, apply, [Fun, []], [monitor, unsend_system])
    end.

%% Names

-spec name(module() | name(), atom() | integer()) -> name().
name(Unit, Part) when is_atom(Unit) ->
    <<(atom_to_binary(Unit))/binary, $:, (part(Part))/binary>>;
name(Parent, Part) ->
    <<Parent/binary, $/, (part(Part))/binary>>.

-spec part(atom() | integer()) -> binary().
part(Part) when is_atom(Part) -> atom_to_binary(Part);
part(Part) -> integer_to_binary(Part).

-spec list_above(name()) -> [name()].
list_above(Name) ->
    [binary_part(Name, 0, At) || Mark <- [<<":">>, <<"/">>], {At, _} <- binary:matches(Name, Mark)].

-spec to_names([string()]) -> names().
to_names(Texts) ->
    Given = lists:map(fun unicode:characters_to_binary/1, Texts),
    maps:merge(maps:from_keys(lists:flatmap(fun list_above/1, Given), above),
               maps:from_keys(Given, given)).

-spec is_given(name(), only | first | skip, settings()) -> boolean().
is_given(Name, Key, Settings) ->
    case Settings of
        #{Key := #{Name := given}} -> true;
        #{} -> false
    end.

-spec is_below_any(name(), only | first | skip, settings()) -> boolean().
is_below_any(Name, Key, Settings) ->
    map_size(maps:get(Key, Settings, #{})) > 0
        andalso lists:any(fun(Above) -> is_given(Above, Key, Settings) end,
                          [Name | list_above(Name)]).

-spec is_below_wanted(name(), settings()) -> boolean().
is_below_wanted(Name, Settings) ->
    not is_map_key(only, Settings) orelse is_below_any(Name, only, Settings)
        orelse is_below_any(Name, first, Settings).

%% Whether to enter a group or a generator.
-spec wants(name(), settings()) -> boolean().
wants(Name, Settings) ->
    (is_map_key(Name, maps:get(only, Settings, #{}))
     orelse is_map_key(Name, maps:get(first, Settings, #{}))
     orelse is_below_wanted(Name, Settings))
        andalso not is_below_any(Name, skip, Settings).

%% Whether to run a test that yields no others. The name of one of its fixtures chooses it too.
-spec wants_test(name(), settings()) -> boolean().
wants_test(Name, Settings) ->
    wants(Name, Settings)
        andalso lists:any(fun(Fixture) -> is_below_wanted(name(Name, Fixture), Settings) end,
                          [init_per_testcase, cleanup]).

%% Whether it is reported. So is a group that holds such a test. A search is of one test,
%% whose name may also be a group's, or the start of another test's.
-spec is_selected(name(), settings()) -> boolean().
is_selected(Name, #{search := true, only := _} = Settings) ->
    is_given(Name, only, Settings);
is_selected(Name, Settings) ->
    wants(Name, maps:remove(first, Settings)).

%% Reports

%% What follows sets up, or cleans up after, the tests below Name.
-spec fixture(name()) -> ok.
fixture(Name) ->
    unsend:test({fixture, Name}).

%% Info may have a title, and a place as in test().
-spec started(name(), map(), settings()) -> ok.
started(Name, Info, Settings) ->
    report({started, Name, Info}, Settings).

-spec body(name(), fun(() -> term()), settings()) -> {ok, term()} | {failed, ending()}.
body(Name, Fun, Settings) ->
    body(Name, Fun, fun(Outcome) -> Outcome end, Settings).

%% Runs a test's own code, in its own process. Judge has the last word on whether that failed.
-spec body(name(), fun(() -> term()), fun((Outcome) -> Outcome), settings()) -> Outcome
              when Outcome :: {ok, term()} | {failed, ending()}.
body(Name, Fun, Judge, Settings) ->
    report({body, Name}, Settings),
    Outcome = Judge(try {ok, Fun()}
                    catch Class:Reason:Stack -> {failed, {Class, Reason, prune(Stack)}}
                    end),
    _ = [report({failed, Name, self(), Ending}, Settings) || {failed, Ending} <- [Outcome]],
    _ = ends_search(Name, Settings) andalso outlast_search(Settings),
    Outcome.

-spec prune(list()) -> list().
prune(Stack) ->
    Runners = [?MODULE, unsend_eunit, unsend_ct_case, eunit_test, eunit_data],
    [Entry || Entry <- Stack, not lists:member(element(1, Entry), Runners)].

-spec ends_search(name(), settings()) -> boolean().
ends_search(Name, Settings) ->
    is_map_key(search, Settings) andalso is_selected(Name, Settings).

%% The other processes go on, since what they have yet to do may race with the test.
-spec outlast_search(settings()) -> no_return().
outlast_search(#{entry := Entry}) ->
    process_flag(trap_exit, true),
    Entry ! {?MODULE, searched},
    receive after infinity -> exit(normal) end.

%% For a failure that body/3 does not see. Pid is the process to look at.
-spec failed(name(), pid(), ending(), settings()) -> ok.
failed(Name, Pid, {Class, Reason, Stack}, Settings) ->
    report({failed, Name, Pid, {Class, Reason, prune(Stack)}}, Settings).

-spec finished(name(), result(), settings()) -> ok.
finished(Name, Result, #{entry := Entry} = Settings) ->
    report({finished, Name, Result}, Settings),
    _ = fails_run(Result) andalso is_selected(Name, Settings)
        andalso (Entry ! {?MODULE, failed, Name}),
    _ = ends_search(Name, Settings) andalso outlast_search(Settings),
    ok.

-spec fails_run(result()) -> boolean().
fails_run({auto_skipped, _}) -> true;
fails_run(Result) -> Result =:= failed.

%% A fixture that fails is reported as a test of that name.
-spec fail(name(), pid(), ending(), settings()) -> ok.
fail(Name, Pid, Ending, Settings) ->
    All = maps:remove(only, Settings),
    failed(Name, Pid, Ending, All),
    finished(Name, failed, All).

-spec report(report(), settings()) -> ok.
report(Report, Settings) ->
    _ = is_selected(element(2, Report), Settings) andalso unsend:test(Report),
    ok.

%% Where a test that has run out of time stands.
-spec find_stack(pid()) -> list().
find_stack(Pid) ->
    case process_info(Pid, current_stacktrace) of
        {current_stacktrace, Stack} -> Stack;
        undefined -> []
    end.

%% Of a test's process that a signal has ended.
-spec ending_of(term()) -> ending().
ending_of({Reason, [{_, _, _, Place} | _] = Stack}) when is_list(Place) -> {exit, Reason, Stack};
ending_of(Reason) -> {exit, Reason, []}.
