%% What the report of a crash says of the processes that were linked to it.
-module(crash_neighbours).
-include("probe.hrl").

main() -> apart([fun neighbours/0]).

neighbours() ->
    ok = logger:set_handler_config(default, level, none),
    ok = logger:add_handler(neighbours, ?MODULE, #{config => self()}),
    {Pid, Monitor} = proc_lib:spawn_opt(?MODULE, crash, [], [monitor]),
    receive {'DOWN', Monitor, _, Pid, _} -> ok end,
    receive {neighbours, Reports} -> ?SHOW(lists:sort([shown(Report) || {neighbour, Report} <- Reports])) end,
    ok = logger:remove_handler(neighbours).

crash() ->
    proc_lib:start_link(?MODULE, stand_by, [first]),
    spawn_link(timer, sleep, [infinity]),
    error(planned).

stand_by(Name) ->
    register(Name, self()),
    proc_lib:init_ack(ok),
    timer:sleep(infinity).

shown(Report) ->
    {[Key || {Key, _} <- Report], length(proplists:get_value(ancestors, Report)),
     [proplists:get_value(Key, Report) || Key <- [registered_name, initial_call, trap_exit]]}.

log(#{msg := {report, #{label := {proc_lib, crash}, report := [_, Reports]}}}, #{config := To}) ->
    To ! {neighbours, Reports};
log(_, _) ->
    ok.
