%% Prints an expression with what it gives or raises. A long result is shown by its hash.
-define(SHOW(Expression), show(??Expression, fun() -> Expression end)).

-compile([export_all, nowarn_export_all, nowarn_deprecated_function, nowarn_removed]).

show(Text, Fun) ->
    Outcome = try brief(Fun()) catch Class:Reason -> {raised, Class, reason(Reason)} end,
    io:format("~s~n    ~w~n", [Text, Outcome]).

brief(Bytes) when byte_size(Bytes) > 32 -> {byte_size(Bytes), erlang:crc32(Bytes)};
brief(Ref) when is_reference(Ref) -> ref;
brief([Head | Tail]) -> [brief(Head) | brief(Tail)];
brief(Tuple) when is_tuple(Tuple) -> list_to_tuple(brief(tuple_to_list(Tuple)));
brief(Map) when is_map(Map) -> {map, lists:sort(brief(maps:to_list(Map)))};
brief(Other) -> Other.

%% crypto's errors name a line of its C source, and their texts change from release to release.
reason({Kind, {_File, Line}, _Text}) when is_integer(Line) -> {Kind, place, text};
reason({Kind, #{c_file_name := _}, _Text}) -> {Kind, raw_place, text};
reason(Other) -> brief(Other).

bytes(Size) -> << <<(I * I div 7 + I)>> || I <- lists:seq(1, Size) >>.
