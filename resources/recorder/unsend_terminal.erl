%% Stands between the program and its terminal, and notes what each process prints.
-module(unsend_terminal).

-export([start/0, log/2]).

-include("unsend_probe.hrl").

%% Returns the group leader for the program.
-spec start() -> pid().
start() ->
    _ = stand_in_for(standard_error),
    User = stand_in_for(user),
    %% The master of an application passes output on to the leader that it inherits from here.
    group_leader(User, whereis(application_controller)),
    %% Reports are printed by the process that makes them, so that they are that one's output.
    _ = case logger:get_handler_config(default) of
            {ok, Config} ->
                ok = logger:remove_handler(default),
                Kept = maps:with([level, filters, filter_default, formatter], Config),
                logger:add_handler(default, ?MODULE, Kept);
            {error, _} ->
                ok
        end,
    User.

-spec log(logger:log_event(), map()) -> ok.
log(Event, #{formatter := {Formatter, Options}}) ->
    io:put_chars(user, Formatter:format(Event, Options)).

-spec stand_in_for(atom()) -> pid().
stand_in_for(Name) ->
    Device = whereis(Name),
    _ = io:setopts(Device, [{encoding, unicode}]),
    Relay = spawn_link(fun() -> relay(Device) end),
    unregister(Name),
    register(Name, Relay),
    Relay.

-spec relay(pid()) -> no_return().
relay(Device) ->
    receive
        {io_request, From, ReplyAs, Request} ->
            Formatted = format(Request),
            note(From, text(Formatted)),
            Device ! {io_request, From, ReplyAs, Formatted};
        Other ->
            Device ! Other
    end,
    relay(Device).

%% A request that cannot be formatted is passed on as it is, for the device to refuse.
-spec format(term()) -> term().
format({put_chars, Encoding, Module, Function, Args} = Request) ->
    try apply(Module, Function, Args) of
        Chars -> {put_chars, Encoding, Chars}
    catch
        _:_ -> Request
    end;
format({requests, Requests}) when length(Requests) >= 0 ->
    {requests, lists:map(fun format/1, Requests)};
format(Request) ->
    Request.

-spec text(term()) -> binary().
text({put_chars, Encoding, Chars}) ->
    case catch unicode:characters_to_binary(Chars, Encoding) of
        Text when is_binary(Text) -> Text;
        _ when is_binary(Chars), Encoding =/= latin1 -> text({put_chars, latin1, Chars});
        _ -> <<>>
    end;
text({requests, Requests}) when length(Requests) >= 0 ->
    iolist_to_binary(lists:map(fun text/1, Requests));
text(Read) when element(1, Read) =:= get_line; element(1, Read) =:= get_chars;
                element(1, Read) =:= get_until ->
    text({put_chars, unicode, catch io_lib:format_prompt(element(3, Read), unicode)});
text(_Request) ->
    <<>>.

-spec note(term(), binary()) -> ok.
note(From, Text) ->
    _ = [unsend_trace ! {entry, Number, {printed, Text}}
         || Text =/= <<>>, {_, Number, _} <- ets:lookup(?KNOWN, From)],
    ok.
