%% For the patch of Logger.Handler.
-module('unsend_patch_Elixir.Logger.Backends.Console').

-export([unsend_print/1, terminate/2]).

-define(CONSOLE, 'Elixir.Logger.Backends.Console').

-spec unsend_print(tuple()) -> ok.
unsend_print({Given, _Leader, {_, Message, Time, Metadata}}) ->
    #{level := Least, device := Device} = State =
        ?CONSOLE:init(application:get_env(logger, console, []), ?CONSOLE:'__struct__'()),
    Level = proplists:get_value(erl_level, Metadata, Given),
    case ?CONSOLE:'meet_level?'(Level, Least) of
        true -> io:put_chars(Device, ?CONSOLE:format_event(Level, Message, Time, Metadata, State));
        false -> ok
    end.

-spec terminate(term(), term()) -> ok.
terminate(_Reason, _State) -> persistent_term:put(unsend_logger_backends, changed).
