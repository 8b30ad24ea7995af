%% What the generators share. Each prints a module of small cases, which run.py then compares.

-ifndef(SEED).
-define(SEED, 1).
-define(SCALE, 1).
-endif.

%% MakeBody gives the text of a function body, in which id/1 hides a value from the compiler.
print_module(Count, MakeBody) ->
    rand:seed(exsss, ?SEED),
    Names = [["case_", integer_to_list(N)] || N <- lists:seq(1, Count * ?SCALE)],
    io:put_chars(
      ["-module(", ?MODULE_STRING, "_cases).\n"
       "-compile([export_all, nowarn_export_all]).\n"
       "-record(r, {a = 1, b = []}).\n"
       "main() -> lists:foreach(fun show/1, [", commas(Names), "]).\n"
       "show(Name) ->\n"
       "    Outcome = try ?MODULE:Name() catch Class:Reason -> {raised, Class, Reason} end,\n"
       "    io:format(\"~w ~w~n\", [Name, Outcome]).\n"
       "id(Value) -> put(id, Value), get(id).\n",
       [[Name, "() ->\n    ", MakeBody(), ".\n"] || Name <- Names]]).

pick(Choices) -> lists:nth(rand:uniform(length(Choices)), Choices).

%% Calls one of the funs.
any(Makers) -> (pick(Makers))().

some(Min, Max, Make) -> [Make() || _ <- lists:seq(1, Min + rand:uniform(Max - Min + 1) - 1)].

commas(Texts) -> lists:join(", ", Texts).

integer() ->
    pick(["0", "1", "2", "3", "7", "(-1)", "(-128)", "255", "65536", "2305843009213693951",
          "(-2305843009213693952)", "18446744073709551616", "(-987654321987654321987)"]).

float() -> pick(["1.0", "0.5", "(-2.5)", "3.0e10", "1.0e-7", "1.0e300"]).
