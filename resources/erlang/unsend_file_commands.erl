%% The commands with which tests prepare and tidy their folders, done on the run's own disk.
%% Only the plain cases are known. Anything else, an error included, is left to be answered.
-module(unsend_file_commands).

-export([split/1, run/1]).

-include_lib("kernel/include/file.hrl").

-define(UMASK_KEEPS, 8#755).

%% The words of a command line, or [] if a shell would do more than unquote them and expand `*'.
-spec split(binary()) -> [string()].
split(Line) ->
    Word = "(?:[^\\s'\"\\\\|&;<>()$`~#?[{]|'[^'*]*'|\"(?:[^\"\\\\$`*]|\\\\[\"\\\\$`])*\")++",
    case re:run(Line, ["^(?:", Word, "[ \t]*+)++$"], [{capture, none}]) of
        match ->
            {match, Words} = re:run(Line, Word, [global, {capture, first, binary}]),
            lists:flatmap(fun(Text) -> expand(unquote(unicode:characters_to_list(Text), none)) end,
                          Words);
        nomatch ->
            []
    end.

-spec unquote(string(), Open :: none | char()) -> string().
unquote([], none) -> [];
unquote([Quote | Rest], none) when Quote =:= $'; Quote =:= $" -> unquote(Rest, Quote);
unquote([Quote | Rest], Quote) -> unquote(Rest, none);
unquote([$\\, Character | Rest], $") -> [Character | unquote(Rest, $")];
unquote([Character | Rest], Open) -> [Character | unquote(Rest, Open)].

%% As in a shell, the star does not match the dot of a hidden file.
-spec expand(string()) -> [string()].
expand(Word) ->
    IsHidden = fun(Path) -> lists:prefix(".", filename:basename(Path)) end,
    case [Path || lists:member($*, Word), Path <- filelib:wildcard(Word),
                  IsHidden(Word) orelse not IsHidden(Path)] of
        [] -> [Word];
        Paths -> Paths
    end.

-spec run([string()]) -> {0, Output :: binary()} | none.
run([]) ->
    none;
run([Program | Words]) ->
    IsOption = fun(Word) -> lists:prefix("-", Word) andalso Word =/= "-" end,
    {Options, Operands} = lists:splitwith(IsOption, Words),
    Flags = lists:usort([if Flag =:= $R -> $r; true -> Flag end || "-" ++ Some <- Options,
                                                                   Flag <- Some]),
    try run(get_tool(Program), Flags, Operands) of
        Output -> {0, unicode:characters_to_binary(Output)}
    catch
        error:_ -> none
    end.

%% A project may have a program of its own by one of these names, which is then no known case.
-spec get_tool(string()) -> string().
get_tool("/bin/" ++ Name) -> Name;
get_tool("/usr/bin/" ++ Name) -> Name;
get_tool(Program) -> Program.

-spec run(string(), Flags :: string(), [string()]) -> unicode:chardata().
run("echo", "", Words) ->
    false = lists:member($\\, lists:append(Words)),
    [lists:join(" ", Words), "\n"];
run("mktemp", Flags, []) ->
    run("mktemp", Flags, ["/tmp/tmp.XXXXXXXXXX"]);
run("mktemp", Flags, [Template]) ->
    {Stem, "XXX" ++ _ = Blanks} = string:take(Template, "X", false, trailing),
    Path = Stem ++ lists:flatten(io_lib:format("~*..0B", [length(Blanks),
                                                          erlang:unique_integer([positive])])),
    ok = case Flags of
             "d" -> file:make_dir(Path);
             "" -> file:write_file(Path, <<>>, [exclusive])
         end,
    [Path, "\n"];
run(Program, Flags, [_, _ | _] = Paths) when Program =:= "mv"; Program =:= "cp" ->
    {Sources, [Target]} = lists:split(length(Paths) - 1, Paths),
    Pairs = case {filelib:is_dir(Target), Sources} of
                {true, _} -> [{From, filename:join(Target, last_part(From))} || From <- Sources];
                {false, [From]} -> [{From, Target}]
            end,
    _ = [ok = transfer(Program, Flags -- "f", From, To) || {From, To} <- Pairs],
    "";
run(Program, Flags, [_ | _] = Paths) ->
    _ = [ok = change(Program, Flags, Path) || Path <- Paths],
    "".

-spec last_part(string()) -> string().
last_part(Path) ->
    case lists:suffix("/.", Path) of
        true -> ".";
        false -> filename:basename(Path)
    end.

-spec transfer(string(), string(), string(), string()) -> ok | {error, term()}.
transfer("mv", "", From, To) ->
    file:rename(From, To);
transfer("cp", Flags, From, To) when Flags =:= ""; Flags =:= "r" ->
    case Flags =:= "r" andalso file:list_dir(From) of
        {ok, Names} ->
            false = lists:prefix(split_path(From), split_path(To)),
            ok = filelib:ensure_path(To),
            _ = [ok = transfer("cp", Flags, filename:join(From, Name), filename:join(To, Name))
                 || Name <- Names],
            ok;
        _ ->
            {ok, Content} = file:read_file(From),
            {ok, #file_info{mode = Mode}} = file:read_file_info(From),
            IsNew = not filelib:is_file(To),
            ok = file:write_file(To, Content),
            if IsNew -> file:change_mode(To, Mode band ?UMASK_KEEPS); true -> ok end
    end.

-spec split_path(string()) -> [string()].
split_path(Path) -> [Part || Part <- filename:split(filename:absname(Path)), Part =/= "."].

-spec change(string(), string(), string()) -> ok | {error, term()}.
change("mkdir", "", Path) -> file:make_dir(Path);
change("mkdir", "p", Path) -> filelib:ensure_path(Path);
change("touch", "", Path) ->
    _ = filelib:is_file(Path) orelse file:write_file(Path, <<>>),
    file:change_time(Path, calendar:local_time());
change("rm", "", Path) -> file:delete(Path);
change("rm", "r", Path) ->
    false = lists:member(last_part(Path), [".", ".."]),
    file:del_dir_r(Path);
change("rm", "f" ++ Flags, Path) ->
    case change("rm", Flags, Path) of
        {error, enoent} -> ok;
        Result -> Result
    end.
