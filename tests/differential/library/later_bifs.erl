%% A BIF exists only from the release that brought it.
-module(later_bifs).
-export([main/0]).

main() ->
    Table = ets:new(t, []),
    Idle = spawn(timer, sleep, [infinity]),
    Calls = [{ets, lookup_element, [Table, key, 1, default]}, {ets, first_lookup, [Table]},
             {ets, update_element, [Table, key, {2, 1}, {key, 0}]},
             {erlang, exit, [Idle, normal, []]}, {erlang, link, [self(), []]},
             {erlang, link, [self(), [wrong]]}],
    [{erlang:function_exported(M, F, length(Args)),
      try apply(M, F, Args) catch error:Reason -> Reason end} || {M, F, Args} <- Calls].
