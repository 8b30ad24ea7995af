%% Module code without a code server.
-module(unsend_patch_code).

-export([ensure_loaded/1, ensure_modules_loaded/1, load_file/1, load_abs/1, load_abs/2]).
-export([load_binary/3, atomic_load/1, prepare_loading/1, finish_loading/1]).
-export([is_loaded/1, all_loaded/0, which/1, get_object_code/1, where_is_file/1]).
-export([get_mode/0, is_sticky/1, call/1]).

-type loaded() :: {module, module()} | {error, code:load_error_rsn()}.
-type object() :: {module(), string(), binary()}.
-type failures() :: {error, [{module(), atom()}]}.

%% Loading

%% A call loads its module, and unlike a question makes the caller depend on no other process.
-spec ensure_loaded(module()) -> loaded().
ensure_loaded(Module) when is_atom(Module) ->
    try Module:module_info(module) of
        _ -> {module, Module}
    catch
        error:undef ->
            case unsend_code_path:locate(Module) of
                error -> {error, nofile};
                _ -> {error, on_load_failure}
            end
    end.

-spec ensure_modules_loaded([module()]) -> ok | failures().
ensure_modules_loaded(Modules) ->
    or_ok([{Module, Why} || Module <- lists:usort(Modules),
                            {error, Why} <- [ensure_loaded(Module)]]).

-spec or_ok([{module(), atom()}]) -> ok | failures().
or_ok([]) -> ok;
or_ok(Failures) -> {error, Failures}.

-spec load_file(module()) -> loaded().
load_file(Module) when is_atom(Module) ->
    name_result(Module, unsend_code_loader:load_from_path(Module, replace)).

-spec load_abs(string() | atom()) -> loaded().
load_abs(Root) when is_list(Root); is_atom(Root) ->
    load_abs(Root, list_to_atom(filename:basename(Root))).

-spec load_abs(string() | atom(), module()) -> loaded().
load_abs(Root, Module) when is_atom(Module) ->
    File = filename:absname(lists:concat([Root, ".beam"])),
    case file:read_file(File) of
        {ok, Code} -> name_result(Module, unsend_code_loader:load(Module, Code, File, replace));
        {error, _} -> {error, nofile}
    end.

-spec load_binary(module(), string() | atom(), binary()) -> loaded().
load_binary(Module, File, Code)
  when is_atom(Module), is_list(File) orelse is_atom(File), is_binary(Code) ->
    name_result(Module, unsend_code_loader:load(Module, Code, File, purge_and_replace)).

-spec name_result(module(), ok | {error, code:load_error_rsn()}) -> loaded().
name_result(Module, ok) -> {module, Module};
name_result(_Module, Error) -> Error.

%% Loading several modules, of which none is loaded if one cannot be

-spec atomic_load([module() | object()]) -> ok | failures().
atomic_load(Modules) ->
    case prepare_loading(Modules) of
        {ok, Prepared} -> finish_loading(Prepared);
        Error -> Error
    end.

-spec prepare_loading([module() | object()]) -> {ok, {'$prepared$', [object()]}} | failures().
prepare_loading(Modules) ->
    Objects = [find_object(Module) || Module <- Modules],
    Names = [Name || {Name, _, _} <- Objects],
    case or_ok([{Name, duplicated} || Name <- lists:usort(Names -- lists:usort(Names))]
               ++ [{Name, Why} || {Name, _, Code} <- Objects, Why <- list_faults(Name, Code)]) of
        ok -> {ok, {'$prepared$', Objects}};
        Error -> Error
    end.

-spec find_object(module() | object()) -> object() | {module(), none, none}.
find_object({Module, _, Code} = Object) when is_atom(Module), is_binary(Code) ->
    Object;
find_object(Module) when is_atom(Module) ->
    case get_object_code(Module) of
        {_, Code, File} -> {Module, File, Code};
        error -> {Module, none, none}
    end.

-spec list_faults(module(), binary() | none) -> [atom()].
list_faults(_Module, none) ->
    [nofile];
list_faults(Module, Code) ->
    case unsend:load_code(Module, Code, none, check, false) of
        ok -> [];
        on_load -> [on_load_not_allowed];
        {error, Why} -> [Why]
    end.

-spec finish_loading({'$prepared$', [object()]}) -> ok | failures().
finish_loading({'$prepared$', Objects}) ->
    case [{Name, sticky_directory} || {Name, _, _} <- Objects, is_sticky(Name)]
        ++ [{Name, not_purged} || {Name, _, _} <- Objects, erlang:check_old_code(Name)] of
        [] -> or_ok([{Name, Why} || {Name, File, Code} <- Objects,
                                    {error, Why} <- [load_binary(Name, File, Code)]]);
        Failures -> {error, Failures}
    end.

%% Asking

-spec is_loaded(module()) -> {file, string() | atom()} | false.
is_loaded(Module) when is_atom(Module) ->
    case unsend:loaded_file(Module) of
        false -> false;
        original -> {file, unsend_code_path:original_file(Module)};
        File -> {file, File}
    end.

-spec all_loaded() -> [{module(), string() | atom()}].
all_loaded() ->
    [{Module, File} || Module <- erlang:loaded(), {file, File} <- [is_loaded(Module)]].

-spec which(module()) -> string() | atom().
which(Module) when is_atom(Module) ->
    case is_loaded(Module) of
        {file, File} -> File;
        false -> case unsend_code_path:locate(Module) of
                     {_, File} -> File;
                     error -> non_existing
                 end
    end.

-spec get_object_code(module()) -> {module(), binary(), string()} | error.
get_object_code(Module) when is_atom(Module) -> unsend_code_path:object_code(Module).

-spec where_is_file(string()) -> string() | non_existing.
where_is_file(Name) when is_list(Name) ->
    case code:where_is_file(unsend_code_path:get(), Name) of
        non_existing when length(Name) < 256 ->
            find_unbuilt(filename:extension(Name), list_to_atom(filename:rootname(Name)));
        Found ->
            Found
    end.

%% A module that is run from its source has no .beam file, so that is where code:which/1 has it.
-spec find_unbuilt(Extension :: string(), atom()) -> string() | non_existing.
find_unbuilt(".beam", Module) ->
    case unsend_code_path:locate(Module) of
        {original, File} -> File;
        _ -> non_existing
    end;
find_unbuilt(".app", Name) ->
    case {unsend:application(Name), lib_dir(Name)} of
        {{ok, Application}, [_ | _] = Dir} ->
            File = filename:join([Dir, "ebin", lists:concat([Name, ".app"])]),
            _ = filelib:is_regular(File) orelse write_whole(File, Application),
            File;
        _ ->
            non_existing
    end;
find_unbuilt(_Extension, _Name) ->
    non_existing.

%% On the run's own disk, as a build would have. Nobody sees half of it.
-spec write_whole(string(), term()) -> term().
write_whole(File, Term) ->
    Draft = File ++ pid_to_list(self()),
    _ = filelib:ensure_dir(File),
    _ = file:write_file(Draft, unicode:characters_to_binary(io_lib:format("~tp.~n", [Term]))),
    file:rename(Draft, File).

-spec get_mode() -> interactive.
get_mode() -> interactive.

-spec is_sticky(module()) -> boolean().
is_sticky(Module) when is_atom(Module) -> unsend_code_loader:is_sticky(Module).

%% The requests that the rest of module code sends to its server. From OTP 26 on, those that change
%% the path end in a choice of caching.
-spec call(term()) -> term().
call({dir, root_dir}) -> unsend:otp_root();
call({dir, lib_dir}) -> filename:join(unsend:otp_root(), "lib");
call({dir, compiler_dir}) -> lib_dir(compiler);
call({dir, {lib_dir, Name}}) -> lib_dir(Name);
call({dir, {priv_dir, Name}}) -> call({dir, {lib_dir, Name, priv}});
call({dir, {lib_dir, Name, Folder}}) ->
    case lib_dir(Name) of
        {error, _} = Error -> Error;
        Dir -> filename:join(Dir, Folder)
    end;
call({delete, Module}) -> unsend:delete_code(Module) =:= true;
call({purge, Module}) -> unsend_code_loader:purge(Module);
call({soft_purge, Module}) -> unsend_code_loader:soft_purge(Module);
call({stick_mod, Module}) -> unsend_code_loader:set_sticky(Module, true);
call({unstick_mod, Module}) -> unsend_code_loader:set_sticky(Module, false);
call({stick_dir, Dir}) -> set_sticky_dir(Dir, true);
call({unstick_dir, Dir}) -> set_sticky_dir(Dir, false);
call(get_path) -> unsend_code_path:get();
call(clear_cache) -> ok;
call({add_path, Where, Dir}) -> with_dirs([Dir], fun([New], Path) -> add(Where, New, Path) end);
call({add_paths, Where, Dirs}) -> lists:foreach(fun(Dir) -> call({add_path, Where, Dir}) end, Dirs);
call({set_path, Dirs}) -> with_dirs(Dirs, fun(New, _) -> New end);
call({replace_path, Name, Dir}) ->
    with_dirs([Dir], fun([New], Path) -> add(last, New, replace(Name, New, Path)) end);
call({del_path, Name}) -> unsend_code_path:change(fun(Path) -> replace(Name, none, Path) end);
call({del_paths, Names}) -> lists:foreach(fun(Name) -> call({del_path, Name}) end, Names);
call(Request) when element(tuple_size(Request), Request) =:= cache;
                   element(tuple_size(Request), Request) =:= nocache ->
    call(erlang:delete_element(tuple_size(Request), Request));
call(Request) when is_tuple(Request) -> call(element(1, Request));
call(Request) -> unsend:refuse(runtime, ["code:", atom_to_list(Request)]).

-spec lib_dir(atom() | string()) -> string() | {error, bad_name}.
lib_dir(Name) when is_atom(Name) -> unsend:lib_dir(atom_to_list(Name));
lib_dir(Name) -> unsend:lib_dir(Name).

-spec set_sticky_dir(string(), boolean()) -> ok | error.
set_sticky_dir(Dir, Sticky) ->
    _ = [unsend_code_loader:set_sticky(Each, Sticky) || Each <- unsend_code_path:modules_in(Dir)],
    case filelib:is_dir(Dir) of
        true -> ok;
        false -> error
    end.

-spec with_dirs([string()], fun(([string()], [string()]) -> [string()])) ->
          true | {error, bad_directory}.
with_dirs(Dirs, Edit) ->
    Normal = [filename:join([Dir]) || Dir <- Dirs],
    case lists:all(fun filelib:is_dir/1, Normal) of
        true -> is_boolean(unsend_code_path:change(fun(Path) -> Edit(Normal, Path) end));
        false -> {error, bad_directory}
    end.

-spec add(first | last, string(), [string()]) -> [string()].
add(first, Dir, Path) -> [Dir | lists:delete(Dir, Path)];
add(last, Dir, Path) -> Path ++ ([Dir] -- Path).

%% An atom names an application.
-spec replace(atom() | string(), none | string(), [string()]) -> [string()].
replace(_Name, _New, []) ->
    [];
replace(Name, New, [Dir | Dirs]) ->
    Folder = filename:basename(filename:dirname(Dir)),
    case is_atom(Name) andalso hd(string:split(Folder, "-")) =:= atom_to_list(Name)
        orelse is_list(Name) andalso filename:join([Name]) =:= Dir of
        true -> [New || New =/= none] ++ Dirs;
        false -> [Dir | replace(Name, New, Dirs)]
    end.
