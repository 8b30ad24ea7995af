%% Prints an expression's line, and what it gives or raises.
-define(SHOW(Expression), show(?LINE, fun() -> Expression end)).

show(Line, Fun) ->
    Outcome = try Fun() catch Class:Reason -> {raised, Class, Reason} end,
    io:format("~w: ~w~n", [Line, Outcome]).
