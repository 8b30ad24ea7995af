-include_lib("kernel/include/file.hrl").
-include("../otp/probe.hrl").

%% Runs Fun in an empty folder, which the BEAM really makes. The folder is three deep, so that a
%% path with a few ".." stays inside what is removed afterwards.
in_scratch(Fun) ->
    {ok, Home} = file:get_cwd(),
    Top = lists:concat([os:getenv("TMPDIR", "/tmp"), "/unsend-", ?MODULE, "-", os:getpid(), "-",
                        os:system_time()]),
    ok = filelib:ensure_dir(Top ++ "/top/top/top/."),
    ok = file:set_cwd(Top ++ "/top/top/top"),
    try
        Fun()
    after
        ok = file:set_cwd(Home),
        ok = file:del_dir_r(Top)
    end.

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

%% What is the same on every file system.
brief({ok, #file_info{type = directory, mode = Mode}}) -> {directory, Mode band 8#777};
brief({ok, #file_info{type = Type, size = Size, mode = Mode, links = Links, access = Access}}) ->
    {Type, Size, Mode, Links, Access};
brief(Other) -> Other.

sorted({ok, Names}) -> {ok, lists:sort(Names)};
sorted(Other) -> Other.
