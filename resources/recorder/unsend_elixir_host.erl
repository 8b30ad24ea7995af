%% What recording an Elixir program adds: Elixir's library, and modules that Unsend has compiled.
-module(unsend_elixir_host).

-export([boot/1, list_sources/1, read/1, library_kind/1]).

%% As unsend_elixir.erl does inside Unsend. The entry call starts the applications if any of them
%% has a callback module.
-spec boot([unsend_sources:package()]) -> ok.
boot(Packages) ->
    Applications = [{Name, Keys} || #{application := {application, Name, Keys}} <- Packages],
    case lists:keyfind(unsend_project, 1, Applications) of
        {_, Facts} ->
            {Libraries, _Version} = proplists:get_value(elixir, Facts),
            Root = unicode:characters_to_list(Libraries),
            Folders = [filename:join(Root, Ebin) || Ebin <- filelib:wildcard("*/ebin", Root)],
            ok = code:add_pathsz(Folders),
            Files = [File || Folder <- Folders, File <- filelib:wildcard("*", Folder)],
            persistent_term:put(?MODULE, maps:from_keys(Files, true)),
            ok = application:set_env([{elixir, [{ansi_enabled, false}]}
                                      | proplists:get_value(config, Facts)], [{persistent, true}]),
            IsActive = lists:any(fun({_, Keys}) -> lists:keymember(mod, 1, Keys) end, Applications),
            Own = [Name || not IsActive, Name <- proplists:get_value(applications, Facts)],
            Tools = proplists:get_value(tools, Facts),
            unsend_elixir:learn(Facts, list_sources(Packages)),
            lists:foreach(fun application:ensure_all_started/1, [elixir, logger | Tools ++ Own]),
            _ = lists:member(mix, Tools) andalso 'Elixir.Mix':env(proplists:get_value(env, Facts)),
            ok;
        false ->
            ok
    end.

-spec list_sources([unsend_sources:package()]) -> #{module() => unsend_sources:source()}.
list_sources(Packages) ->
    maps:from_list([{Module, #{file => atom_to_list(Module), code => Code}}
                    || #{compiled := Compiled} <- lists:reverse(Packages),
                       {Module, {_, Code}} <- maps:to_list(Compiled)]).

%% The forms in object code of Unsend's; see beam_asm.erl.
-spec read(binary()) -> [erl_parse:abstract_form()].
read(Code) ->
    {ok, _, Chunks} = beam_lib:all_chunks(Code),
    <<"Unsend forms", Encoded/binary>> = proplists:get_value("Code", Chunks),
    {debug_info_v1, _, {Forms, _}} = binary_to_term(Encoded),
    [case Form of {function, _, _, _, _} -> keep_lines(Form); _ -> Form end || Form <- Forms].

-spec keep_lines(term()) -> term().
keep_lines({Line, _, _, _, _, IsHidden}) when is_integer(Line), is_boolean(IsHidden) -> Line;
keep_lines(Node) when is_tuple(Node) -> list_to_tuple(keep_lines(tuple_to_list(Node)));
keep_lines(Nodes) when is_list(Nodes) -> [keep_lines(Node) || Node <- Nodes];
keep_lines(Leaf) -> Leaf.

%% Most of the library calls the program's funs or protocols, or sends. What formats, compiles or
%% reaches the system is not looked into.
-spec library_kind(string()) -> unsend_routes:kind().
library_kind(Name) ->
    Outside = ["Code", "Config", "EEx", "Exception", "IEx", "IO", "Inspect", "Logger", "Macro",
               "Mix", "Module", "Path", "System"],
    case string:split(Name, ".") of
        ["String", Table] when Table =:= "Unicode"; Table =:= "Break"; Table =:= "Tokenizer" ->
            pure;
        ["Kernel", _] -> outside;
        ["File"] -> outside;
        ["IO", "Stream"] -> instrumented;
        [First | _] -> case lists:member(First, Outside) orelse not exists("Elixir." ++ Name) of
                           true -> outside;
                           false -> instrumented
                       end
    end.

%% An alias is often only a name.
-spec exists(string()) -> boolean().
exists(Name) -> is_map_key(Name ++ ".beam", persistent_term:get(?MODULE, #{})).
