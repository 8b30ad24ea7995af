%% This pass gives only warnings, which Unsend does not show.
-module('unsend_patch_Elixir.Module.ParallelChecker').

-export([verify/2]).

-spec verify(term(), list()) -> [].
verify(_Checker, _Files) -> [].
