%% Stands between the program and its terminal, and notes what each process prints.
-module(unsend_terminal).

-export([start/0, log/2]).

-include("unsend_probe.hrl").

-record(device, {pid :: pid(), stream :: stdout | stderr, encoding :: latin1 | unicode}).

%% Returns the group leader for the program.
-spec start() -> pid().
start() ->
    _ = stand_in_for(standard_error, stderr),
    User = stand_in_for(user, stdout),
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

%% Only a recorded process waits: the terminal's own driver logs that it cannot write.
-spec log(logger:log_event(), map()) -> term().
log(Event, #{formatter := {Formatter, Options}}) ->
    Text = Formatter:format(Event, Options),
    case unsend_probe:is_known(self()) of
        true -> io:put_chars(user, Text);
        false -> user ! {io_request, whereis(user), ?MODULE, {put_chars, unicode, Text}}
    end.

-spec stand_in_for(atom(), stdout | stderr) -> pid().
stand_in_for(Name, Stream) ->
    Pid = whereis(Name),
    Encoding = proplists:get_value(encoding, io:getopts(Pid)),
    Device = #device{pid = Pid, stream = Stream, encoding = Encoding},
    Relay = spawn_link(fun() -> monitor(process, Pid), relay(Device) end),
    unregister(Name),
    register(Name, Relay),
    Relay.

%% A device ends when it cannot write, as to a pipe whose reader has gone.
-spec relay(#device{}) -> no_return().
relay(#device{pid = Pid} = Device) ->
    receive
        {io_request, From, ReplyAs, Request} ->
            Formatted = format(Request),
            Next = note(From, Formatted, Device),
            Pid ! {io_request, From, ReplyAs, Formatted},
            relay(Next);
        {io_reply, ?MODULE, _} ->
            relay(Device);
        {'DOWN', _, process, Pid, _} ->
            unsend_recorder ! stopped,
            relay(Device);
        Other ->
            Pid ! Other,
            relay(Device)
    end.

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

-spec note(term(), term(), #device{}) -> #device{}.
note(From, {requests, Requests}, Device) when length(Requests) >= 0 ->
    lists:foldl(fun(Request, Current) -> note(From, Request, Current) end, Device, Requests);
note(_From, {setopts, Options}, Device) when length(Options) >= 0 ->
    lists:foldl(fun set_option/2, Device, Options);
note(From, Request, #device{stream = Stream, encoding = Encoding} = Device) ->
    _ = [unsend_trace:note(Number, {printed, Stream, Encoding, Text})
         || Text <- [text(Request)], Text =/= <<>>, {_, Number, _} <- ets:lookup(?KNOWN, From)],
    Device.

-spec set_option(term(), #device{}) -> #device{}.
set_option({encoding, Name}, Device) -> set_option(Name, Device);
set_option(latin1, Device) -> Device#device{encoding = latin1};
set_option(Name, Device) when Name =:= unicode; Name =:= utf8 -> Device#device{encoding = unicode};
set_option(_Other, Device) -> Device.

%% In UTF-8, unless it claims to be and is not.
-spec text(term()) -> binary().
text({put_chars, Encoding, Chars}) ->
    case catch unicode:characters_to_binary(Chars, Encoding) of
        Text when is_binary(Text) -> Text;
        _ when is_binary(Chars) -> Chars;
        _ -> <<>>
    end;
text(Read) when element(1, Read) =:= get_line; element(1, Read) =:= get_chars;
                element(1, Read) =:= get_until ->
    text({put_chars, unicode, catch io_lib:format_prompt(element(3, Read), unicode)});
text(_Request) ->
    <<>>.
