%% Elixir 1.14 looks every 30 s whether it may stop discarding messages, which under the patch of
%% Logger.Handler it never begins to. With that timer, a program that is stuck would run for ever.
-module('unsend_patch_Elixir.Logger.Config').

-export([schedule_update_counter/1]).

-spec schedule_update_counter(tuple()) -> ok.
schedule_update_counter(_State) -> ok.
