#!/usr/bin/env escript
%% Prints the line of the first error that OTP's compiler finds in each file, or 0.

-spec main([file:filename()]) -> ok.
main(Files) ->
    lists:foreach(fun(File) -> io:format("~b~n", [first_error_line(File)]) end, Files).

-spec first_error_line(file:filename()) -> non_neg_integer().
first_error_line(File) ->
    case compile:file(File, [basic_validation, return_errors, {error_location, line}]) of
        {error, [{_, [{Line, _, _} | _]} | _], _} -> Line;
        {ok, _} -> 0
    end.
