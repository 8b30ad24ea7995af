%% logger: levels, filters, metadata, and the reports of crashes.
-module(otp_logger).

-include_lib("kernel/include/logger.hrl").
-include("probe.hrl").

main() ->
    apart([fun levels/0]).

levels() ->
    ok = logger:remove_handler(default),
    ok = logger:add_handler(test, ?MODULE, #{config => self()}),
    ?SHOW({logger:info("hidden"), logger:notice("shown ~w", [1]), ?LOG_ERROR(#{key => value}), mailbox()}),
    ?SHOW({logger:set_module_level(?MODULE, debug), ?LOG_DEBUG("module"), logger:debug("hidden"), mailbox()}),
    ?SHOW({logger:unset_module_level(?MODULE), ?LOG_DEBUG("hidden"), error_logger:error_msg("old"), mailbox()}),
    ?SHOW({logger:set_primary_config(level, info), logger:info("now shown"), mailbox()}),
    ?SHOW({logger:add_primary_filter(drop, {fun(_, _) -> stop end, []}), logger:error("lost"), mailbox()}),
    ?SHOW({logger:remove_primary_filter(drop), logger:set_primary_config(level, loud)}),
    ?SHOW({proc_lib:spawn(erlang, exit, [why]), next()}).

log(#{level := Level, msg := {report, #{label := Label}}}, #{config := To}) -> To ! {Level, Label};
log(#{level := Level, msg := Message}, #{config := To}) -> To ! {Level, Message}.
