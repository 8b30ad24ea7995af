%% The corners of module file: bad arguments, modes, attributes, the working folder.
-module(file_errors).

-include("scratch.hrl").

main() ->
    [in_scratch(Part) || Part <- [fun names/0, fun handles/0, fun lines/0, fun attributes/0,
                                  fun working_folder/0, fun unlinked/0, fun layers/0,
                                  fun terms/0, fun in_memory/0, fun primitives/0]],
    ok.

names() ->
    [?SHOW({file:write_file(Name, "x"), file:read_file(Name), file:delete(Name),
            file:make_dir(Name), file:del_dir(Name), prim_file:read_file(Name)})
     || Name <- ["", "a\0b", <<"a", 0>>, atom, ["de", [e], "p"], <<255>>, "é☃", 42, [-1],
                 lists:duplicate(256, $n), lists:flatten(lists:duplicate(2100, "./")) ++ "x"]],
    ?SHOW({file:write_file("a", [1 | 2]), file:write_file("a", atom), file:write_file("a", [256])}),
    ?SHOW({file:make_symlink("loop", "loop"), file:read_file("loop"), file:write_file("loop", "")}),
    ?SHOW({file:make_symlink("", "empty"), file:make_symlink("new", "dangling"),
           file:write_file("dangling", "x"), file:read_file("new"),
           file:write_file("dangling", "x", [exclusive])}),
    ?SHOW({file:make_symlink(<<255>>, "raw"), file:read_link("raw"), file:read_link_all("raw")}),
    ?SHOW({file:del_dir("."), file:del_dir(".."), file:delete("."), file:make_dir("."),
           file:rename(".", "x"), file:rename("new", "."), file:make_dir("/"),
           file:altname("new")}),
    ?SHOW({file:write_file("/dev/null", "x"), file:read_file("/dev/null")}),
    ?SHOW({filelib:ensure_dir("p/q/r"), filelib:ensure_dir("new/q/r"),
           file:write_file("p/q/r.t", ""), filelib:wildcard("**/*.t"),
           file:del_dir_r("p"), file:del_dir_r("p")}).

handles() ->
    {ok, File} = file:open("f", [read, write, raw, binary]),
    ?SHOW({file:write(File, [<<"ab">>, "cd", $e]), file:write(File, []), file:write(File, [-1])}),
    ?SHOW({file:read(File, 0), file:read(File, 1), file:pread(File, 0, 0), file:pread(File, 9, 0)}),
    ?SHOW({file:pread(File, -1, 1), file:pread(File, 0, -1), file:pread(File, cur, 1),
           file:pread(File, [{0, 1}, {-1, 1}]), file:pread(File, []), file:read(File, -1)}),
    ?SHOW({file:pwrite(File, [{0, "x"}, {-1, "y"}]), file:pwrite(File, [{0, oops}]),
           file:pwrite(File, eof, "x")}),
    ?SHOW({file:position(File, nowhere), file:position(File, {nowhere, 1}),
           file:position(File, 1 bsl 70), file:position(File, {eof, x})}),
    ?SHOW({file:advise(File, 0, 0, sequential), file:advise(File, 0, 0, what),
           file:advise(File, -1, 0, normal)}),
    ?SHOW({file:allocate(File, 0, 100), filelib:file_size("f"), file:allocate(File, 0, 0),
           file:allocate(File, -1, 1)}),
    ?SHOW({file:pwrite(File, 1 bsl 32, "far"), filelib:file_size("f"),
           file:pread(File, (1 bsl 32) - 2, 9)}),
    ?SHOW({file:pwrite(File, 0, <<3:32, 8:32, "abc", 3:32, 1:64>>),
           [file:ipread_s32bu_p32bu(File, At, Limit)
            || {At, Limit} <- [{0, infinity}, {0, 2}, {11, 9}, {1 bsl 32, 9}, {30, 9}]]}),
    ?SHOW(elsewhere(fun() -> file:read(File, 1) end)),
    ?SHOW({file:close(File), file:close(File), file:read(File, 1), file:write(File, "x"),
           file:sync(File), file:position(File, 0), file:truncate(File),
           file:read_file_info(File)}),
    ?SHOW({file:open("f", [oops | x]), file:open("g", [read]), file:open("f", [exclusive])}),
    {ok, Out} = file:open("out", [write, raw]),
    ?SHOW({file:read(Out, 1), file:pread(Out, 0, 1), file:read_line(Out)}),
    {ok, Folder} = file:open(".", [read, raw, directory]),
    ?SHOW({file:sync(Folder), file:read(Folder, 1), file:close(Folder)}).

lines() ->
    Long = lists:duplicate(1000, $x),
    ok = file:write_file("f", ["a\r\n\n\r\r\n", Long, "\nlast\r"]),
    [begin
         {ok, File} = file:open("f", Modes),
         ?SHOW([{file:read_line(File), file:position(File, cur)} || _ <- lists:seq(1, 6)])
     end || Modes <- [[raw], [raw, binary, read_ahead], [read], [binary, {read_ahead, 3}]]],
    {ok, Text} = file:open("text", [read, write, {encoding, utf8}]),
    ?SHOW({io:format(Text, "~ts ~p.~n", [[233, 9731], {a, 1}]), file:position(Text, 0),
           io:get_chars(Text, "", 3), io:read(Text, ""), file:close(Text), file:read_file("text")}).

attributes() ->
    ok = file:write_file("f", "x"),
    Date = {{2001, 2, 3}, {4, 5, 6}},
    Times = fun(Form) ->
                    {ok, Info} = file:read_file_info("f", [{time, Form}]),
                    {Info#file_info.atime, Info#file_info.mtime}
            end,
    ?SHOW(abs(element(2, Times(posix)) - os:system_time(second)) < 60),
    ?SHOW({file:change_time("f", Date), element(2, Times(local)), filelib:last_modified("f")}),
    ?SHOW({file:write_file_info("f", #file_info{atime = 5, mtime = 7}, [{time, posix}]),
           Times(posix), Times(universal), file:read_file_info("f", [{time, oops}])}),
    ?SHOW({file:write_file("f", "y", [append]), element(2, Times(posix)) > 7}),
    [?SHOW({file:change_mode("f", Mode), brief(file:read_file_info("f")), file:read_file("f"),
            file:write_file("f", "z")}) || Mode <- [8#400, 8#200, 8#4755, 0]],
    ?SHOW({file:make_dir("d"), file:change_mode("d", 8#500), file:write_file("d/f", ""),
           file:change_mode("d", 8#300), element(1, file:list_dir("d")),
           file:change_mode("d", 8#700)}),
    ?SHOW({file:change_owner("f", 0, 0), file:change_mode("none", 0),
           file:write_file_info("f", #file_info{mtime = oops}),
           file:write_file_info("f", #file_info{mode = oops})}),
    Number = fun(Name) -> (element(2, file:read_file_info(Name)))#file_info.inode end,
    ?SHOW({file:make_link("f", "g"), Number("f") =:= Number("g"), Number("f") =:= Number("d")}).

working_folder() ->
    {ok, Start} = file:get_cwd(),
    Here = fun() -> case file:get_cwd() of {ok, Path} -> Path -- Start; Error -> Error end end,
    ?SHOW({file:make_dir("d"), file:make_symlink("d", "l"), file:write_file("f", "")}),
    ?SHOW({file:set_cwd("f"), file:set_cwd("none"), file:set_cwd("l"), Here()}),
    ?SHOW({file:rename("../d", "../e"), Here(), file:write_file("x", "in e"),
           file:read_file(Start ++ "/e/x")}),
    ?SHOW({file:delete("x"), file:del_dir("../e"), Here(), file:write_file("x", "")}),
    ?SHOW({file:set_cwd(Start), Here(), file:get_cwd("c:"), prim_file:get_cwd("x")}).

unlinked() ->
    {ok, File} = file:open("f", [read, write, raw]),
    ?SHOW({file:write(File, "kept"), file:rename("f", "g"), file:write(File, "!"),
           file:read_file("g"), file:delete("g"), file:write(File, "?"), file:pread(File, 0, 9),
           brief(file:read_file_info(File)), file:list_dir(".")}).

layers() ->
    [begin
         {ok, File} = file:open("f", [write, {delayed_write, 8, 60000} | Raw]),
         ?SHOW({file:write(File, "abc"), file:read_file("f"), file:write(File, "defghijk"),
                file:write(File, "l"), file:close(File), file:read_file("f")})
     end || Raw <- [[raw], []]],
    {ok, From} = file:open("f", [read, raw]),
    {ok, To} = file:open("g", [write, sync]),
    ?SHOW({file:copy(From, To, 5), file:copy("f", To), file:copy("f", {"g", [append]}, 2),
           file:copy("none", "h"), file:read_file("g")}).

terms() ->
    ok = file:write_file("f", "{a, 1}.\nX = 2.\n"),
    ok = file:write_file("m.erl", "-module(m). -export([f/0]). f() -> ?MODULE."),
    ?SHOW({file:consult("f"), file:script("f"), file:path_consult(["none", "."], "m.erl")}),
    ?SHOW(epp:parse_file("m.erl", [])),
    Table = ets:new(t, [ordered_set]),
    ets:insert(Table, [{N, N * N} || N <- lists:seq(1, 5)]),
    ?SHOW({ets:tab2file(Table, "t"), ets:tab2list(element(2, ets:file2tab("t")))}),
    ?SHOW({erl_tar:create("a.tar", ["f", "m.erl"]), erl_tar:extract("a.tar", [{cwd, "out"}]),
           file:read_file("out/f")}).

in_memory() ->
    [begin
         {ok, File} = file:open("one\ntwo", [ram | Modes]),
         ?SHOW({file:read(File, 2), file:write(File, "XY"), file:pread(File, [{0, 3}, {20, 1}]),
                file:pwrite(File, 9, "far"), file:position(File, eof), file:read(File, 1),
                file:position(File, {cur, -99}), file:position(File, 3), file:truncate(File),
                file:sync(File), file:allocate(File, 0, 9), file:advise(File, 0, 0, normal),
                ram_file:get_size(File), ram_file:get_file(File), file:close(File)})
     end || Modes <- [[], [write], [read, write, binary]]],
    ?SHOW({file:open(oops, [ram]), file:open("", [ram, append])}).

primitives() ->
    ok = prim_file:write_file("f", "abc"),
    {ok, From} = prim_file:open("f", [read]),
    {ok, To} = prim_file:open("g", [write]),
    ?SHOW({prim_file:copy(From, To, 2), brief(prim_file:read_handle_info(To)),
           prim_file:internal_get_nif_resource(To) =:= prim_file:internal_get_nif_resource(From),
           prim_file:sendfile(From, none, 0, 0, 0, [<<"header">>], [], [])}),
    ?SHOW({prim_file:internal_name2native([233]), prim_file:internal_native2name(<<233/utf8>>),
           prim_file:internal_native2name(<<255>>), prim_file:is_translatable(<<255>>)}).
