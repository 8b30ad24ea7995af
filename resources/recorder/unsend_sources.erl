%% The user's source files, as Unsend's loader found them.
-module(unsend_sources).

-export([from_packages/1, read/2, loads_nif/1]).
-export_type([package/0, source/0]).

%% As us_loader_describe_packages() has it.
-type package() :: #{atom() => term()}.

%% A file that the build wrote in Unsend's memory is read from a copy in the cache.
-type source() :: #{file := string(), stored := string(), includes := [string()],
                    defines := [binary()], options := [compile:option()]}
                | #{file := string(), code := binary()}. % compiled by Elixir

%% Also sets up the code path: the applications as a build would leave them, and what the packages
%% have built, for the modules that have no source.
-spec from_packages({[package()], [{binary(), binary()}]}) -> #{module() => source()}.
from_packages({Packages, Made}) ->
    Applications = lists:ukeysort(1, [{path(Name), absolute(Root), Application}
                                      || #{name := Name, root := Root, application := Application}
                                             <- Packages, is_tuple(Application)]),
    %% This module is loaded from the cache.
    Cache = filename:dirname(code:which(?MODULE)),
    Build = filename:join([Cache, "build", digest({Applications, Made})]),
    Copies = maps:from_list([{File, copy(File, Text, Build)} || {File, Text} <- Made]),
    lists:foreach(fun(Application) -> add_application(Application, Build) end, Applications),
    _ = code:add_patha(Build),
    _ = [code:add_pathz(absolute(Folder)) || #{root := Root, folders := Folders} <- Packages,
                                             Folder <- [filename:join(Root, "ebin") | Folders]],
    %% An -include_lib may name a folder that has no application file.
    Libraries = lists:usort([filename:dirname(absolute(Root)) || #{root := Root} <- Packages]),
    Sources = maps:from_list([{Module, source(File, Package, Libraries, Copies)}
                              || #{modules := Modules} = Package <- lists:reverse(Packages),
                                 {Module, File} <- Modules]),
    maps:merge(unsend_elixir_host:list_sources(Packages), Sources).

-spec source(binary(), package(), [string()], #{binary() => string()}) -> source().
source(File, Package, Libraries, Copies) ->
    #{defines := Defines, options := Options, first_include_dirs := First,
      include_dirs := Includes, folders := Folders} = Package,
    Given = lists:map(fun filename:dirname/1, [path(File) | maps:values(Copies)])
        ++ lists:map(fun path/1, First ++ Includes ++ Folders) ++ ["."],
    %% The program may change its working folder before a module is needed.
    #{file => path(File), stored => maps:get(File, Copies, absolute(File)),
      defines => Defines, options => Options,
      includes => Given ++ lists:map(fun filename:absname/1, Given) ++ Libraries}.

-spec copy(binary(), binary(), string()) -> string().
copy(File, Text, Build) ->
    store(filename:join([Build, digest(File), filename:basename(path(File))]), Text).

%% The code server knows an application by the name of its folder, so one that has another name gets
%% a link.
-spec add_application({string(), string(), tuple()}, string()) -> ok.
add_application({Name, Root, Application}, Build) ->
    _ = store(filename:join(Build, Name ++ ".app"),
              unicode:characters_to_binary(io_lib:format("~tp.~n", [Application]))),
    Link = filename:join(Build, Name),
    _ = case filename:basename(Root) of
            Name -> code:add_pathz(Root);
            _ -> _ = file:make_symlink(Root, Link), code:add_pathz(Link)
        end,
    ok.

%% Another recording may be reading it.
-spec store(string(), binary()) -> string().
store(Path, Contents) ->
    Draft = Path ++ "." ++ os:getpid(),
    ok = filelib:ensure_dir(Path),
    ok = file:write_file(Draft, Contents),
    ok = file:rename(Draft, Path),
    Path.

-spec digest(term()) -> string().
digest(Term) -> binary_to_list(binary:encode_hex(erlang:md5(term_to_binary(Term)))).

-spec absolute(binary()) -> string().
absolute(Bytes) -> filename:join(filename:split(filename:absname(path(Bytes))) -- ["."]).

-spec path(binary()) -> string().
path(Bytes) ->
    case unicode:characters_to_list(Bytes, file:native_name_encoding()) of
        Chars when is_list(Chars) -> Chars;
        _ -> binary_to_list(Bytes)
    end.

-spec loads_nif(source()) -> boolean().
loads_nif(#{code := _}) ->
    false;
loads_nif(#{stored := File}) ->
    case file:read_file(File) of
        {ok, Text} -> binary:match(Text, <<"erlang:load_nif(">>) =/= nomatch;
        {error, _} -> false
    end.

%% The preprocessed forms. Unlike erlc, this takes an escript, and a byte order mark.
-spec read(module(), source()) -> [erl_parse:abstract_form()].
read(Module, #{file := File, includes := Includes, defines := Defines} = Source) ->
    {ok, {Features, IsReserved}} =
        erl_features:keyword_fun(map_get(options, Source), fun erl_scan:f_reserved_word/1),
    {ok, Device} = file:open(map_get(stored, Source), [read]),
    Start = file:read(Device, 3),
    {ok, _} = file:position(Device, if Start =:= {ok, [16#ef, 16#bb, 16#bf]} -> 3; true -> 0 end),
    IsScript = case Start of {ok, "#!" ++ _} -> is_list(io:get_line(Device, "")); _ -> false end,
    {ok, Epp} = epp:open([{fd, Device}, {name, File}, {includes, Includes},
                          {location, {if IsScript -> 2; true -> 1 end, 1}},
                          {features, Features}, {reserved_word_fun, IsReserved},
                          {macros, lists:ukeysort(1, lists:map(fun macro/1, Defines))}]),
    [First | Read] = epp:parse_file(Epp),
    Forms = lists:flatmap(fun allow_assignments/1, Read),
    ok = epp:close(Epp),
    case IsScript orelse filename:extension(File) =:= ".escript" of
        true -> [First | script_header(Module) ++ [Form || Form <- Forms, not is_module(Form)]];
        false -> [First | Forms]
    end.

%% The preprocessor drops -feature. Unsend has checked that a module which needs this one has it.
-spec allow_assignments(tuple()) -> [tuple()].
allow_assignments({attribute, Anno, module, _} = Form) ->
    [Form, {attribute, Anno, compile, {features, [compr_assign]}}];
allow_assignments(Form) ->
    [Form].

-spec is_module(tuple()) -> boolean().
is_module(Form) ->
    element(1, Form) =:= attribute andalso element(3, Form) =:= module.

-spec script_header(module()) -> [erl_parse:abstract_form()].
script_header(Module) ->
    Anno = erl_anno:new(1),
    [{attribute, Anno, module, Module}, {attribute, Anno, export, [{main, 1}]}].

-spec macro(binary()) -> {atom(), term()}.
macro(Define) ->
    case string:split(unicode:characters_to_list(Define), "=") of
        [Name] ->
            {list_to_atom(string:trim(Name, both, "'")), true};
        [Name, Value] ->
            {ok, Tokens, _} = erl_scan:string(Value ++ "."),
            {ok, Term} = erl_parse:parse_term(Tokens),
            {list_to_atom(string:trim(Name, both, "'")), Term}
    end.
