%% Random reads and writes through several handles of one file.
-module(file_bytes).

-include("scratch.hrl").

main() ->
    rand:seed(exsss, ?SEED),
    [in_scratch(fun session/0) || _ <- lists:seq(1, 10 * ?SCALE)].

session() ->
    ok = file:write_file("f", "first\r\nsecond\nthird"),
    Files = [open(Modes) || Modes <- [[read, write, raw, binary], [read, append, raw], [read, raw],
                                      [write, raw], [read, write, binary], [append]]],
    [step(pick(Files)) || _ <- lists:seq(1, 150)],
    [file:close(File) || {_, File} <- Files],
    file:read_file("f").

open(Modes) ->
    {ok, File} = file:open("f", Modes),
    {Modes, File}.

offset() -> rand:uniform(60) - 2.

bytes() -> [pick("abcdef\n\r") || _ <- lists:seq(2, rand:uniform(12))].

%% A server ends at its first error, so it gets only calls that succeed. Releases differ on reading
%% what is open for writing alone, and on reading ahead.
step({Modes, File}) ->
    Reads = [{read, [rand:uniform(20)]}, {pread, [abs(offset()), rand:uniform(30)]},
             {pread, [[{abs(offset()), 3}, {abs(offset()), 9}]]}],
    Writes = [{write, [bytes()]}, {write, [bytes()]}, {pwrite, [abs(offset()), bytes()]},
              {pwrite, [[{abs(offset()), bytes()}, {abs(offset()), bytes()}]]}, {truncate, []},
              {sync, []}, {datasync, []}],
    Moves = [{position, [abs(offset())]}, {position, [pick([bof, cur, eof])]},
             {read_file_info, []}],
    Wild = [{position, [{pick([bof, cur, eof]), offset() - 20}]}, {pwrite, [offset() - 9, "x"]}],
    {Function, Args} = pick(Moves ++ [Read || lists:member(read, Modes), Read <- Reads] ++ Writes
                            ++ [Call || lists:member(raw, Modes), Call <- Wild]),
    Result = brief(apply(file, Function, [File | Args])),
    io:format("~w ~w~0p ~0p~n", [Modes, Function, Args, Result]).
