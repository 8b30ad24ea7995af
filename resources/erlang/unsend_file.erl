%% The primitives under prim_file, each of them one event on the run's disk. The engine implements
%% them (us-disk.h), so this file only says what they take and give.
-module(unsend_file).

-export([read_file/1, write_file/2, write_file/3]).
-export([open/2, close/1, read/2, read_line/1, pread/3, position/3]).
-export([write/2, pwrite/3, truncate/1, allocate/3, sync/1, advise/1]).
-export([read_file_info/1, read_link_info/1, read_handle_info/1, read_times/1, write_file_info/6]).
-export([list_dir/1, read_link/1, get_cwd/0, set_cwd/1]).
-export([make_dir/1, del_dir/1, delete/1, rename/2, make_link/2, make_symlink/2]).
-export([open_in_memory/1, list_written/0, lose_unsynced/1]).
-export_type([handle/0, info/0, time/0]).

-include_lib("kernel/include/file.hrl").

-type path() :: binary().
-type handle() :: {reference(), path()}.
-type failure() :: {error, file:posix() | badarg}.
-type result(Value) :: {ok, Value} | failure().

%% Seconds since 1970, or nanoseconds since the start of the run.
-type time() :: integer() | {non_neg_integer()}.

%% A file that the run has changed comes without its times, and with an id for read_times/1.
-type info() :: result(#file_info{}) | {ok, #file_info{}, Id :: term()}.

-spec read_file(path()) -> result(binary()).
read_file(_Path) -> erlang:nif_error(undefined).

%% It only empties the file. After begun, write_file/3 must follow.
-spec write_file(path(), binary()) -> ok | {begun, Id :: term()} | failure().
write_file(_Path, _Bytes) -> erlang:nif_error(undefined).

-spec write_file(path(), binary(), Id :: term()) -> ok.
write_file(_Path, _Bytes, _Id) -> erlang:nif_error(undefined).

-spec open(path(), Modes :: list()) -> result(handle()).
open(_Path, _Modes) -> erlang:nif_error(undefined).

%% A file that has no name, open for reading and writing.
-spec open_in_memory(binary()) -> handle().
open_in_memory(_Bytes) -> erlang:nif_error(undefined).

-spec close(handle()) -> ok | failure().
close(_Handle) -> erlang:nif_error(undefined).

-spec read(handle(), pos_integer()) -> result(binary()) | eof.
read(_Handle, _Size) -> erlang:nif_error(undefined).

-spec read_line(handle()) -> result(binary()) | eof.
read_line(_Handle) -> erlang:nif_error(undefined).

-spec pread(handle(), Offset :: integer(), Size :: integer()) -> result(binary()) | eof.
pread(_Handle, _Offset, _Size) -> erlang:nif_error(undefined).

-spec position(handle(), bof | cur | eof, integer()) -> result(non_neg_integer()).
position(_Handle, _Base, _Offset) -> erlang:nif_error(undefined).

-spec write(handle(), binary()) -> ok | failure().
write(_Handle, _Bytes) -> erlang:nif_error(undefined).

-spec pwrite(handle(), integer(), binary()) -> ok | failure().
pwrite(_Handle, _Offset, _Bytes) -> erlang:nif_error(undefined).

-spec truncate(handle()) -> ok | failure().
truncate(_Handle) -> erlang:nif_error(undefined).

-spec allocate(handle(), Offset :: integer(), Size :: integer()) -> ok | failure().
allocate(_Handle, _Offset, _Size) -> erlang:nif_error(undefined).

-spec sync(handle()) -> ok | failure().
sync(_Handle) -> erlang:nif_error(undefined).

%% It only checks that the file is open.
-spec advise(handle()) -> ok | failure().
advise(_Handle) -> erlang:nif_error(undefined).

-spec read_file_info(path()) -> info().
read_file_info(_Path) -> erlang:nif_error(undefined).

-spec read_link_info(path()) -> info().
read_link_info(_Path) -> erlang:nif_error(undefined).

-spec read_handle_info(handle()) -> info().
read_handle_info(_Handle) -> erlang:nif_error(undefined).

%% Its atime, mtime and ctime.
-spec read_times(Id :: term()) -> [time()].
read_times(_Id) -> erlang:nif_error(undefined).

%% What is undefined stays as it is. The times are in seconds since 1970.
-spec write_file_info(path(), Uid, Gid, Mode, Accessed :: integer(), Modified :: integer()) ->
          ok | failure()
              when Uid :: integer() | undefined, Gid :: integer() | undefined,
                   Mode :: integer() | undefined.
write_file_info(_Path, _Uid, _Gid, _Mode, _Accessed, _Modified) -> erlang:nif_error(undefined).

-spec list_dir(path()) -> result([binary()]).
list_dir(_Path) -> erlang:nif_error(undefined).

-spec read_link(path()) -> result(path()).
read_link(_Path) -> erlang:nif_error(undefined).

%% Each node has its own.
-spec get_cwd() -> result(path()).
get_cwd() -> erlang:nif_error(undefined).

-spec set_cwd(path()) -> ok | failure().
set_cwd(_Path) -> erlang:nif_error(undefined).

-spec make_dir(path()) -> ok | failure().
make_dir(_Path) -> erlang:nif_error(undefined).

-spec del_dir(path()) -> ok | failure().
del_dir(_Path) -> erlang:nif_error(undefined).

-spec delete(path()) -> ok | failure().
delete(_Path) -> erlang:nif_error(undefined).

-spec rename(path(), path()) -> ok | failure().
rename(_From, _To) -> erlang:nif_error(undefined).

-spec make_link(Existing :: path(), New :: path()) -> ok | failure().
make_link(_Existing, _New) -> erlang:nif_error(undefined).

-spec make_symlink(Target :: path(), New :: path()) -> ok | failure().
make_symlink(_Target, _New) -> erlang:nif_error(undefined).

%% For a build. Each ordinary file that has been made or changed, by its absolute path.
-spec list_written() -> [{path(), binary()}].
list_written() -> erlang:nif_error(undefined).

%% For a crash. Each file that the latest life of the node wrote gets back the bytes that it had
%% when it was last synced. Names stay as they are.
-spec lose_unsynced(node()) -> ok.
lose_unsynced(_Node) -> erlang:nif_error(undefined).
