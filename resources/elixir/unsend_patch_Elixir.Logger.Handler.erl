%% Elixir 1.14 logs through one server and one counter, which would make all processes that log race
%% with each other. While the console is the only backend, each process prints for itself.
-module('unsend_patch_Elixir.Logger.Handler').

-export([threshold/1, notify/2]).

-spec threshold(map()) -> async.
threshold(_Config) -> async.

-spec notify(async, tuple()) -> ok.
notify(_Mode, Event) ->
    case persistent_term:get(unsend_logger_backends, console) of
        console -> 'Elixir.Logger.Backends.Console':unsend_print(Event);
        changed -> gen_event:notify('Elixir.Logger', Event)
    end.
