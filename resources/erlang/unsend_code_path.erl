%% The code path. It starts as the folders of the user's sources and OTP's ebin folders. In those,
%% a module is its original: what Unsend's loader finds for it. In any other it is a .beam file.
-module(unsend_code_path).

-export([get/0, change/1, locate/1, original_file/1, object_code/1, is_in_core/1, modules_in/1]).

-compile({no_auto_import, [get/0]}).

-spec get() -> [string()].
get() -> or_default(unsend:code_setting(path)).

-spec or_default(undefined | [string()]) -> [string()].
or_default(undefined) ->
    Lib = filename:join(unsend:otp_root(), "lib"),
    {ok, Names} = file:list_dir(Lib),
    lists:usort([filename:dirname(filename:absname(File)) || File <- unsend:user_files()])
        ++ [filename:join([Lib, Name, "ebin"]) || Name <- Names];
or_default(Path) ->
    Path.

%% Whether the path changed. Calls go straight to an original, so those of each module that is now
%% elsewhere have to be led through the path.
-spec change(fun(([string()]) -> [string()])) -> boolean().
change(Edit) ->
    Setting = unsend:code_setting(path),
    Old = or_default(Setting),
    New = Edit(Old),
    case unsend:swap_code_setting(path, Setting, New) of
        true ->
            _ = [unsend:reroute(Module) || Dir <- (New -- Old) ++ (Old -- New),
                                           Module <- modules_in(Dir),
                                           locate(Module, New) =/= locate(Module, Old)],
            New =/= Old;
        false ->
            change(Edit)
    end.

-spec modules_in(string()) -> [module()].
modules_in(Dir) ->
    [list_to_atom(filename:rootname(File)) || File <- filelib:wildcard("*.{beam,erl}", Dir)].

-spec locate(module()) -> {original | beam, string()} | error.
locate(Module) -> locate(Module, unsend:code_setting(path)).

-spec locate(module(), undefined | [string()]) -> {original | beam, string()} | error.
locate(Module, Path) ->
    case {unsend:find_module(Module), Path} of
        {error, undefined} -> search(Module, ["."], none);
        {error, _} -> search(Module, Path, none);
        {Found, undefined} -> {original, file_of(Module, Found)};
        {{_, Source} = Found, _} -> search(Module, Path, {file_of(Module, Found), homes(Source)})
    end.

%% A .beam that is beside the source, or in the ebin beside its src, stands for it.
-spec homes(string()) -> [string()].
homes(Source) ->
    Dir = filename:dirname(Source),
    [Dir, filename:join(application_dir(filename:split(Dir)), "ebin")].

-spec application_dir([string()]) -> string().
application_dir(Parts) ->
    case lists:dropwhile(fun(Part) -> Part =/= "src" end, lists:reverse(Parts)) of
        [_, _ | _] = Reversed -> filename:join(lists:reverse(tl(Reversed)));
        _ -> filename:dirname(filename:join(Parts))
    end.

%% A dependency's folder is not listed in the path, so it comes last, unless it was removed.
-spec search(module(), [string()], none | {string(), [string()]}) ->
          {original | beam, string()} | error.
search(_Module, [], none) ->
    error;
search(_Module, [], {File, Homes}) ->
    case Homes -- or_default(undefined) of
        Homes -> {original, File};
        _ -> error
    end;
search(Module, [Dir | Dirs], Original) ->
    Beam = filename:join(Dir, atom_to_list(Module) ++ ".beam"),
    case Original =/= none andalso lists:member(filename:absname(Dir), element(2, Original)) of
        true ->
            {original, element(1, Original)};
        false ->
            case filelib:is_regular(Beam) of
                true -> {beam, Beam};
                false -> search(Module, Dirs, Original)
            end
    end.

%% The user's modules are never built, so their file is the source.
-spec file_of(module(), {user | library, string()}) -> string().
file_of(Module, {library, "/" ++ _ = Source}) ->
    filename:join(lists:last(homes(Source)), atom_to_list(Module) ++ ".beam");
file_of(_Module, {_, File}) ->
    File.

-spec original_file(module()) -> string() | preloaded | non_existing.
original_file(Module) ->
    case unsend:find_module(Module) of
        error -> non_existing;
        Found -> case application_of(Found) of
                     "erts" -> preloaded;
                     _ -> file_of(Module, Found)
                 end
    end.

-spec is_in_core(module()) -> boolean().
is_in_core(Module) ->
    lists:member(application_of(unsend:find_module(Module)), ["kernel", "stdlib", "compiler"]).

%% Unsend's own modules stand in for some of the kernel's.
-spec application_of({user | library, string()} | error) -> string().
application_of({library, "/" ++ _ = Source}) ->
    hd(string:split(filename:basename(application_dir(filename:split(Source))), "-"));
application_of({library, _}) ->
    "kernel";
application_of(_) ->
    "".

-spec object_code(module()) -> {module(), binary(), string()} | error.
object_code(Module) ->
    case locate(Module) of
        error ->
            error;
        {_, File} ->
            case filename:extension(File) =:= ".beam" andalso file:read_file(File) of
                {ok, Code} -> {Module, Code, File};
                _ -> assemble(Module, File, unsend:module_forms(Module))
            end
    end.

-spec assemble(module(), string(), error | binary() | [erl_parse:abstract_form()]) ->
          {module(), binary(), string()} | error.
assemble(_Module, _File, error) ->
    error;
assemble(Module, File, Code) when is_binary(Code) ->
    {Module, Code, File};
assemble(Module, File, Forms) ->
    Options = lists:flatten([Value || {attribute, _, compile, Value} <- Forms]),
    Debug = term_to_binary({debug_info_v1, erl_abstract_code, {Forms, []}}),
    {ok, Code} = beam_asm:module(Forms, [{<<"Dbgi">>, Debug}],
                                 [{options, [debug_info]}, {source, File}], Options),
    {Module, Code, File}.
