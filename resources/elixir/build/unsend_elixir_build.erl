%% Has the installed Elixir compile one unit of a program, for us-mix.c.
-module(unsend_elixir_build).

-export([compile/1, compile_text/3, boot/0, parse/2, attempt/2]).
-export_type([job/0, fault/0]).

-type job() :: #{files := [binary()],
                 scripts := #{binary() => module()},
                 project := none | unsend_mix:project(),
                 config := [{atom(), list()}],
                 dependencies := [unsend_elixir_dependencies:dependency()],
                 start => [atom()],
                 settings => module(), % to make, for keep_settings/2
                 test_options => [{atom(), term()}],
                 application := [] | {application, atom(), list()}}.
-type fault() :: {error, File :: binary(), Line :: integer(), Column :: integer(), binary()}.

%% unsend_patch_elixir_erl_compiler.erl fills it.
-define(MODULES, unsend_elixir_modules).

-define(REHEARSAL_MS, 60000).

-spec boot() -> ok.
boot() ->
    ok = application:set_env(elixir, ansi_enabled, false, [{persistent, true}]),
    {ok, _} = application:ensure_all_started(logger),
    elixir_config:put(infer_signatures, false).

%% Gives #{Module => {Source, ObjectCode}}, and the application with those modules.
-spec compile(job()) -> {ok, {map(), term()}} | fault().
compile(#{files := [], scripts := Scripts, application := Application}) when Scripts =:= #{} ->
    {ok, {#{}, Application}};
compile(#{project := none} = Job) ->
    boot(),
    compile_files(Job);
compile(#{project := Project, dependencies := Dependencies} = Job) ->
    boot(),
    unsend_mix:within(Project, fun(_) ->
                                       _ = unsend_elixir_dependencies:declare(Dependencies),
                                       compile_files(Job)
                               end).

-spec compile_files(job()) -> {ok, {map(), term()}} | fault().
compile_files(#{files := Files, scripts := Scripts, config := Config} = Job) ->
    ok = application:set_env(Config, [{persistent, true}]),
    _ = [application:load(Name) || {Name, _, _} <- map_get(dependencies, Job)],
    _ = Scripts =/= #{} andalso application:ensure_all_started(ex_unit),
    _ = ets:new(?MODULES, [named_table, public]),
    persistent_term:put(?MODULE, maps:merge(maps:from_keys(Files, []), Scripts)),

    %% A script may use what an earlier one defined, as the tests do with their helper. As under mix
    %% test, the helper finds the project started, and a test module finds the helper done.
    {Tests, Others} = lists:partition(fun is_test/1, lists:sort(maps:keys(Scripts))),
    Starts = [fun() -> rehearse(fun() -> application:ensure_all_started(Name) end) end
              || Name <- maps:get(start, Job, [])],
    Helpers = [fun() -> rehearse(fun() -> run_script(map_get(Script, Scripts)) end) end
               || Script <- Others, Tests =/= [],
                  filename:basename(Script) =:= <<"test_helper.exs">>],
    case compile_batches([Files | Starts] ++ [[Script] || Script <- Others] ++ Helpers) of
        ok -> compile_tests(Tests, Job);
        Fault -> Fault
    end.

-spec compile_tests([binary()], job()) -> {ok, {map(), term()}} | fault().
compile_tests(Tests, Job) ->
    _ = 'Elixir.Code':compiler_options(maps:get(test_options, Job, [])),
    Before = list_settings(),
    case compile_batches([Tests]) of
        ok ->
            _ = [keep_settings(Name, list_settings() -- Before) || #{settings := Name} <- [Job]],
            Modules = collect_modules(),
            {ok, {Modules, add_modules(map_get(application, Job), maps:keys(Modules))}};
        Fault ->
            Fault
    end.

-spec list_settings() -> [{Application :: atom(), Key :: term(), Value :: term()}].
list_settings() ->
    [{Name, Key, Value} || [Name, Key, Value] <- ets:match(ac_tab, {{env, '$1', '$2'}, '$3'})].

%% What the bodies of test modules have put in the environments of applications is for the run too.
%% A pid, a reference or a closure means nothing there.
-spec keep_settings(module(), list()) -> {module(), binary()}.
keep_settings(Module, Settings) ->
    IsPlain = fun(Setting) -> try erl_parse:abstract(Setting) of _ -> true
                              catch error:_ -> false
                              end
              end,
    Body = erl_parse:abstract(lists:filter(IsPlain, Settings)),
    elixir_erl_compiler:noenv_forms([{attribute, 1, module, Module},
                                     {attribute, 1, export, [{list, 0}]},
                                     {function, 1, list, 0, [{clause, 1, [], [], [Body]}]}],
                                    <<"nofile">>, []).

-spec is_test(binary()) -> boolean().
is_test(File) -> lists:suffix("_test.exs", binary_to_list(File)).

%% The run does it again, so it is there that a failure is told and a helper's mocks are made. The
%% process stays, with all that is linked to it.
-spec rehearse(fun(() -> term())) -> true.
rehearse(Fun) ->
    Modules = ets:tab2list(?MODULES),
    Known = persistent_term:get(?MODULE),
    _ = persistent_term:erase(?MODULE),
    Builder = self(),
    Stay = fun() -> _ = Fun(), Builder ! {self(), done}, timer:sleep(infinity) end,
    unsend_test:rehearse(fun() -> await(spawn_monitor(Stay)) end),
    persistent_term:put(?MODULE, Known),
    _ = persistent_term:erase({?MODULE, fault}),
    ets:delete_all_objects(?MODULES) andalso ets:insert(?MODULES, Modules).

-spec await({pid(), reference()}) -> boolean().
await({Pid, Monitor}) ->
    receive
        {Pid, done} -> ok;
        {'DOWN', Monitor, process, _, _} -> ok
    after ?REHEARSAL_MS -> ok
    end,
    demonitor(Monitor, [flush]).

%% One that only defines modules has no module of its own.
-spec run_script(module()) -> list().
run_script(Module) ->
    [begin
         {module, _} = code:load_binary(Module, unicode:characters_to_list(File),
                                        unsend_elixir_object:new(Forms, File, Options)),
         Module:'__FILE__'()
     end || {_, Forms, File, Options} <- ets:lookup(?MODULES, Module)].

-spec compile_batches([[binary()] | fun(() -> term())]) -> ok | fault().
compile_batches([]) ->
    ok;
compile_batches([Between | Rest]) when is_function(Between) ->
    _ = Between(),
    compile_batches(Rest);
compile_batches([Files | Rest]) ->
    case 'Elixir.Kernel.ParallelCompiler':compile(Files, [{return_diagnostics, true}]) of
        {ok, _, _} -> compile_batches(Rest);
        {error, [First | _], _} -> persistent_term:get({?MODULE, fault}, to_fault(First))
    end.

-spec add_modules([] | {application, atom(), list()}, [module()]) -> term().
add_modules([], _Modules) ->
    [];
add_modules({application, Name, Keys}, Modules) ->
    All = lists:usort(Modules ++ proplists:get_value(modules, Keys)),
    {application, Name, lists:keystore(modules, 1, Keys, {modules, All})}.

%% The body of each module was run as a module of its own, which is of no further use.
-spec collect_modules() -> #{module() => {binary(), binary()}}.
collect_modules() ->
    Kept = [Entry || {Module, _, _, _} = Entry <- ets:tab2list(?MODULES),
                     not lists:prefix("elixir_compiler_", atom_to_list(Module))],
    ByFile = maps:groups_from_list(fun({_, _, File, _}) -> File end, Kept),
    maps:from_list(lists:append([finish(File, Entries, file:read_file(File))
                                 || {File, Entries} <- maps:to_list(ByFile)])).

-spec finish(binary(), [tuple()], {ok, binary()} | {error, term()}) -> [{module(), tuple()}].
finish(File, Entries, {ok, Text}) ->
    Spans = unsend_elixir_spans:find(Text),
    [{Module, {filename:absname(File),
               unsend_elixir_object:new(unsend_elixir_places:add(Forms, Spans), File, Options)}}
     || {Module, Forms, _, Options} <- Entries];
finish(File, Entries, {error, _}) ->
    [{Module, {<<>>, unsend_elixir_object:new(Forms, File, Options)}}
     || {Module, Forms, _, Options} <- Entries].

%% One file

%% The first fault is kept: what Elixir's parallel compiler makes of it is for a terminal.
-spec compile_text(string(), binary(), fun()) -> [{module(), binary()}].
compile_text(Text, File, Callback) ->
    case diagnose(fun() -> compile_quoted(parse(Text, File), File, Callback) end) of
        {{ok, Modules}, _} ->
            Modules;
        {{Class, Reason, Stack} = Exception, Errors} ->
            Key = {?MODULE, fault},
            persistent_term:put(Key, persistent_term:get(Key, explain(File, Exception, Errors))),
            erlang:raise(Class, Reason, Stack)
    end.

%% The term has the job's files: for a script its module, and else [].
-spec compile_quoted(term(), binary(), fun()) -> [{module(), binary()}].
compile_quoted(Quoted, File, Callback) ->
    Known = persistent_term:get(?MODULE, #{}),
    IsRequired = not is_map_key(File, Known) andalso filelib:is_regular(File)
        andalso lists:any(fun erlang:is_atom/1, maps:values(Known)),
    case Known of
        #{File := Module} when is_atom(Module) ->
            unsend_elixir_script:compile(Quoted, File, Module, Callback);
        #{} when IsRequired ->
            unsend_elixir_script:compile_required(Quoted, File, Callback);
        #{} ->
            elixir_compiler:quoted(Quoted, File, Callback)
    end.

%% Only the code that the user wrote at a place has a column, and not what a macro puts there.
-spec parse(string(), binary()) -> term().
parse(Text, File) ->
    clear_quoted(elixir:'string_to_quoted!'(Text, 1, 1, File, [{columns, true}]), false).

-spec clear_quoted(term(), boolean()) -> term().
clear_quoted({Form, Meta, Args}, IsQuoted) ->
    {clear_quoted(Form, IsQuoted),
     if IsQuoted -> lists:keydelete(column, 1, Meta); true -> Meta end,
     clear_quoted(Args, IsQuoted orelse Form =:= quote)};
clear_quoted({Left, Right}, IsQuoted) ->
    {clear_quoted(Left, IsQuoted), clear_quoted(Right, IsQuoted)};
clear_quoted(List, IsQuoted) when is_list(List) ->
    [clear_quoted(Item, IsQuoted) || Item <- List];
clear_quoted(Leaf, _IsQuoted) ->
    Leaf.

%% Faults

%% Runs code that may compile. File is to blame if the exception names no other.
-spec attempt(binary(), fun(() -> Result)) -> Result | fault().
attempt(File, Fun) ->
    case diagnose(Fun) of
        {{ok, Result}, _} -> Result;
        {Exception, Errors} ->
            persistent_term:get({?MODULE, fault}, explain(File, Exception, Errors))
    end.

%% Newer releases report their errors aside, and then raise one that only says so.
-spec diagnose(fun(() -> term())) -> {{ok, term()} | {atom(), term(), list()}, [map()]}.
diagnose(Fun) ->
    Try = fun() -> try {ok, Fun()} catch Class:Reason:Stack -> {Class, Reason, Stack} end end,
    case lists:member({with_diagnostics, 1}, 'Elixir.Code':module_info(exports)) of
        true ->
            {Outcome, Found} = 'Elixir.Code':with_diagnostics(Try),
            {Outcome, [Error || #{severity := error} = Error <- Found]};
        false ->
            {Try(), []}
    end.

-spec explain(binary(), {atom(), term(), list()}, [map()]) -> fault().
explain(_File, {error, #{'__struct__' := 'Elixir.CompileError'}, _}, [#{file := In} = First | _])
  when is_binary(In) ->
    to_fault(First);
explain(File, {error, #{description := Text, file := In, line := Line} = Error, _}, _)
  when is_binary(Text) ->
    to_fault({if is_binary(In) -> In; true -> File end,
              {maps:get(end_line, Error, Line),
               maps:get(end_column, Error, maps:get(column, Error, 0))},
              Text});
explain(File, {Class, Reason, Stack}, _) ->
    Lines = [proplists:get_value(line, Place, 1)
             || {_, _, _, Place} <- Stack, {file, In} <- Place, is_list(In),
                filename:basename(unicode:characters_to_binary(In)) =:= filename:basename(File)],
    Banner = 'Elixir.Exception':format_banner(Class, Reason, Stack),
    to_fault({File, hd(Lines ++ [1]), string:trim(Banner, leading, "* ")}).

-spec to_fault(map() | {binary(), term(), unicode:chardata()}) -> fault().
to_fault(#{file := File, position := Position, message := Text}) ->
    to_fault({File, Position, Text});
to_fault({File, {Line, Column}, Text}) ->
    {error, filename:absname(File), or_else(Line, 1), or_else(Column, 0),
     unicode:characters_to_binary(string:trim(Text))};
to_fault({File, Line, Text}) ->
    to_fault({File, {Line, 0}, Text}).

-spec or_else(term(), integer()) -> integer().
or_else(Number, _Default) when is_integer(Number), Number > 0 -> Number;
or_else(_Other, Default) -> Default.
