%% Clocks, and what a node says of itself. Where the value is the machine's own, its form is compared.
-module(system_bifs).
-include("probe.hrl").

-compile(nowarn_deprecated_function).

main() ->
    apart([fun clocks/0, fun node_itself/0, fun code/0, fun boot_loader/0, fun default_device/0,
           fun display/0, fun sharing/0, fun 'it\'s quoted'/0]).

%% It writes to the standard error, where nothing is compared.
display() -> ?SHOW(erlang:display_string("")).

sharing() ->
    List = lists:seq(1, 3),
    ?SHOW([erts_debug:same(List, Other) || Other <- [List, lists:reverse(lists:reverse(List)), a]]).

'it\'s quoted'() ->
    {backtrace, Text} = process_info(self(), backtrace),
    ?SHOW(binary:match(Text, <<"(system_bifs:'it\\'s quoted'/0">>) =/= nomatch).

clocks() ->
    Noon = {{2024, 2, 29}, {12, 0, 0}},
    ?SHOW({erlang:now() < erlang:now(), tuple_size(time()), calendar:valid_date(element(1, erlang:localtime()))}),
    ?SHOW(erlang:localtime_to_universaltime(erlang:universaltime_to_localtime(Noon), undefined)),
    ?SHOW(erlang:localtime_to_universaltime(Noon, sometimes)),
    ?SHOW(erlang:universaltime_to_localtime({{2023, 2, 29}, {0, 0, 0}})),
    ?SHOW(abs(os:system_time() - erlang:system_time()) < erlang:convert_time_unit(60, second, native)),
    ?SHOW({os:perf_counter() =< os:perf_counter(), is_integer(os:perf_counter(millisecond))}).

node_itself() ->
    ?SHOW({is_alive(), erlang:get_cookie(), erlang:get_cookie(other@host), net_kernel:longnames()}),
    ?SHOW({net_kernel:get_state(), net_kernel:stop(), net_kernel:dflag_unicode_io(self())}),
    ?SHOW({element(2, init:get_status()), element(1, init:script_id()), list_to_integer(os:getpid()) > 0}),
    ?SHOW({lists:all(fun is_port/1, erlang:ports()), erlang:bump_reductions(10)}),
    ?SHOW(erlang:bump_reductions(-1)),
    Depth = erlang:system_flag(backtrace_depth, 100),
    ?SHOW(erlang:system_flag(backtrace_depth, Depth)).

code() ->
    ?SHOW({code:get_mode(), code:is_sticky(lists), code:is_sticky(?MODULE), code:load_file(no_such_module)}),
    ?SHOW({lists:keymember(?MODULE, 1, code:all_loaded()), erlang:check_old_code(lists)}),
    ?SHOW(erlang:check_old_code("lists")).

boot_loader() ->
    File = ?FILE,
    Missing = File ++ ".none",
    {ok, Text} = file:read_file(File),
    {ok, Names} = erl_prim_loader:list_dir(filename:dirname(File)),
    ?SHOW({lists:member(filename:basename(File), Names), erl_prim_loader:list_dir(Missing)}),
    ?SHOW({erl_prim_loader:get_file(File) =:= {ok, Text, File}, erl_prim_loader:get_file(Missing)}),
    ?SHOW([{element(2, Info) =:= byte_size(Text), erl_prim_loader:Ask(Missing)}
           || Ask <- [read_file_info, read_link_info], {ok, Info} <- [erl_prim_loader:Ask(File)]]),
    ?SHOW(?OTP_RELEASE < 27 orelse erl_prim_loader:read_file(File) =:= {ok, Text}),
    archive(Text).

archive(Text) ->
    Archive = filename:join("/tmp", "unsend-" ++ os:getpid() ++ ".ez"),
    {ok, _} = zip:create(Archive, [{"app/priv/a", Text}, {"app/priv/b/c", <<>>}]),
    [File, Folder, Missing] = [filename:join(Archive, Path) || Path <- ["app/priv/a", "app/priv", "x"]],
    ?SHOW({erl_prim_loader:get_file(File) =:= {ok, Text, File}, erl_prim_loader:get_file(Missing)}),
    ?SHOW({lists:sort(element(2, erl_prim_loader:list_dir(Folder))), erl_prim_loader:list_dir(File)}),
    ?SHOW([element(3, element(2, erl_prim_loader:read_file_info(Path))) || Path <- [File, Folder]]),
    file:delete(Archive).

default_device() ->
    Self = self(),
    Asker = spawn(fun() -> group_leader(Self, self()), Self ! io:columns() end),
    receive {io_request, Asker, Tag, Request} -> Asker ! {io_reply, Tag, 72} end,
    ?SHOW({Request, next()}).
