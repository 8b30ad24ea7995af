%% os:cmd and the ports of programs. Nothing runs: a command prints what the user has answered for
%% it, and else fails as one that is not installed does.
-module(unsend_command).

-export([cmd/2, open_port/2]).

-compile({no_auto_import, [open_port/2]}).

-define(NOT_FOUND, 127).

%% It throws what module os catches.
-spec cmd(term(), term()) -> string().
cmd(Command, Options) ->
    _ = is_map(Options) orelse throw(badopt),
    {Status, Bytes} = case shell_text(Command) of
                          <<>> -> {0, <<>>};
                          Text -> ask(Text, [], ["/bin/sh: 1: ", program(Text), ": not found\n"])
                      end,
    Kept = binary_part(Bytes, 0, min(byte_size(Bytes), maps:get(max_size, Options, infinity))),
    Output = case unicode:characters_to_list(Kept) of
                 Characters when is_list(Characters) -> Characters;
                 _ -> binary_to_list(Kept)
             end,
    _ = ?OTP_RELEASE >= 28 andalso Status =/= 0
        andalso maps:get(exception_on_failure, Options, false)
        andalso throw({command_failed, Output, Status}),
    Output.

-spec shell_text(term()) -> binary().
shell_text(Command) when is_atom(Command) ->
    shell_text(atom_to_list(Command));
shell_text(Command) ->
    _ = io_lib:deep_char_list(Command) orelse throw(badarg),
    Text = string:trim(unicode:characters_to_binary(Command), trailing, [0]),
    _ = binary:match(Text, <<0>>) =:= nomatch orelse throw(badarg),
    string:trim(Text).

-spec ask(binary(), Options :: list(), Complaint :: iodata()) -> {Status :: byte(), binary()}.
ask(Text, Options, Complaint) ->
    case {answer(Text, Options, fun() -> unsend_file_commands:split(Text) end),
          binary:match(Text, [<<"2>/dev/null">>, <<"2> /dev/null">>])} of
        {none, nomatch} -> {?NOT_FOUND, iolist_to_binary(Complaint)};
        {none, _Silenced} -> {?NOT_FOUND, <<>>};
        {Answer, _} -> Answer
    end.

%% Words gives the program and its arguments, or [] if they are not known.
-spec answer(binary(), list(), fun(() -> [string()])) -> {Status :: byte(), binary()} | none.
answer(Text, Options, Words) ->
    case {unsend_test:is_running() andalso help_test(Text, Options, Words),
          unsend_test:is_rehearsing()} of
        {{_, _} = Answer, _} -> Answer;
        {_, true} -> none;
        {_, false} -> unsend:command(Text)
    end.

%% Tests start epmd for their nodes, which Unsend connects by itself. Some do so by starting a
%% named node that halts at once.
-spec help_test(binary(), list(), fun(() -> [string()])) -> {0, binary()} | none.
help_test(Text, Options, Words) ->
    case re:run(Text, "epmd\"? -daemon|\\berl\"? (?=.*-s?name ).*\\bhalt\\b") of
        nomatch -> unsend_file_commands:run([Word || not lists:keymember(cd, 1, Options),
                                                     Word <- Words()]);
        {match, _} -> {0, <<>>}
    end.

%% Its first word that sets no variable.
-spec program(binary()) -> binary().
program(Text) ->
    Words = binary:split(Text, [<<C>> || C <- " \t\n;|&<>'\""], [global, trim_all]),
    hd([Word || Word <- Words, binary:match(Word, <<"=">>) =:= nomatch] ++ [Text]).

%% Ports. An atom is the reason for an error.

-spec open_port(term(), term()) -> port() | badarg | badopt | enoent.
open_port({Kind, Name}, Options) when Kind =:= spawn; Kind =:= spawn_executable ->
    try {text(Name), lists:all(fun(Option) -> is_option(Kind, Option) end, Options),
         [text(Argument) || Argument <- proplists:get_value(args, Options, [])]} of
        {Text, true, Arguments} -> start(Kind, Text, Arguments, Options);
        {_, false, _} -> badopt
    catch
        error:_ -> badarg
    end;
open_port({spawn_driver, _Name}, _Options) ->
    unsend:refuse(native, "erlang:open_port/2 (spawn_driver)");
open_port({fd, _In, _Out}, _Options) ->
    unsend:refuse(ports, "erlang:open_port/2 (fd)");
open_port(File, _Options) when is_atom(File); is_list(File) ->
    unsend:refuse(ports, "erlang:open_port/2 (a file)");
open_port(_Name, _Options) ->
    badarg.

-spec text(term()) -> binary().
text(Name) when is_atom(Name) -> atom_to_binary(Name);
text(Name) when is_binary(Name) -> Name;
text(Name) -> <<_/binary>> = unicode:characters_to_binary(Name).

-spec is_option(spawn | spawn_executable, term()) -> boolean().
is_option(_Kind, {packet, Size}) -> lists:member(Size, [1, 2, 4]);
is_option(_Kind, {line, Length}) -> is_integer(Length) andalso Length > 0;
is_option(Kind, {Key, _}) when Key =:= args; Key =:= arg0 -> Kind =:= spawn_executable;
is_option(_Kind, {Key, _}) ->
    lists:member(Key, [cd, env, parallelism, busy_limits_port, busy_limits_msgq]);
is_option(_Kind, Flag) ->
    lists:member(Flag, [stream, exit_status, use_stdio, nouse_stdio, stderr_to_stdout,
                        overlapped_io, in, out, binary, eof, hide]).

-spec start(spawn | spawn_executable, binary(), [binary()], list()) -> port() | enoent.
start(spawn_executable, Name, Arguments, Options) ->
    Words = fun() -> lists:map(fun unicode:characters_to_list/1, [Name | Arguments]) end,
    case answer(iolist_to_binary(lists:join(" ", [Name | Arguments])), Options, Words) of
        none -> enoent;
        Answer -> play(Name, Answer, Options)
    end;
start(spawn, Name, [], Options) ->
    Complaint = [["sh: 1: exec: ", program(Name), ": not found\n"]
                 || lists:member(stderr_to_stdout, Options)],
    play(Name, ask(string:trim(Name), Options, Complaint), Options).

-spec play(binary(), {byte(), binary()}, list()) -> port().
play(Name, {Status, Output}, Options) ->
    Port = unsend_port:open(binary_to_list(Name)),
    Has = fun(Flag) -> lists:member(Flag, Options) end,
    Convert = case Has(binary) of true -> fun iolist_to_binary/1; _ -> fun binary_to_list/1 end,
    Data = case lists:keyfind(line, 1, Options) of
               {line, Length} -> [{End, Convert(Line)} || {End, Line} <- lines(Output, Length)];
               false -> [Convert(Output) || Output =/= <<>>]
           end,
    Messages = [{data, Part} || Has(in) orelse not Has(out), Part <- Data]
        ++ [{exit_status, Status} || Has(exit_status)] ++ [eof || Has(eof)],
    _ = unsend_port:emit(Port, [{Port, Message} || Message <- Messages], not Has(eof)),
    Port.

-spec lines(binary(), pos_integer()) -> [{eol | noeol, binary()}].
lines(<<>>, _Length) ->
    [];
lines(Bytes, Length) ->
    case binary:split(Bytes, [<<"\r\n">>, <<"\n">>]) of
        [Line, Rest] when byte_size(Line) =< Length ->
            [{eol, Line} | lines(Rest, Length)];
        _ ->
            {Part, Rest} = split_binary(Bytes, min(Length, byte_size(Bytes))),
            [{noeol, Part} | lines(Rest, Length)]
    end.
