%% Works out what an Elixir program is built from, by Mix's rules, for us-mix.c. Mix itself only
%% reads each mix.exs: its tasks would ask for Hex, and look at what earlier builds left.
-module(unsend_mix).

-export([plan/3, within/2]).
-export_type([project/0]).

-type project() :: {Root :: binary(), Env :: atom()}.

%% A unit is one package. Only Unsend's rules for rebar3 can build one that has no job.
-type unit() :: #{name := binary(), root := binary(),
                  rank := neighbour | test | project | dependency,
                  job => unsend_elixir_build:job(),
                  erlang => {Folders :: [binary()], Include :: binary(), Options :: list()}}.

-type notice() :: {missing, Name :: binary(), Folder :: binary()}
                | {compiler, Application :: binary(), Compiler :: binary()}
                | {setting, Application :: binary(), Key :: binary()}.

-record(app, {name :: atom(), root :: binary(), env :: atom(), is_own :: boolean(),
              settings = none :: none | list(), % from its mix.exs, if it has one
              module :: module() | undefined,   % defined there
              keys = [] :: list(),              % from application/0 there
              needs = [] :: [{atom(), binary(), list()}]}).

%% Paths are absolute. The facts become the keys of an application, unsend_project.
-spec plan([binary()], atom(), boolean()) ->
          {ok, {[unit()], Facts :: list(), Notices :: [notice()]}}
          | unsend_elixir_build:fault().
plan(Paths, Env, IsTesting) ->
    try
        case lists:usort(lists:flatmap(fun find_root/1, Paths)) of
            [] -> plan_loose(Paths, IsTesting);
            [Root | _] -> plan_project(Root, Paths, Env, IsTesting)
        end
    catch
        throw:{?MODULE, Fault} -> Fault
    end.

-spec find_root(binary()) -> [binary()].
find_root(Path) ->
    case {filelib:is_regular(filename:join(Path, "mix.exs")), filename:dirname(Path)} of
        {true, _} -> [Path];
        {false, Path} -> [];
        {false, Parent} -> find_root(Parent)
    end.

-spec plan_loose([binary()], boolean()) -> {ok, tuple()}.
plan_loose([First | _] = Paths, IsTesting) ->
    Root = case filelib:is_dir(First) of true -> First; false -> filename:dirname(First) end,
    Found = [find(Path, "*.ex") ++ [Test || IsTesting, Test <- find(Path, "*_test.exs")]
             || Path <- Paths, filelib:is_dir(Path)]
        ++ [wildcard(Root, Helper) || IsTesting,
                                      Helper <- ["test_helper.exs", "test/test_helper.exs"]],
    Job = #{project => none, config => [], dependencies => [], application => []},
    Unit = plan_named(Root, lists:append(Found) ++ Paths, Job),
    {ok, {[Unit], [{tools, [ex_unit || IsTesting]}, {test_options, []}, {dependencies, []}
                   | list_facts([], [], [Unit], Paths)], []}}.

-spec plan_named(binary(), [binary()], map()) -> unit().
plan_named(Root, Paths, Job) ->
    Files = [Path || Path <- lists:usort(Paths), filename:extension(Path) =:= <<".ex">>],
    Scripts = [Path || Path <- Paths, filename:extension(Path) =:= <<".exs">>,
                       filename:basename(Path) =/= <<"mix.exs">>],
    #{name => <<>>, root => Root, rank => neighbour,
      job => Job#{files => Files, scripts => name_scripts(Root, Scripts)}}.

-spec name_scripts(binary(), [binary()]) -> #{binary() => module()}.
name_scripts(Root, Paths) ->
    maps:from_list([{Path, binary_to_atom(case string:prefix(Path, [Root, "/"]) of
                                              nomatch -> filename:basename(Path);
                                              Inside -> Inside
                                          end)}
                    || Path <- Paths]).

%% scripts: all of them, each with the folder that it runs in. named: the files that the user named
-spec list_facts([#app{}], list(), [unit()], [binary()]) -> list().
list_facts(Apps, Config, Units, Paths) ->
    [{config, Config},
     {applications, [Name || #app{name = Name, is_own = true} <- Apps]},
     {scripts, [{Module, Path, Folder} || #{job := #{scripts := Scripts}, root := Folder} <- Units,
                                          {Path, Module} <- maps:to_list(Scripts)]},
     {named, Paths}].

-spec plan_project(binary(), [binary()], atom(), boolean()) -> {ok, tuple()}.
plan_project(Root, Paths, Env, IsTesting) ->
    unsend_elixir_build:boot(),
    #app{settings = Settings} = Top = read(#app{root = Root, env = Env, is_own = true}, none),
    Store = expand(get(deps_path, Settings), Root),
    Members = [read(#app{root = Folder, env = Env, is_own = true}, Store)
               || Folder <- list_members(Top)],
    Own = [App || #app{name = Name} = App <- [Top | Members], Name =/= undefined],
    Needs = drop_tools([Need || #app{needs = Some} <- [Top | Members], Need <- Some],
                       [Top | Members], Paths),
    {Apps, Missing} = lists:partition(fun(App) -> filelib:is_dir(App#app.root) end,
                                      sort(add_dependencies(Needs, Own, Env, Store))),
    {Config, Dropped} = drop_funs(read_config(Top, ["runtime.exs"])),
    Dependencies = [{Name, Folder, [element(1, Need) || Need <- Some]}
                    || #app{name = Name, root = Folder, needs = Some} <- Apps],
    Job = #{config => element(1, drop_funs(read_config(Top, []))),
            dependencies => Dependencies, application => []},
    Options = [Option || IsTesting, Option <- read_test_alias(Settings)],
    Starts = proplists:get_value(start, Options, true),
    Built = [plan_application(App, Apps, Job) || App <- Apps]
        ++ [plan_tests(App, Root, Paths, Job#{start => [App#app.name || Starts]})
            || IsTesting, App <- Own],
    Done = [File || #{job := #{files := Files, scripts := Scripts}} <- Built,
                    File <- Files ++ maps:keys(Scripts)],
    Units = Built ++ [plan_named(Root, Paths -- Done, Job#{project => {Root, Env}})],
    {ok, {Units,
          [{env, Env}, {tools, [Tool || IsTesting, Tool <- [ex_unit, mix]]},
           {project, [describe_project(Top) || IsTesting]}, {dependencies, Dependencies},
           {test_options, Options}
           | list_facts(Apps, Config, Units, Paths)],
          [{setting, atom_to_binary(Name), atom_to_binary(Key)} || {Name, Key} <- Dropped] ++
          [{missing, atom_to_binary(Name), Folder} || #app{name = Name, root = Folder} <- Missing]
          ++ lists:flatmap(fun list_unbuilt/1, Apps)}}.

%% The options that an alias always gives to mix test. Its other tasks are not run.
-spec read_test_alias(list()) -> [{atom(), term()}].
read_test_alias(Settings) ->
    Switches = [{start, boolean}, {include, keep}, {exclude, keep}, {only, keep}],
    Tasks = lists:flatten([proplists:get_value(test, get(aliases, Settings), [])]),
    [Option || <<"test ", Rest/binary>> <- Tasks,
               Option <- element(1, 'Elixir.OptionParser':parse('Elixir.OptionParser':split(Rest),
                                                                [{strict, Switches}]))].

-spec describe_project(#app{}) -> {module(), Settings :: list(), File :: binary()}.
describe_project(#app{module = Module, settings = Settings, root = Root}) ->
    {[{_, Plain}], _} = drop_funs([{project, Settings}]),
    {Module, Plain, filename:join(Root, "mix.exs")}.

%% Reading mix.exs

-spec within(project(), fun((module()) -> Result)) -> Result | unsend_elixir_build:fault().
within({Root, Env}, Fun) ->
    ok = 'Elixir.Mix':start(),
    ok = 'Elixir.Mix':env(Env),
    unsend_elixir_build:attempt(
      filename:join(Root, "mix.exs"),
      fun() -> 'Elixir.Mix.Project':in_project(key(Root), Root, Fun) end).

%% Mix knows a project by this until it has read its name.
-spec key(binary()) -> atom().
key(Root) -> binary_to_atom(binary:encode_hex(erlang:md5(Root))).

-spec or_throw({ok, Value} | unsend_elixir_build:fault()) -> Value.
or_throw({ok, Value}) -> Value;
or_throw(Fault) -> throw({?MODULE, Fault}).

%% Store is the folder of the fetched dependencies, or none for that of this project.
-spec read(#app{}, binary() | none) -> #app{}.
read(#app{root = Root, env = Env} = App, Store) ->
    Read = fun(Module) ->
                   Settings = 'Elixir.Mix.Project':config(),
                   Keys = [Key || erlang:function_exported(Module, application, 0),
                                  Key <- Module:application()],
                   Folder = if Store =:= none -> expand(get(deps_path, Settings), Root);
                               true -> Store
                            end,
                   Needs = [locate(Need, Root, Folder) || Need <- get(deps, Settings)],
                   {ok, App#app{name = get(app, Settings), settings = Settings, keys = Keys,
                                module = Module,
                                needs = [Need || {_, _, Options} = Need <- Needs,
                                                 applies(Options, Env)]}}
           end,
    or_throw(within({Root, Env}, Read)).

-spec get(atom(), list()) -> term().
get(Key, Settings) -> proplists:get_value(Key, Settings).

-spec expand(unicode:chardata(), binary()) -> binary().
expand(Path, Root) -> 'Elixir.Path':expand(Path, Root).

-spec list_members(#app{}) -> [binary()].
list_members(#app{root = Root, settings = Settings}) ->
    [filename:dirname(File)
     || Apps <- [get(apps_path, Settings)], is_binary(Apps),
        File <- wildcard(expand(Apps, Root), "*/mix.exs"),
        Chosen <- [get(apps, Settings)],
        not is_list(Chosen)
            orelse lists:member(binary_to_atom(filename:basename(filename:dirname(File))), Chosen)].

%% The files that Mix reads beside the configuration come after it.
-spec read_config(#app{}, [string()]) -> [{atom(), list()}].
read_config(#app{root = Root, env = Env, settings = Settings}, Others) ->
    Main = expand(get(config_path, Settings), Root),
    Add = fun(File, Config) ->
                  Read = fun() ->
                                 ok = application:set_env(Config, [{persistent, true}]),
                                 {ok, 'Elixir.Config.Reader':'read!'(File, [{env, Env},
                                                                            {target, host}])}
                         end,
                  Attempt = fun(_) -> unsend_elixir_build:attempt(File, Read) end,
                  'Elixir.Config.Reader':merge(Config, or_throw(within({Root, Env}, Attempt)))
          end,
    Files = [Main | [filename:join(filename:dirname(Main), Name) || Name <- Others]],
    lists:foldl(Add, [], lists:filter(fun filelib:is_regular/1, Files)).

%% The code of an anonymous function does not outlast the build.
-spec drop_funs([{atom(), list()}]) -> {[{atom(), list()}], Dropped :: [{atom(), atom()}]}.
drop_funs(Config) ->
    {[{Name, [Pair || Pair <- Pairs, not has_fun(Pair)]} || {Name, Pairs} <- Config],
     [{Name, Key} || {Name, Pairs} <- Config, {Key, Value} <- Pairs, has_fun(Value)]}.

-spec has_fun(term()) -> boolean().
has_fun([Head | Tail]) -> has_fun(Head) orelse has_fun(Tail);
has_fun(Tuple) when is_tuple(Tuple) -> has_fun(tuple_to_list(Tuple));
has_fun(Map) when is_map(Map) -> has_fun(maps:to_list(Map));
has_fun(Term) -> is_function(Term) andalso erlang:fun_info(Term, type) =:= {type, local}.

%% Dependencies

-spec locate(tuple(), binary(), binary()) -> {atom(), binary(), list()}.
locate({Name, Options}, Root, Store) when is_list(Options) ->
    Folder = case maps:from_list(Options) of
                 #{path := Path} -> expand(Path, Root);
                 #{in_umbrella := true} -> expand(["../", atom_to_list(Name)], Root);
                 #{sparse := Inside} -> filename:join([Store, atom_to_list(Name), Inside]);
                 #{subdir := Inside} -> filename:join([Store, atom_to_list(Name), Inside]);
                 #{} -> filename:join(Store, atom_to_list(Name))
             end,
    {Name, Folder, Options};
locate({Name, _Requirement}, Root, Store) ->
    locate({Name, []}, Root, Store);
locate({Name, _Requirement, Options}, Root, Store) ->
    locate({Name, Options}, Root, Store).

-spec applies(list(), atom()) -> boolean().
applies(Options, Env) ->
    lists:member(Env, lists:flatten([proplists:get_value(only, Options, Env)]))
        andalso lists:member(host, lists:flatten([proplists:get_value(targets, Options, host)])).

%% A dependency that is not for production is often a tool, such as ex_doc, that would take longer
%% to compile than all the rest. It is left out unless the user's code has its name or its modules'.
-spec drop_tools([tuple()], [#app{}], [binary()]) -> [tuple()].
drop_tools(Needs, Own, Named) ->
    Folders = [expand(Path, Root)
               || #app{root = Root, settings = Settings} <- Own,
                  Path <- [<<"config">> | get(elixirc_paths, Settings)] ++ test_paths(Settings)],
    Files = lists:append([find(Folder, "*.{ex,exs,eex,heex}") || Folder <- Folders])
        ++ [Path || Path <- Named, filename:basename(Path) =/= <<"mix.exs">>],
    Texts = [Text || File <- Files, {ok, Text} <- [file:read_file(File)]],
    Started = [Name || #app{keys = Keys} <- Own, Key <- [applications, extra_applications],
                       Name <- proplists:get_value(Key, Keys, [])],
    [Need || {Name, Folder, Options} = Need <- Needs,
             applies(Options, prod) orelse lists:member(Name, Started)
                 orelse mentions(Texts, list_words(Name, Folder))].

-spec list_words(atom(), binary()) -> [binary()].
list_words(Name, Folder) ->
    Defined = [Word || File <- find(filename:join(Folder, "lib"), "*.ex"),
                       {ok, Text} <- [file:read_file(File)],
                       {match, [Word]} <- [re:run(Text, "^defmodule (?!Mix\\.)(\\w+)",
                                                  [multiline, {capture, [1], binary}])]],
    Alias = 'Elixir.Macro':camelize(atom_to_binary(Name)),
    lists:usort([<<":", (atom_to_binary(Name))/binary>>, Alias | Defined]).

-spec mentions([binary()], [binary()]) -> boolean().
mentions(Texts, Words) -> lists:any(fun(Text) -> binary:match(Text, Words) =/= nomatch end, Texts).

%% The nearest mention of a name counts. An optional one counts only in the user's own project.
-spec add_dependencies([tuple()], [#app{}], atom(), binary()) -> [#app{}].
add_dependencies([], Apps, _Env, _Store) ->
    Apps;
add_dependencies([{Name, _, _} = Need | Needs], Apps, Env, Store) ->
    case lists:keymember(Name, #app.name, Apps) of
        true ->
            add_dependencies(Needs, Apps, Env, Store);
        false ->
            App = read_dependency(Need, Env, Store),
            More = [Next || {_, _, Options} = Next <- App#app.needs,
                            get(optional, Options) =/= true],
            add_dependencies(Needs ++ More, Apps ++ [App], Env, Store)
    end.

-spec read_dependency(tuple(), atom(), binary()) -> #app{}.
read_dependency({Name, Folder, Options}, Env, Store) ->
    IsSibling = get(in_umbrella, Options) =:= true,
    App = #app{name = Name, root = Folder, is_own = false,
               env = proplists:get_value(env, Options, if IsSibling -> Env; true -> prod end)},
    IsMix = filelib:is_regular(filename:join(Folder, "mix.exs"))
        andalso proplists:get_value(manager, Options, mix) =:= mix,
    case IsMix of
        true ->
            (read(App, Store))#app{name = Name};
        false ->
            App#app{needs = [{Other, filename:join(Store, atom_to_list(Other)), []}
                             || Other <- list_rebar_needs(Folder),
                                filelib:is_dir(filename:join(Store, atom_to_list(Other)))]}
    end.

-spec list_rebar_needs(binary()) -> [atom()].
list_rebar_needs(Folder) ->
    [if is_tuple(Need) -> element(1, Need); true -> Need end
     || {ok, Terms} <- [file:consult(filename:join(Folder, "rebar.config"))],
        {deps, Needs} <- Terms, Need <- Needs].

%% Each comes after those that it needs.
-spec sort([#app{}]) -> [#app{}].
sort(Apps) ->
    Visit = fun Visit(Name, {Left, Sorted}) ->
                    case lists:keytake(Name, #app.name, Left) of
                        {value, #app{needs = Needs} = App, Others} ->
                            {Rest, Before} =
                                lists:foldl(Visit, {Others, Sorted}, [N || {N, _, _} <- Needs]),
                            {Rest, [App | Before]};
                        false ->
                            {Left, Sorted}
                    end
            end,
    {Own, Others} = lists:partition(fun(App) -> App#app.is_own end, Apps),
    {[], Sorted} = lists:foldl(Visit, {Apps, []}, [Name || #app{name = Name} <- Others ++ Own]),
    lists:reverse(Sorted).

%% Units

-spec plan_application(#app{}, [#app{}], map()) -> unit().
plan_application(#app{name = Name, root = Root, settings = none}, _Apps, _Job) ->
    #{name => atom_to_binary(Name), root => Root, rank => dependency};
plan_application(#app{name = Name, root = Root, settings = Settings} = App, Apps, Job) ->
    Folders = [expand(Path, Root) || Path <- get(erlc_paths, Settings)],
    Modules = [binary_to_atom(filename:rootname(filename:basename(File)))
               || Folder <- Folders, File <- find(Folder, "*.{erl,yrl,xrl}")],
    Files = [File || Path <- get(elixirc_paths, Settings),
                     File <- find(expand(Path, Root), "*.ex")],
    #{name => atom_to_binary(Name), root => Root,
      rank => if App#app.is_own -> project; true -> dependency end,
      erlang => {Folders, expand(get(erlc_include_path, Settings), Root),
                 get(erlc_options, Settings)},
      job => Job#{files => lists:usort(Files), scripts => #{}, project => {Root, App#app.env},
                  application => {application, Name, describe(App, Apps, lists:usort(Modules))}}}.

-spec describe(#app{}, [#app{}], [module()]) -> list().
describe(#app{name = Name, settings = Settings, keys = Keys, needs = Needs}, Apps, Modules) ->
    Running = [Other || {Other, _, Options} <- Needs, lists:keymember(Other, #app.name, Apps),
                        get(runtime, Options) =/= false, get(app, Options) =/= false],
    Extra = [Other || Other <- proplists:get_value(extra_applications, Keys, []), is_atom(Other)],
    Needed = [kernel, stdlib] ++ [elixir || get(language, Settings) =/= erlang] ++ Extra
        ++ proplists:get_value(applications, Keys,
                               Running -- proplists:get_value(included_applications, Keys, [])),
    Text = case get(description, Settings) of
               Given when is_binary(Given); is_list(Given) -> Given;
               _ -> atom_to_binary(Name)
           end,
    Version = proplists:get_value(version, Settings, <<"0.0.0">>),
    lists:ukeysort(1, [{applications, lists:uniq(Needed)}]
                   ++ lists:keydelete(extra_applications, 1, Keys)
                   ++ [{description, unicode:characters_to_list(Text)}, {modules, Modules},
                       {registered, []}, {vsn, unicode:characters_to_list(Version)}]).

%% As for mix test, the paths that the user named choose among the files.
-spec plan_tests(#app{}, binary(), [binary()], map()) -> unit().
plan_tests(#app{root = Root, env = Env, settings = Settings}, Top, Paths, Job) ->
    Chosen = [string:replace(Path, "/mix.exs", "", trailing) || Path <- Paths],
    Options = proplists:get_value(test_elixirc_options, Settings, []),
    Pattern = proplists:get_value(test_pattern, Settings, <<"*_test.exs">>),
    Scripts = [File || Path <- test_paths(Settings),
                       File <- find_tests(expand(Path, Root), unicode:characters_to_list(Pattern)),
                       filename:basename(File) =:= <<"test_helper.exs">>
                           orelse lists:any(fun(Named) -> lies_in(File, Named) end, Chosen)],
    #{name => <<>>, root => Root, rank => test,
      job => Job#{files => [], scripts => name_scripts(Top, Scripts), project => {Root, Env},
                  settings => unsend_elixir_required:name(filename:join(Root, "settings")),
                  test_options => [{Key, proplists:get_value(Key, Options, false)}
                                   || Key <- [docs, debug_info]]}}.

-spec lies_in(binary(), unicode:chardata()) -> boolean().
lies_in(File, Path) -> string:prefix([File, "/"], [Path, "/"]) =/= nomatch.

-spec test_paths(list()) -> [binary()].
test_paths(Settings) -> proplists:get_value(test_paths, Settings, [<<"test">>]).

-spec find_tests(binary(), string()) -> [binary()].
find_tests(Folder, Pattern) -> wildcard(Folder, "test_helper.exs") ++ find(Folder, Pattern).

%% Path may be a file.
-spec find(binary(), string()) -> [binary()].
find(Path, Pattern) ->
    case filelib:is_regular(Path) of
        true -> [Path];
        false -> wildcard(Path, "**/" ++ Pattern)
    end.

-spec wildcard(binary(), string()) -> [binary()].
wildcard(Folder, Pattern) ->
    [filename:join(Folder, unicode:characters_to_binary(Name))
     || Name <- filelib:wildcard(Pattern, unicode:characters_to_list(Folder)),
        not lists:any(fun(Part) -> hd(Part) =:= $. end, filename:split(Name))].

%% The compilers of its own that an application asks for.
-spec list_unbuilt(#app{}) -> [notice()].
list_unbuilt(#app{settings = none}) ->
    [];
list_unbuilt(#app{name = Name, settings = Settings}) ->
    [{compiler, atom_to_binary(Name), atom_to_binary(Compiler)}
     || Compiler <- proplists:get_value(compilers, Settings, []),
        not lists:member(Compiler, [yecc, leex, erlang, elixir, app])].
