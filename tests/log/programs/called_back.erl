%% OTP runs this program's code, which must be recorded for the table to be right afterwards.
-module(called_back).
-export([main/0, count/1]).

main() ->
    Table = ets:new(counts, [public]),
    Count = fun() -> count(Table) end,
    rpc:call(node(), ?MODULE, count, [Table]),
    rpc:call(node(), ?MODULE, count, [Table], 5000),
    erpc:call(node(), Count, 5000),
    global:trans({resource, self()}, Count),
    filelib:fold_files(filename:dirname(?FILE), "^called_back", false, fun(_, _) -> Count() end, 0),
    Request = spawn_request(Count, [monitor]),
    receive {spawn_reply, Request, ok, _} -> ok end,
    receive {'DOWN', Request, _, _, normal} -> ok end,
    Refused = spawn_request(Count, [{reply, wrong}]),
    receive {spawn_reply, Refused, error, badopt} -> ok end,
    [{calls, 6}] = ets:tab2list(Table),
    self() ! flushed,
    c:flush(),
    receive Left -> error(Left) after 0 -> wrong_options_leave_names_free() end.

count(Table) ->
    ets:update_counter(Table, calls, 1, {calls, 0}).

wrong_options_leave_names_free() ->
    register(?MODULE, self()),
    [begin
         {'EXIT', {badarg, _}} = (catch Call()),
         {_, Monitor} = spawn_monitor(fun() -> whereis(?MODULE) end),
         receive {'DOWN', Monitor, _, _, Reason} -> Reason end
     end || Call <- [fun() -> erlang:send(?MODULE, lost, [wrong]) end,
                     fun() -> monitor(process, ?MODULE, [wrong]) end]].
