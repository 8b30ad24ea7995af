%% Module file without a file server: each process goes to the disk by itself, so that the use of
%% one file does not depend on that of another.
-module(unsend_patch_file).

-export([call/2, native_name_encoding/0]).

-include_lib("kernel/include/file.hrl").

-spec call(atom(), list()) -> term().
call(open, [Name, Modes]) ->
    file_io_server:start(self(), Name, Modes);
call(copy, [From, [], To, [], infinity]) ->
    copy_whole(From, To);
call(copy, [From, FromModes, To, ToModes, Size]) ->
    with_file(From, [read | FromModes],
              fun(Source) ->
                      with_file(To, [write | ToModes],
                                fun(Target) -> prim_file:copy(Source, Target, Size) end)
              end);
call(Function, Args) ->
    apply(prim_file, Function, Args).

%% As the server would, it lets no other call by name see half of the copy. That server also opens
%% both files before it reads, which empties one that is copied to itself.
-spec copy_whole(file:name_all(), file:name_all()) -> {ok, non_neg_integer()} | {error, term()}.
copy_whole(From, To) ->
    case prim_file:read_file(From) of
        {ok, Read} ->
            Bytes = case identify(From) =:= identify(To) of true -> <<>>; false -> Read end,
            case prim_file:write_file(To, Bytes) of
                ok -> {ok, byte_size(Bytes)};
                Failure -> Failure
            end;
        Failure ->
            Failure
    end.

-spec identify(file:name_all()) -> term().
identify(Name) ->
    case prim_file:read_file_info(Name, [{time, posix}]) of
        {ok, #file_info{major_device = Device, inode = Number}} -> {Device, Number};
        Failure -> Failure
    end.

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
