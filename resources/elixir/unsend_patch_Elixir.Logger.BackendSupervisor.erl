%% Tells the patch of Logger.Handler that Elixir 1.14 gets another backend.
-module('unsend_patch_Elixir.Logger.BackendSupervisor').

-export([translate_backend/1]).

-spec translate_backend(term()) -> term().
translate_backend(console) ->
    'Elixir.Logger.Backends.Console';
translate_backend(Backend) ->
    persistent_term:put(unsend_logger_backends, changed),
    Backend.
