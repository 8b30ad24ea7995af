%% Module file without a file server: each process goes to the disk by itself, so that the use of
%% one file does not depend on that of another.
-module(unsend_patch_file).

-export([call/2, native_name_encoding/0]).

-spec call(atom(), list()) -> term().
call(open, [Name, Modes]) ->
    file_io_server:start(self(), Name, Modes);
call(copy, [From, FromModes, To, ToModes, Size]) ->
    with_file(From, [read | FromModes],
              fun(Source) ->
                      with_file(To, [write | ToModes],
                                fun(Target) -> prim_file:copy(Source, Target, Size) end)
              end);
call(Function, Args) ->
    apply(prim_file, Function, Args).

-spec with_file(file:name_all(), list(), fun((file:fd()) -> Result)) -> Result | {error, term()}.
with_file(Name, Modes, Use) ->
    case prim_file:open(Name, Modes) of
        {ok, File} ->
            Result = Use(File),
            _ = prim_file:close(File),
            Result;
        Failure ->
            Failure
    end.

-spec native_name_encoding() -> utf8.
native_name_encoding() -> utf8.
