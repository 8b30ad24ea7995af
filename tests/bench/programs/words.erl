%% Strings: formats N lines, and takes each apart with OTP's string module.
-module(words).
-export([main/1]).

main(N) -> lines(N, 0).

lines(0, Total) -> Total;
lines(N, Total) ->
    Line = lists:flatten(io_lib:format("order ~b of ~s costs ~w", [N, "green tea", {N rem 97, eur}])),
    Words = [string:uppercase(Word) || Word <- string:lexemes(Line, " ")],
    lines(N - 1, Total + length(lists:append(Words))).
