%% Files, on the run's own disk. This checks and converts the arguments and the results of the
%% primitives in unsend_file.
-module(prim_file).

-export([read_file/1, write_file/2, list_dir/1, list_dir_all/1, read_link/1, read_link_all/1]).
-export([get_cwd/0, get_cwd/1, set_cwd/1, altname/1]).
-export([make_dir/1, del_dir/1, delete/1, rename/2, make_link/2, make_symlink/2]).
-export([read_file_info/1, read_file_info/2, read_link_info/1, read_link_info/2]).
-export([read_handle_info/1, read_handle_info/2, write_file_info/2, write_file_info/3]).
-export([open/2, close/1, read/2, read_line/1, pread/2, pread/3, position/2, copy/3]).
-export([write/2, pwrite/2, pwrite/3, truncate/1, allocate/3, sync/1, datasync/1, advise/4]).
-export([ipread_s32bu_p32bu/3, sendfile/8, internal_get_nif_resource/1]).
-export([internal_name2native/1, internal_native2name/1, is_translatable/1]).

-include_lib("kernel/include/file.hrl").

-type name() :: file:name_all().
-type handle() :: #file_descriptor{}.
-type failure() :: {error, term()}.
-type result(Value) :: {ok, Value} | failure().

-define(IS_INT64(N), (is_integer(N) andalso N >= -(1 bsl 63) andalso N < 1 bsl 63)).
-define(IS_ID(N), (N =:= undefined orelse (is_integer(N) andalso abs(N) < 1 bsl 31))).

%% A body that raises has been given a bad argument.
-define(CHECKED(Body), try Body catch error:badarg -> {error, badarg} end).

%% Names

-spec read_file(name()) -> result(binary()).
read_file(Name) -> ?CHECKED(unsend_file:read_file(path(Name))).

-spec write_file(name(), iodata()) -> ok | failure().
write_file(Name, Data) -> ?CHECKED(write_bytes(path(Name), iolist_to_binary(Data))).

-spec write_bytes(binary(), binary()) -> ok | failure().
write_bytes(Path, Bytes) ->
    case unsend_file:write_file(Path, Bytes) of
        {begun, Id} -> unsend_file:write_file(Path, Bytes, Id);
        Result -> Result
    end.

-spec list_dir(name()) -> result([string()]).
list_dir(Name) ->
    map_result(fun(Names) -> [Text || Text <- Names, is_list(Text)] end, list_dir_all(Name)).

-spec list_dir_all(name()) -> result([file:filename_all()]).
list_dir_all(Name) ->
    map_result(fun(Paths) -> [decode(Path) || Path <- Paths] end,
               ?CHECKED(unsend_file:list_dir(path(Name)))).

-spec read_link(name()) -> result(string()).
read_link(Name) ->
    case read_link_all(Name) of
        {ok, Raw} when is_binary(Raw) -> {error, einval};
        Result -> Result
    end.

-spec read_link_all(name()) -> result(file:filename_all()).
read_link_all(Name) -> map_result(fun decode/1, ?CHECKED(unsend_file:read_link(path(Name)))).

-spec get_cwd() -> result(file:filename_all()).
get_cwd() -> map_result(fun decode/1, unsend_file:get_cwd()).

-spec get_cwd(term()) -> failure().
get_cwd([Letter, $:]) when Letter >= $a, Letter =< $z; Letter >= $A, Letter =< $Z ->
    {error, enotsup};
get_cwd([_ | _]) ->
    {error, einval};
get_cwd(_Drive) ->
    {error, badarg}.

-spec set_cwd(name()) -> ok | failure().
set_cwd(Name) ->
    ?CHECKED(case is_translatable(Name) of
                 true -> unsend_file:set_cwd(path(Name));
                 false -> {error, no_translation}
             end).

-spec altname(name()) -> failure().
altname(Name) -> ?CHECKED(begin _ = path(Name), {error, enotsup} end).

-spec make_dir(name()) -> ok | failure().
make_dir(Name) -> ?CHECKED(unsend_file:make_dir(path(Name))).

-spec del_dir(name()) -> ok | failure().
del_dir(Name) -> ?CHECKED(unsend_file:del_dir(path(Name))).

-spec delete(name()) -> ok | failure().
delete(Name) -> ?CHECKED(unsend_file:delete(path(Name))).

-spec rename(name(), name()) -> ok | failure().
rename(From, To) -> ?CHECKED(unsend_file:rename(path(From), path(To))).

-spec make_link(name(), name()) -> ok | failure().
make_link(Existing, New) -> ?CHECKED(unsend_file:make_link(path(Existing), path(New))).

-spec make_symlink(name(), name()) -> ok | failure().
make_symlink(Target, New) -> ?CHECKED(unsend_file:make_symlink(path(Target), path(New))).

%% Attributes

-spec read_file_info(name()) -> result(#file_info{}).
read_file_info(Name) -> read_file_info(Name, []).

-spec read_file_info(name(), list()) -> result(#file_info{}).
read_file_info(Name, Options) ->
    with_times(?CHECKED(unsend_file:read_file_info(path(Name))), Options).

-spec read_link_info(name()) -> result(#file_info{}).
read_link_info(Name) -> read_link_info(Name, []).

-spec read_link_info(name(), list()) -> result(#file_info{}).
read_link_info(Name, Options) ->
    with_times(?CHECKED(unsend_file:read_link_info(path(Name))), Options).

-spec read_handle_info(handle()) -> result(#file_info{}).
read_handle_info(File) -> read_handle_info(File, []).

-spec read_handle_info(handle(), list()) -> result(#file_info{}).
read_handle_info(File, Options) ->
    try own(File) of
        Handle -> with_times(unsend_file:read_handle_info(Handle), Options)
    catch
        error:_ -> {error, badarg}
    end.

-spec with_times(unsend_file:info(), list()) -> result(#file_info{}).
with_times({ok, Info, Id}, Options) ->
    with_times(Info, unsend_file:read_times(Id), Options);
with_times({ok, #file_info{atime = Accessed, mtime = Modified, ctime = Changed} = Info}, Options) ->
    with_times(Info, [Accessed, Modified, Changed], Options);
with_times(Failure, _Options) ->
    Failure.

-spec with_times(#file_info{}, [term()], list()) -> result(#file_info{}).
with_times(Info, Times, Options) ->
    try [from_time(Time, time_form(Options)) || Time <- Times] of
        [Accessed, Modified, Changed] ->
            {ok, Info#file_info{atime = Accessed, mtime = Modified, ctime = Changed}}
    catch
        error:_ -> {error, badarg}
    end.

-spec write_file_info(name(), #file_info{}) -> ok | failure().
write_file_info(Name, Info) -> write_file_info(Name, Info, []).

-spec write_file_info(name(), #file_info{}, list()) -> ok | failure().
write_file_info(Name, #file_info{uid = Uid, gid = Gid, mode = Mode} = Info, Options)
  when ?IS_ID(Uid), ?IS_ID(Gid), ?IS_ID(Mode) ->
    Form = time_form(Options),
    try
        Accessed = to_time(Info#file_info.atime, Form, erlang:system_time(second)),
        Modified = to_time(Info#file_info.mtime, Form, Accessed),
        _ = to_time(Info#file_info.ctime, Form, Modified),
        unsend_file:write_file_info(path(Name), Uid, Gid, Mode, Accessed, Modified)
    catch
        error:_ -> {error, badarg}
    end;
write_file_info(_Name, #file_info{}, _Options) ->
    {error, badarg}.

-spec time_form(list()) -> term().
time_form(Options) ->
    case lists:keyfind(time, 1, Options) of
        {time, Form} -> Form;
        _ -> local
    end.

-spec from_time(unsend_file:time(), term()) -> integer() | calendar:datetime().
from_time({Elapsed}, Form) -> from_time((Elapsed + erlang:time_offset()) div 1000000000, Form);
from_time(Seconds, posix) -> Seconds;
from_time(Seconds, universal) -> erlang:posixtime_to_universaltime(Seconds);
from_time(Seconds, local) -> erlang:universaltime_to_localtime(from_time(Seconds, universal)).

-spec to_time(term(), term(), Default :: integer()) -> integer().
to_time(undefined, _Form, Default) -> Default;
to_time(Seconds, posix, _Default) when is_integer(Seconds) -> Seconds;
to_time(Date, universal, _Default) -> erlang:universaltime_to_posixtime(Date);
to_time(Date, local, Default) ->
    to_time(erlang:localtime_to_universaltime(Date), universal, Default).

%% Open files

-spec open(name(), list()) -> result(handle()).
open(Name, Modes) ->
    map_result(fun(Handle) ->
                       Data = #{handle => Handle, owner => self()},
                       #file_descriptor{module = ?MODULE, data = Data}
               end, ?CHECKED(unsend_file:open(path(Name), Modes))).

-spec close(handle()) -> ok | failure().
close(File) -> unsend_file:close(own(File)).

-spec read(handle(), term()) -> result(binary()) | eof.
read(File, 0) ->
    _ = own(File),
    {ok, <<>>};
read(File, Size) ->
    ?CHECKED(unsend_file:read(own(File), integer(Size))).

%% A line that ends in CR LF is given with LF alone.
-spec read_line(handle()) -> result(binary()) | eof.
read_line(File) ->
    case unsend_file:read_line(own(File)) of
        {ok, Line} when binary_part(Line, byte_size(Line), -2) =:= <<"\r\n">> ->
            {ok, <<(binary_part(Line, 0, byte_size(Line) - 2))/binary, $\n>>};
        Result ->
            Result
    end.

-spec pread(handle(), [{term(), term()}]) -> result([binary() | eof]).
pread(File, Ranges) -> pread_each(File, Ranges, []).

-spec pread_each(handle(), [{term(), term()}], [binary() | eof]) -> result([binary() | eof]).
pread_each(_File, [], Parts) ->
    {ok, lists:reverse(Parts)};
pread_each(File, [{Offset, Size} | Ranges], Parts) ->
    case pread(File, Offset, Size) of
        {ok, Part} -> pread_each(File, Ranges, [Part | Parts]);
        eof -> pread_each(File, Ranges, [eof | Parts]);
        Failure -> Failure
    end.

-spec pread(handle(), term(), term()) -> result(binary()) | eof.
pread(File, Offset, Size) -> ?CHECKED(unsend_file:pread(own(File), integer(Offset), integer(Size))).

%% At Offset are the size and the place of some bytes, in 32 bits each.
-spec ipread_s32bu_p32bu(handle(), term(), term()) ->
          result({non_neg_integer(), non_neg_integer(), binary() | eof}) | eof.
ipread_s32bu_p32bu(File, Offset, Limit) when is_atom(Limit) ->
    ipread_s32bu_p32bu(File, Offset, (1 bsl 31) - 1);
ipread_s32bu_p32bu(File, Offset, Limit) when is_integer(Offset), is_integer(Limit) ->
    case pread(File, Offset, 8) of
        {ok, <<Size:32, Place:32>>} when Size =< Limit ->
            case pread(File, Place, Size) of
                {ok, Bytes} -> {ok, {Size, Place, Bytes}};
                eof -> {ok, {Size, Place, eof}};
                Failure -> Failure
            end;
        {ok, _} ->
            eof;
        Other ->
            Other
    end;
ipread_s32bu_p32bu(_File, _Offset, _Limit) ->
    {error, badarg}.

-spec position(handle(), term()) -> result(non_neg_integer()).
position(File, {Base, Offset}) when Base =:= bof; Base =:= cur; Base =:= eof ->
    ?CHECKED(unsend_file:position(own(File), Base, integer(Offset)));
position(File, Base) when Base =:= bof; Base =:= cur; Base =:= eof ->
    position(File, {Base, 0});
position(File, Offset) ->
    position(File, {bof, Offset}).

-spec write(handle(), iodata()) -> ok | failure().
write(File, Data) -> ?CHECKED(unsend_file:write(own(File), iolist_to_binary(Data))).

-spec pwrite(handle(), [{term(), iodata()}]) -> ok | failure().
pwrite(File, Writes) -> pwrite_each(File, Writes, 0).

-spec pwrite_each(handle(), [{term(), iodata()}], Done :: non_neg_integer()) -> ok | failure().
pwrite_each(_File, [], _Done) ->
    ok;
pwrite_each(File, [{Offset, Data} | Writes], Done) ->
    case pwrite(File, Offset, Data) of
        ok -> pwrite_each(File, Writes, Done + 1);
        {error, badarg} -> {error, badarg};
        {error, Reason} -> {error, {Done, Reason}}
    end.

-spec pwrite(handle(), term(), iodata()) -> ok | failure().
pwrite(File, Offset, Data) ->
    ?CHECKED(unsend_file:pwrite(own(File), integer(Offset), iolist_to_binary(Data))).

-spec truncate(handle()) -> ok | failure().
truncate(File) -> unsend_file:truncate(own(File)).

-spec allocate(handle(), term(), term()) -> ok | failure().
allocate(File, Offset, Size) ->
    ?CHECKED(unsend_file:allocate(own(File), integer(Offset), integer(Size))).

-spec sync(handle()) -> ok | failure().
sync(File) -> unsend_file:sync(own(File)).

-spec datasync(handle()) -> ok | failure().
datasync(File) -> sync(File).

-spec advise(handle(), term(), term(), term()) -> ok | failure().
advise(File, Offset, Size, Advice) ->
    Known = [normal, random, sequential, will_need, dont_need, no_reuse],
    ?CHECKED(case min(integer(Offset), integer(Size)) >= 0 andalso lists:member(Advice, Known) of
                 true -> unsend_file:advise(own(File));
                 false -> {error, einval}
             end).

-spec copy(handle(), handle(), non_neg_integer() | infinity) -> result(non_neg_integer()).
copy(From, To, Size) -> file:copy_opened(From, To, Size).

%% Module file then reads and sends by itself.
-spec sendfile(handle(), term(), term(), term(), term(), term(), term(), term()) -> failure().
sendfile(_File, _Socket, _Offset, _Size, _Chunk, _Headers, _Trailers, _Flags) -> {error, enotsup}.

-spec internal_get_nif_resource(handle()) -> unsend_file:handle().
internal_get_nif_resource(File) -> own(File).

-spec own(handle()) -> unsend_file:handle().
own(#file_descriptor{data = #{handle := Handle, owner := Owner}}) when Owner =:= self() -> Handle;
own(#file_descriptor{}) -> error(not_on_controlling_process).

-spec integer(term()) -> integer().
integer(N) when ?IS_INT64(N) -> N;
integer(_Other) -> error(badarg).

%% The encoding of names, which is UTF-8

-spec internal_name2native(name()) -> binary().
internal_name2native(Name) -> <<(path(Name))/binary, 0>>.

-spec internal_native2name(binary()) -> string() | {error, warning}.
internal_native2name(Path) ->
    case decode(Path) of
        Name when is_list(Name) -> Name;
        _ -> {error, warning}
    end.

-spec is_translatable(name()) -> boolean().
is_translatable(Name) -> not is_binary(Name) orelse is_list(decode(Name)).

-spec path(term()) -> binary().
path(Path) when is_binary(Path) ->
    Path;
path(Name) ->
    case unicode:characters_to_binary(Name) of
        Path when is_binary(Path) -> Path;
        _ -> error(badarg)
    end.

%% A name that is not UTF-8 stays a binary.
-spec decode(binary()) -> file:filename_all().
decode(Path) ->
    case unicode:characters_to_list(Path) of
        Name when is_list(Name) -> Name;
        _ -> Path
    end.

-spec map_result(fun((From) -> To), result(From)) -> result(To).
map_result(Convert, {ok, Value}) -> {ok, Convert(Value)};
map_result(_Convert, Failure) -> Failure.
