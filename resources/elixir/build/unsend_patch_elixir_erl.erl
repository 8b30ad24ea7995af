%% Older releases of Elixir leave the columns out of their forms.
-module(unsend_patch_elixir_erl).

-export([get_ann/1]).

-spec get_ann([{atom(), term()}]) -> erl_anno:anno().
get_ann(Meta) ->
    Location = case {lists:keyfind(line, 1, Meta), lists:keyfind(column, 1, Meta)} of
                   {{_, Line}, {_, Column}} when is_integer(Line), is_integer(Column) ->
                       {Line, Column};
                   {{_, Line}, _} when is_integer(Line) -> Line;
                   _ -> 0
               end,
    case lists:member({generated, true}, Meta) of
        true -> erl_anno:set_generated(true, erl_anno:new(Location));
        false -> erl_anno:new(Location)
    end.
