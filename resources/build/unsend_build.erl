%% Runs the parts of a build that are Erlang programs, for us-build-tools.c. The modules in this
%% folder exist only for that, and hide those of the same name in resources/erlang.
-module(unsend_build).

-export([script/3, generate/5]).

-type result() :: {ok, Terms :: list(), Written :: [{Path :: binary(), binary()}]}
                | {error | unsupported, Line :: non_neg_integer(), unicode:chardata()}.

%% For scripts that ask which rebar runs them.
-define(REBAR_VERSION, "3.24.0").

-spec script(binary(), binary(), list()) -> result().
script(Project, Path, Config) ->
    {ok, Home} = file:get_cwd(),
    ok = file:set_cwd(name(Project)),
    try
        evaluate(Project, filename:absname(name(Path), Home), Config)
    after
        file:set_cwd(Home)
    end.

-spec evaluate(binary(), string(), list()) -> result().
evaluate(Project, Script, Config) ->
    Before = unsend_file:list_written(),
    {module, _} = code:ensure_loaded(rebar3),
    _ = application:load({application, rebar, [{vsn, ?REBAR_VERSION}]}),
    {ok, Folder} = file:get_cwd(),
    case file:script(Script, [{'CONFIG', Config}, {'SCRIPT', Script}]) of
        {ok, Value} ->
            {ok, without_funs(if is_list(Value) -> Value; true -> [Value] end),
             [{respell(name(File), Folder, Project), Contents}
              || {File, Contents} <- unsend_file:list_written() -- Before]};
        {error, {Line, file, {error, undef, [{Module, Function, Args, _} | _]}}} ->
            {unsupported, line(Line),
             io_lib:format("undefined function ~tw:~tw/~b", [Module, Function, length(Args)])};
        {error, {Line, file, {Class, Reason, _Stack}}} ->
            {error, line(Line), io_lib:format("exception ~w: ~0tP", [Class, Reason, 20])};
        {error, {Line, Module, Reason}} ->
            {error, line(Line), Module:format_error(Reason)};
        {error, Reason} ->
            {error, 1, file:format_error(Reason)}
    end.

%% Their code does not outlast the build.
-spec without_funs(term()) -> term().
without_funs([Head | Tail]) -> [without_funs(Head) | without_funs(Tail)];
without_funs(Tuple) when is_tuple(Tuple) -> list_to_tuple(without_funs(tuple_to_list(Tuple)));
without_funs(Map) when is_map(Map) -> maps:from_list(without_funs(maps:to_list(Map)));
without_funs(Fun) when is_function(Fun) ->
    case erlang:fun_info(Fun, type) of
        {type, external} -> Fun;
        {type, local} -> undefined
    end;
without_funs(Other) -> Other.

%% The loader knows a file in the project by the path that the user gave for the project.
-spec respell(string(), string(), binary()) -> binary().
respell(File, Folder, Project) ->
    unicode:characters_to_binary(case string:prefix(File, Folder ++ "/") of
                                     nomatch -> File;
                                     Inside when Project =:= <<".">> -> Inside;
                                     Inside -> filename:join(Project, Inside)
                                 end).

-spec generate(yecc | leex, binary(), binary(), binary(), list()) -> result().
generate(Tool, Root, Grammar, Path, Options) ->
    Output = {case Tool of yecc -> parserfile; leex -> scannerfile end, name(Path)},
    Own = lists:append([adapt(Option, Root) || Option <- Options]),
    case Tool:file(name(Grammar), [Output, {report, false}, {return, true} | Own]) of
        {ok, _, _Warnings} ->
            {ok, Contents} = file:read_file(name(Path)),
            {ok, [], [{Path, Contents}]};
        {error, [{_File, [{Line, Module, Reason} | _]} | _], _Warnings} ->
            {error, line(Line), Module:format_error(Reason)}
    end.

%% Unsend gives no warnings, and chooses where the output goes.
-spec adapt(term(), binary()) -> list().
adapt({includefile, File}, Root) -> [{includefile, filename:join(name(Root), File)}];
adapt({Key, _}, _Root) when Key =:= parserfile; Key =:= scannerfile -> [];
adapt({warnings_as_errors, _}, _Root) -> [];
adapt(warnings_as_errors, _Root) -> [];
adapt(Option, _Root) -> [Option].

-spec line(term()) -> non_neg_integer().
line({Line, _Column}) -> Line;
line(Line) when is_integer(Line) -> Line;
line(_None) -> 1.

-spec name(binary()) -> string().
name(Path) -> [_ | _] = unicode:characters_to_list(Path).
