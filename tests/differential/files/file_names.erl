%% Random calls on a few names, with folders, links of both kinds, dots and slashes.
-module(file_names).

-include("scratch.hrl").

main() ->
    rand:seed(exsss, ?SEED),
    [in_scratch(fun() -> [step() || _ <- lists:seq(1, 150)], tree(".") end)
     || _ <- lists:seq(1, 12 * ?SCALE)].

name() -> pick(["a", "b", "c"]).

path() ->
    pick([name(), name(), name(), name(), name() ++ "/" ++ name(), name() ++ "/" ++ name(),
          name() ++ "/" ++ name() ++ "/" ++ name(), name() ++ pick(["/", "/.", "//"]),
          "./" ++ name(), name() ++ "/../" ++ name()]).

step() ->
    Modes = pick([[read], [write], [read, write], [append], [exclusive], [read, directory]]),
    {Function, Args} =
        pick([{make_dir, [path()]}, {make_dir, [path()]}, {del_dir, [path()]}, {delete, [path()]},
              {rename, [path(), path()]}, {rename, [path(), path()]}, {make_link, [path(), path()]},
              {make_symlink, [pick([name(), name() ++ "/", name() ++ "/" ++ name()]), path()]},
              {write_file, [path(), lists:duplicate(rand:uniform(5), $x)]}, {read_file, [path()]},
              {read_link, [path()]}, {read_file_info, [path()]}, {read_link_info, [path()]},
              {list_dir, [path()]}, {open, [path(), [raw | Modes]]}, {copy, [path(), path()]}]),
    Result = case {Function, apply(file, Function, Args)} of
                 {open, {ok, File}} -> file:close(File);
                 {list_dir, Listed} -> sorted(Listed);
                 {_, Other} -> brief(Other)
             end,
    io:format("~w~0p ~0p~n", [Function, Args, Result]).

tree(Path) ->
    case brief(file:read_link_info(Path)) of
        {directory, _} ->
            {ok, Names} = sorted(file:list_dir(Path)),
            [{Name, tree(Path ++ "/" ++ Name)} || Name <- Names];
        Info ->
            Info
    end.
