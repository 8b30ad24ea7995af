%% What a Common Test suite is given: its folders, and the data behind ct:get_config/1.
-module(unsend_ct_config).

-export([make_folders/2, load/1, require_all/1, require/1, require/2, get/3]).

%% The suite runs as deep in the project as it does under its build tool.
-spec make_folders(module(), unsend_test:settings()) -> [{atom(), string()}].
make_folders(Suite, #{root := Root, file := File} = Settings) ->
    Run = filename:join([Root, maps:get(logs, Settings, "_build/test/logs"), "ct_run.unsend"]),
    Private = filename:join([Run, lists:concat([Suite, ".logs"]), "run.1", "log_private"]) ++ "/",
    ok = filelib:ensure_dir(filename:join(Private, "any")),
    ok = file:set_cwd(Run),
    _ = is_map_key(logs, Settings) orelse unsend:is_recorded()
        orelse link_application(filename:dirname(filename:dirname(File))),
    [{data_dir, filename:rootname(File) ++ "_data/"}, {priv_dir, Private},
     {tc_logfile, filename:join(filename:dirname(filename:dirname(Private)), "suite.html")}].

%% Suites reach their application as ../../lib/NAME, where rebar3 builds it.
-spec link_application(string()) -> list().
link_application(Folder) ->
    [filelib:ensure_dir(Link) =:= ok andalso file:make_symlink(Folder, Link)
     || Source <- filelib:wildcard("src/*.app.src", Folder),
        Link <- ["../../lib/" ++ filename:basename(Source, ".app.src")]].

-spec load(unsend_test:settings()) -> ok.
load(#{root := Root} = Settings) ->
    Names = unsend_ct_spec:names(config, unsend_ct_spec:options(Settings)),
    store(lists:flatten([unsend_ct_spec:consult(filename:join(Root, Name)) || Name <- Names])).

-spec store(list()) -> ok.
store(Data) -> persistent_term:put(?MODULE, Data).

-spec data() -> list().
data() -> persistent_term:get(?MODULE, []).

%% Those of an information function, with its defaults.
-spec require_all(list()) -> ok | {error, term()}.
require_all(Info) ->
    _ = [store(data() ++ [{Key, Value}])
         || {default_config, Key, Value} <- Info, not lists:keymember(Key, 1, data())],
    Results = [require(Wanted) || {require, Wanted} <- Info]
        ++ [require(Alias, Wanted) || {require, Alias, Wanted} <- Info],
    hd([Error || {error, _} = Error <- Results] ++ [ok]).

-spec require(term()) -> ok | {error, term()}.
require(Wanted) ->
    case lists:all(fun(Path) -> find(Path, data()) =/= [] end, list_paths(Wanted)) of
        true -> ok;
        false -> {error, {not_available, Wanted}}
    end.

-spec require(atom(), term()) -> ok | {error, term()}.
require(Alias, Wanted) ->
    Path = case to_path(Wanted) of
               [Key, Subkey, Keys] when is_list(Keys) -> [Key, Subkey];
               [Key, Keys] when is_list(Keys) -> [Key];
               Keys -> Keys
           end,
    case require(Wanted) of
        ok -> store(lists:keystore(Alias, 1, data(), {Alias, hd(find(Path, data()))}));
        Error -> Error
    end.

-spec to_path(term()) -> list().
to_path(Key) when is_tuple(Key) -> tuple_to_list(Key);
to_path(Key) -> [Key].

%% The last part may be a list of keys.
-spec list_paths(term()) -> [list()].
list_paths(Wanted) ->
    Path = to_path(Wanted),
    [lists:droplast(Path) ++ [Last] || Last <- lists:flatten([lists:last(Path)])].

-spec find(list(), term()) -> list().
find([], Value) ->
    [Value];
find([Key | Path], Data) ->
    [Found || is_list(Data), {Other, Value} <- Data, Other =:= Key, Found <- find(Path, Value)].

-spec get(term(), term(), list()) -> term().
get(Key, Default, Options) ->
    Values = [case lists:member(element, Options) of true -> {Key, Value}; false -> Value end
              || Value <- find(to_path(Key), data())],
    case lists:member(all, Options) of
        _ when Values =:= [] -> Default;
        true -> Values;
        false -> hd(Values)
    end.
