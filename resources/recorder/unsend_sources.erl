%% The user's source files, as Unsend's loader found them.
-module(unsend_sources).

-export([from_packages/1, load_applications/0, read/2, loads_nif/1]).
-export_type([package/0, source/0]).

%% As us_loader_describe_packages() has it.
-type package() :: {Root :: binary(), [{module(), File :: binary()}], Folders :: [binary()],
                    Includes :: [binary()], Defines :: [binary()], [compile:option()]}.

-type source() :: #{file := string(), includes := [string()], defines := [binary()],
                    options := [compile:option()]}.

%% Also puts on the code path what the packages have built, for the modules that have no source.
-spec from_packages([package()]) -> #{module() => source()}.
from_packages(Packages) ->
    Roots = [filename:absname(path(element(1, Package))) || Package <- Packages],
    _ = [code:add_pathz(Folder)
         || {Root, _, Folders, _, _, _} <- Packages,
            Folder <- [filename:join(path(Root), "ebin") | lists:map(fun path/1, Folders)]],
    %% An -include_lib may name an application that is not built.
    Libraries = lists:usort(lists:map(fun filename:dirname/1, Roots)),
    maps:from_list([{Module, #{file => path(File), defines => Defines, options => Options,
                               includes => [filename:dirname(path(File))]
                                   ++ lists:map(fun path/1, Includes ++ Folders)
                                   ++ ["." | Libraries]}}
                    || {_, Modules, Folders, Includes, Defines, Options} <- lists:reverse(Packages),
                       {Module, File} <- Modules]).

%% Those that are not built. Their folders of sources are on the code path.
-spec load_applications() -> ok.
load_applications() ->
    _ = [application:load(Application)
         || Folder <- code:get_path(), not lists:prefix(code:lib_dir(), Folder),
            File <- filelib:wildcard("*.app.src", Folder),
            code:where_is_file(filename:rootname(File)) =:= non_existing,
            {ok, [Application]} <- [file:consult(filename:join(Folder, File))]],
    ok.

-spec path(binary()) -> string().
path(Bytes) ->
    case unicode:characters_to_list(Bytes, file:native_name_encoding()) of
        Chars when is_list(Chars) -> Chars;
        _ -> binary_to_list(Bytes)
    end.

-spec loads_nif(source()) -> boolean().
loads_nif(#{file := File}) ->
    case file:read_file(File) of
        {ok, Text} -> binary:match(Text, <<"erlang:load_nif(">>) =/= nomatch;
        {error, _} -> false
    end.

%% The preprocessed forms. Unlike erlc, this takes an escript, and a byte order mark.
-spec read(module(), source()) -> [erl_parse:abstract_form()].
read(Module, #{file := File, includes := Includes, defines := Defines}) ->
    {ok, Device} = file:open(File, [read]),
    Start = file:read(Device, 3),
    {ok, _} = file:position(Device, if Start =:= {ok, [16#ef, 16#bb, 16#bf]} -> 3; true -> 0 end),
    IsScript = case Start of {ok, "#!" ++ _} -> is_list(io:get_line(Device, "")); _ -> false end,
    {ok, Epp} = epp:open([{fd, Device}, {name, File}, {includes, Includes},
                          {location, {if IsScript -> 2; true -> 1 end, 1}},
                          {macros, lists:map(fun macro/1, Defines)}]),
    [First | Forms] = epp:parse_file(Epp),
    ok = epp:close(Epp),
    case IsScript orelse filename:extension(File) =:= ".escript" of
        true -> [First | script_header(Module) ++ [Form || Form <- Forms, not is_module(Form)]];
        false -> [First | Forms]
    end.

-spec is_module(tuple()) -> boolean().
is_module(Form) ->
    element(1, Form) =:= attribute andalso element(3, Form) =:= module.

-spec script_header(module()) -> [erl_parse:abstract_form()].
script_header(Module) ->
    Anno = erl_anno:new(1),
    [{attribute, Anno, module, Module}, {attribute, Anno, export, [{main, 1}]}].

-spec macro(binary()) -> atom() | {atom(), term()}.
macro(Define) ->
    case string:split(unicode:characters_to_list(Define), "=") of
        [Name] ->
            list_to_atom(string:trim(Name, both, "'"));
        [Name, Value] ->
            {ok, Tokens, _} = erl_scan:string(Value ++ "."),
            {ok, Term} = erl_parse:parse_term(Tokens),
            {list_to_atom(string:trim(Name, both, "'")), Term}
    end.
