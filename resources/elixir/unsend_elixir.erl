%% What the commands elixir and mix do around a program: they configure and start its applications.
-module(unsend_elixir).

-export([fact/1, has_module/1]).

-on_load(boot/0).

%% All that runs none of the user's code is started before the run. The entry starts the rest.
-spec boot() -> ok.
boot() ->
    %% Elixir's logger lowers the level, which would show the reports of these as they start.
    _ = whereis(logger_sup),
    ok = application:set_env([{elixir, [{ansi_enabled, false}]} | fact(config)],
                             [{persistent, true}]),
    _ = [application:load(Name) || {Name, _, _} <- fact(dependencies)],
    Started = [Name || proplists:get_value(start, fact(test_options), true),
                       Name <- fact(applications)],
    lists:foreach(fun start_passive/1, [elixir, logger | fact(tools) ++ Started]),
    _ = lists:member(mix, fact(tools)) andalso enter_project(fact(project)),
    ok.

%% Tests find Mix as mix test leaves it.
-spec enter_project([{module(), list(), binary()}]) -> ok.
enter_project([{Module, Settings, File}]) ->
    'Elixir.Mix':env(fact(env)),
    ok = 'Elixir.Mix.ProjectStack':push(Module, Settings, File),
    _ = unsend_elixir_dependencies:declare(fact(dependencies)),
    lists:foreach(fun(Task) -> 'Elixir.Mix.TasksServer':put({task, Task, Module}) end,
                  [<<"loadpaths">>, <<"compile">>, <<"app.config">>, <<"app.start">>]).

%% Whether it could be started.
-spec start_passive(atom()) -> boolean().
start_passive(Name) ->
    _ = application:load(Name),
    case application:get_key(Name, applications) of
        {ok, Needed} ->
            [Other || Other <- Needed, not start_passive(Other)] =:= []
                andalso is_passive(application:get_key(Name, mod))
                andalso lists:member(application:start(Name),
                                     [ok, {error, {already_started, Name}}]);
        undefined ->
            false
    end.

-spec is_passive({ok, [] | {module(), term()}}) -> boolean().
is_passive({ok, []}) -> true;
is_passive({ok, {Module, _}}) ->
    case unsend:find_module(Module) of
        {Owner, _} -> Owner =:= library;
        error -> false
    end.

-spec has_module(module()) -> boolean().
has_module(Module) -> unsend:find_module(Module) =/= error.

%% unsend_mix.erl says what the facts are.
-spec fact(atom()) -> term().
fact(Key) ->
    {ok, {application, _, Facts}} = unsend:application(unsend_project),
    proplists:get_value(Key, Facts).
