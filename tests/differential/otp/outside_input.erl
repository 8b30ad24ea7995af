%% The environment, files and code, which a program may read.
-module(outside_input).

-include("probe.hrl").

main() ->
    apart([fun environment/0, fun files/0, fun code/0]).

environment() ->
    ?SHOW({os:getenv("UNSEND_UNSET"), os:getenv("UNSEND_UNSET", default), is_list(os:getenv("PATH"))}),
    ?SHOW({os:putenv("UNSEND_SET", "é=1"), os:getenv("UNSEND_SET"), lists:member("UNSEND_SET=é=1", os:getenv())}),
    ?SHOW({os:unsetenv("UNSEND_SET"), os:getenv("UNSEND_SET"), element(1, os:type())}),
    ?SHOW(os:getenv(name)),
    ?SHOW(os:putenv("A=B", "C")).

files() ->
    File = ?FILE,
    {ok, <<"%% The environment", _/binary>> = Text} = file:read_file(File),
    ?SHOW({filelib:file_size(File) =:= byte_size(Text), filelib:is_dir(File), filelib:is_regular(File)}),
    ?SHOW({file:read_file(File ++ ".none"), file:read_file(filename:dirname(File)), file:list_dir(File)}),
    ?SHOW({file:read_file(1), file:read_link(File), file:open(File ++ ".none", [read])}),
    ?SHOW(filelib:wildcard("outside_in*.erl", filename:dirname(File))),
    ?SHOW(element(1, file:consult(File))),
    [read(File, Modes) || Modes <- [[read], [read, binary, raw], [binary, raw, read_ahead]]].

code() ->
    ?SHOW({code:ensure_loaded(queue), code:ensure_loaded(no_such_module), code:which(no_such_module)}),
    ?SHOW({erlang:module_loaded(queue), erlang:module_loaded(no_such_module), code:is_loaded(no_such_module)}),
    ?SHOW([erlang:function_exported(queue, Name, 0) || Name <- [new, old, module_info]]),
    ?SHOW({erlang:function_exported(erlang, self, 0), erlang:function_exported(lists, reverse, 2)}),
    ?SHOW(erlang:function_exported(queue, new, none)),
    ?SHOW({filelib:is_dir(code:lib_dir(stdlib)), code:priv_dir(no_such_application)}),
    ?SHOW(erlang:system_info(otp_release) =:= integer_to_list(?OTP_RELEASE)).

read(File, Modes) ->
    {ok, Device} = file:open(File, Modes),
    ?SHOW({file:read(Device, 6), file:position(Device, {cur, 40}), file:read_line(Device)}),
    ?SHOW({file:pread(Device, 3, 3), file:position(Device, -1)}),
    ?SHOW({element(1, file:position(Device, eof)), file:read(Device, 1), file:close(Device)}).
