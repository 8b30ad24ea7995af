%% Newer releases of Elixir make some calls of their library as they translate them. Here the callee
%% may be the very module that is being translated, and a user expects the call to be a step.
-module(unsend_patch_elixir_erl_pass).

-export([rewrite_strategy/3]).

-spec rewrite_strategy(term(), atom(), list()) -> guard_op | none.
rewrite_strategy(Module, Name, Args) ->
    case Module =:= erlang andalso elixir_utils:guard_op(Name, length(Args)) of
        true -> guard_op;
        false -> none
    end.
