%% The standard handler without its process: a report is an output event of the process that logs
%% it, so it appears in that process's history and is undone with it. A handler that writes to a
%% file is OTP's own, with its processes.
-module(unsend_patch_logger_std_h).

-export([adding_handler/1, changing_config/3, removing_handler/1, filter_config/1]).
-export([log/2, filesync/1]).

-type result() :: {ok, logger:handler_config()} | {error, term()}.

-spec adding_handler(logger:handler_config()) -> result().
adding_handler(Handler) ->
    case is_to_file(Handler) of
        true -> logger_h_common:adding_handler(Handler);
        false -> configure(set, undefined, Handler)
    end.

-spec is_to_file(logger:handler_config()) -> boolean().
is_to_file(#{config := #{type := Type}}) when Type =:= file; element(1, Type) =:= file -> true;
is_to_file(#{config := #{file := _}}) -> true;
is_to_file(_Handler) -> false.

-spec changing_config(set | update, logger:handler_config(), logger:handler_config()) -> result().
changing_config(How, #{config := #{type := file}} = Old, Handler) ->
    logger_h_common:changing_config(How, Old, Handler);
changing_config(How, #{config := Old}, Handler) ->
    configure(How, Old, Handler).

%% The settings against overload are kept, and have nothing to do.
-spec configure(set | update, map() | undefined, logger:handler_config()) -> result().
configure(How, Old, #{id := Id} = Handler) ->
    Defaults = (logger_olp:get_default_opts())#{filesync_repeat_interval => no_repeat},
    Idle = maps:keys(Defaults),
    Given = maps:get(config, Handler, #{}),
    Before = if Old =:= undefined -> Old; true -> maps:without(Idle, Old) end,
    case logger_std_h:check_config(Id, How, Before, maps:without(Idle, Given)) of
        {ok, Checked} ->
            Base = if How =:= set -> Defaults; How =:= update -> Old end,
            {ok, Handler#{config => maps:merge(maps:merge(Base, maps:with(Idle, Given)), Checked)}};
        Error ->
            Error
    end.

-spec removing_handler(logger:handler_config()) -> ok.
removing_handler(#{config := #{type := file}} = Handler) ->
    logger_h_common:removing_handler(Handler);
removing_handler(_Handler) ->
    ok.

-spec filter_config(logger:handler_config()) -> logger:handler_config().
filter_config(#{config := #{type := file}} = Handler) -> logger_h_common:filter_config(Handler);
filter_config(Handler) -> Handler.

-spec filesync(atom()) -> ok | {error, term()}.
filesync(Id) ->
    case logger:get_handler_config(Id) of
        {ok, #{module := logger_std_h, config := #{type := Type}}} when Type =/= file -> ok;
        _ -> logger_h_common:filesync(logger_std_h, Id)
    end.

-spec log(logger:log_event(), logger:handler_config()) -> ok.
log(Event, #{config := #{type := file}} = Handler) ->
    logger_h_common:log(Event, Handler);
log(#{meta := #{error_logger := #{emulator := true}}}, #{id := default}) ->
    %% The Console shows this crash already.
    ok;
log(#{msg := {report, _}, meta := Meta} = Event, Handler) when not is_map_key(report_cb, Meta) ->
    log(Event#{meta := Meta#{report_cb => fun logger:format_otp_report/1}}, Handler);
log(Event, #{config := #{type := Type}, formatter := {Formatter, Options}}) ->
    io:put_chars(device(Type), Formatter:format(Event, Options)).

-spec device(standard_io | standard_error | {device, io:device()}) -> io:device().
device(standard_io) -> user;
device(standard_error) -> standard_error;
device({device, Device}) -> Device.
