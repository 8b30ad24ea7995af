%% dets, and mnesia with tables of each kind that outlast a restart.
-module(file_stores).

-include("scratch.hrl").

main() ->
    Level = maps:get(level, logger:get_primary_config()),
    ok = logger:set_primary_config(level, error),
    [in_scratch(Part) || Part <- [fun dets_tables/0, fun database/0]],
    logger:set_primary_config(level, Level).

dets_tables() ->
    [begin
         {ok, T} = dets:open_file(Type, [{type, Type}]),
         ok = dets:insert(T, [{N rem 50, lists:seq(1, N rem 7)} || N <- lists:seq(1, 300)]),
         ?SHOW({dets:delete(T, 3), dets:delete_object(T, {4, []}), dets:close(T)}),
         {ok, Again} = dets:open_file(atom_to_list(Type)),
         ?SHOW({dets:info(Again, size), lists:sort(dets:lookup(Again, 4)), dets:member(Again, 3),
                lists:usort(dets:select(Again, [{{'$1', []}, [{'<', '$1', 9}], ['$1']}])),
                dets:close(Again)})
     end || Type <- [set, bag, duplicate_bag]],
    ok = file:write_file("junk", "not a table"),
    ?SHOW({dets:open_file(j, [{file, "junk"}]), dets:open_file(n, [{file, "none/n"}])}),
    {ok, open} = dets:open_file(open, []),
    ok = dets:insert(open, {k, 1}),
    {ok, _} = file:copy("open", "torn"),
    ?SHOW({dets:open_file(torn, [{repair, false}]), dets:update_counter(open, k, 2),
           dets:close(open)}).

database() ->
    {ok, Here} = file:get_cwd(),
    ok = application:set_env(mnesia, dir, Here ++ "/db"),
    ?SHOW({mnesia:create_schema([node()]), mnesia:start()}),
    Tables = [ram_copies, disc_copies, disc_only_copies],
    ?SHOW([mnesia:create_table(T, [{T, [node()]}, {attributes, [key, value]}, {index, [value]}])
           || T <- Tables]),
    ?SHOW(mnesia:transaction(fun() -> [mnesia:write({T, N, N rem 2})
                                       || T <- Tables, N <- [1, 2, 3]] end)),
    ?SHOW(mnesia:transaction(fun() -> mnesia:delete({disc_copies, 1}), mnesia:abort(no) end)),
    ?SHOW({mnesia:backup("backup"), mnesia:dirty_delete(disc_copies, 2), mnesia:stop()}),
    ?SHOW({mnesia:start(), mnesia:wait_for_tables(Tables, 30000), rows(Tables)}),
    ?SHOW(lists:sort(mnesia:dirty_index_read(disc_only_copies, 1, value))),
    ?SHOW({element(1, mnesia:restore("backup", [])), rows(Tables), mnesia:stop()}),
    ?SHOW({mnesia:delete_schema([node()]), file:list_dir("db")}),
    application:unset_env(mnesia, dir).

rows(Tables) -> [lists:sort(mnesia:dirty_match_object({T, '_', '_'})) || T <- Tables].
