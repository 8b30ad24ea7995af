%% Logging to files: the logger's two handlers with rotation, error_logger, and disk_log.
-module(file_logs).

-include("scratch.hrl").

main() ->
    [in_scratch(Part) || Part <- [fun standard/0, fun wrapping/0, fun old_logger/0,
                                  fun halt_log/0, fun wrap_log/0]],
    ok.

contents() ->
    {ok, Names} = sorted(file:list_dir(".")),
    [{Name, file:read_file(Name)} || Name <- Names].

handler(Config) ->
    #{config => Config, formatter => {logger_formatter, #{template => [level, " ", msg, "\n"]}}}.

%% The default handler leaves out a domain that it does not know.
log(N) -> logger:warning("line ~b", [N], #{domain => [file_logs]}).

standard() ->
    Config = #{file => "logs/../a.log", max_no_bytes => 40, max_no_files => 2},
    ?SHOW(logger:add_handler(to_file, logger_std_h, handler(Config))),
    [log(N) || N <- lists:seq(1, 11)],
    ?SHOW({logger_std_h:filesync(to_file), contents()}),
    ?SHOW(logger:update_handler_config(to_file, config, #{max_no_bytes => infinity})),
    ?SHOW(element(1, logger:update_handler_config(to_file, config, #{file => "other"}))),
    ?SHOW(lists:sort(maps:keys(maps:get(config, element(2, logger:get_handler_config(to_file)))))),
    ?SHOW({file:delete("a.log"), log(12), logger_std_h:filesync(to_file), contents()}),
    ?SHOW({logger:remove_handler(to_file), whereis(logger_std_h_to_file)}).

wrapping() ->
    Config = #{file => "w", type => wrap, max_no_bytes => 40, max_no_files => 2},
    ?SHOW(logger:add_handler(wrapping, logger_disk_log_h, handler(Config))),
    [log(N) || N <- lists:seq(1, 8)],
    ?SHOW({logger_disk_log_h:filesync(wrapping), logger:remove_handler(wrapping),
           file:read_file("w.1"), file:read_file("w.2")}).

old_logger() ->
    ?SHOW({error_logger:logfile({open, "old.log"}), error_logger:logfile(filename),
           error_logger:logfile(close), file:read_file("old.log")}).

all(Log, From) ->
    case disk_log:chunk(Log, From) of
        eof -> [];
        {Next, Terms} -> Terms ++ all(Log, Next)
    end.

halt_log() ->
    ?SHOW(disk_log:open([{name, h}, {file, "h.log"}])),
    ?SHOW({disk_log:log(h, one), disk_log:log_terms(h, [2, {3}]), disk_log:sync(h), all(h, start)}),

    %% A copy of an open log is one that was not closed properly.
    {ok, _} = file:copy("h.log", "torn.log"),
    ok = file:write_file("torn.log", "junk", [append]),
    ?SHOW({disk_log:truncate(h), all(h, start), disk_log:close(h)}),
    ?SHOW({disk_log:open([{name, t}, {file, "torn.log"}, {quiet, true}]), all(t, start),
           disk_log:close(t)}),
    ?SHOW(disk_log:open([{name, n}, {file, "none/n.log"}])).

wrap_log() ->
    Options = [{name, w}, {file, "w"}, {type, wrap}, {size, {100, 3}}],
    {ok, w} = disk_log:open(Options),
    [ok = disk_log:log(w, {item, N}) || N <- lists:seq(1, 30)],
    ?SHOW({disk_log:close(w), disk_log:open(Options), all(w, start), disk_log:close(w),
           sorted(file:list_dir("."))}).
