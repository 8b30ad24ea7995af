%% Files in memory without their driver: each is a file on the run's disk that has no name.
-module(unsend_patch_ram_file).

-export([ll_open/3, call_port/2, ll_close/1]).

-type ram_file() :: {unsend_file:handle(), Mode :: 1..3, binary | list}.

-define(READ, 1).
-define(WRITE, 2).

-spec ll_open(iodata(), 1..3, [binary]) -> {ok, ram_file()} | {error, badarg}.
ll_open(Data, Mode, Options) ->
    try iolist_to_binary(Data) of
        Bytes ->
            Form = case Options of [] -> list; _ -> binary end,
            {ok, {unsend_file:open_in_memory(Bytes), Mode, Form}}
    catch
        error:badarg -> {error, badarg}
    end.

-spec ll_close(ram_file()) -> ok.
ll_close({Handle, _Mode, _Form}) ->
    _ = unsend_file:close(Handle),
    ok.

%% A command is in the driver's protocol.
-spec call_port(ram_file(), iodata()) -> ok | {ok, term()} | {error, atom()}.
call_port({Handle, Mode, Form}, Command) ->
    try iolist_to_binary(Command) of
        <<Code, Arguments/binary>> ->
            case run(Code, Arguments, Handle, Mode) of
                {ok, Bytes} when is_binary(Bytes) -> {ok, {byte_size(Bytes), convert(Bytes, Form)}};
                eof -> {ok, {0, convert(<<>>, Form)}};
                Result -> Result
            end
    catch
        error:badarg -> {error, badarg}
    end.

-spec convert(binary(), binary | list) -> iodata().
convert(Bytes, binary) -> Bytes;
convert(Bytes, list) -> binary_to_list(Bytes).

-spec run(byte(), binary(), unsend_file:handle(), 1..3) ->
          ok | eof | {ok, term()} | {error, atom()}.
run(Code, _, _Handle, ?WRITE) when Code =:= 2; Code =:= 17 -> {error, ebadf};
run(Code, _, _Handle, ?READ) when Code =:= 4; Code =:= 18 -> {error, ebadf};
run(14, _, _Handle, ?READ) -> {error, eacces};
run(2, <<Size:32>>, Handle, _Mode) -> unsend_file:read(Handle, Size);
run(3, <<Offset:32/signed, Base:32>>, Handle, _Mode) ->
    unsend_file:position(Handle, element(Base + 1, {bof, cur, eof}), Offset);
run(4, Bytes, Handle, _Mode) -> count(unsend_file:write(Handle, Bytes), Bytes);
run(14, <<>>, Handle, _Mode) -> unsend_file:truncate(Handle);
run(17, <<Offset:32/signed, Size:32>>, Handle, _Mode) -> unsend_file:pread(Handle, Offset, Size);
run(18, <<Offset:32/signed, Bytes/binary>>, Handle, _Mode) ->
    count(unsend_file:pwrite(Handle, Offset, Bytes), Bytes);
run(30, <<>>, Handle, _Mode) -> unsend_file:pread(Handle, 0, 1 bsl 31);
run(37, <<>>, Handle, _Mode) ->
    case unsend_file:read_handle_info(Handle) of
        {ok, Info, _Id} -> {ok, element(2, Info)};
        Failure -> Failure
    end;
run(_SyncOrAdvice, _Arguments, Handle, _Mode) -> unsend_file:advise(Handle).

-spec count(ok | {error, atom()}, binary()) -> {ok, non_neg_integer()} | {error, atom()}.
count(ok, Bytes) -> {ok, byte_size(Bytes)};
count(Failure, _Bytes) -> Failure.
