%% An atom that was missing is still missing when that moment is run again.
-module(existing_atoms).
-export([main/0]).

main() ->
    Name = lists:reverse("mota etal"),
    Before = look_for(Name),
    io:format("~w~n", [Before]),
    Atom = list_to_atom(Name),
    {Before, Atom, look_for(Name), look_for(lists:reverse("hsoca"))}.

look_for(Name) ->
    Encoded = list_to_binary([131, 119, length(Name), Name]),
    [try Find() catch error:badarg -> missing end
     || Find <- [fun() -> list_to_existing_atom(Name) end,
                 fun() -> binary_to_existing_atom(list_to_binary(Name)) end,
                 fun() -> binary_to_term(Encoded, [safe]) end]].
