%% The boot loader's reading of files, without its process.
-module(unsend_patch_erl_prim_loader).

-export([get_file/1, list_dir/1, read_file_info/1, read_link_info/1]).
-if(?OTP_RELEASE >= 27).
-export([read_file/1]).
-endif.

-include_lib("kernel/include/file.hrl").

-spec get_file(string()) -> {ok, binary(), string()} | error.
get_file(Name) ->
    case read_file(Name) of
        {ok, Content} -> {ok, Content, Name};
        error -> error
    end.

-spec read_file(string()) -> {ok, binary()} | error.
read_file(Name) -> ask(fun file:read_file/1, fun read_member/3, Name).

-spec list_dir(string()) -> {ok, [string()]} | error.
list_dir(Name) -> ask(fun file:list_dir/1, fun list_members/3, Name).

-spec read_file_info(string()) -> {ok, file:file_info()} | error.
read_file_info(Name) -> ask(fun file:read_file_info/1, fun describe_member/3, Name).

-spec read_link_info(string()) -> {ok, file:file_info()} | error.
read_link_info(Name) -> without_reason(file:read_link_info(Name)).

-spec without_reason({ok, Value} | {error, term()}) -> {ok, Value} | error.
without_reason({error, _}) -> error;
without_reason(Result) -> Result.

%% Archives: a path may lead into a .ez file, which is a zip file.

-type members() :: [{Path :: [string()], binary()}].

-spec ask(fun((string()) -> {ok, Value} | {error, term()}),
          fun((string(), [string()], members()) -> {ok, Value} | error), string()) ->
          {ok, Value} | error.
ask(OnDisk, InArchive, Name) ->
    case OnDisk(Name) of
        {error, enotdir} ->
            IsOutside = fun(Part) -> filename:extension(Part) =/= ".ez" end,
            case lists:splitwith(IsOutside, filename:split(Name)) of
                {Folder, [File | Path]} -> open(filename:join(Folder ++ [File]), Path, InArchive);
                {_, []} -> error
            end;
        Result ->
            without_reason(Result)
    end.

-spec open(string(), [string()], fun((string(), [string()], members()) -> Result)) ->
          Result | error.
open(Archive, Path, Fun) ->
    case zip:extract(Archive, [memory]) of
        {ok, Files} -> Fun(Archive, Path, [{filename:split(Name), Data} || {Name, Data} <- Files]);
        {error, _} -> error
    end.

-spec read_member(string(), [string()], members()) -> {ok, binary()} | error.
read_member(_Archive, Path, Members) -> maps:find(Path, maps:from_list(Members)).

-spec list_members(string(), [string()], members()) -> {ok, [string()]} | error.
list_members(_Archive, Path, Members) ->
    case lists:usort([lists:nth(length(Path) + 1, Inner)
                      || {Inner, _} <- Members, Inner =/= Path, lists:prefix(Path, Inner)]) of
        [] -> error;
        Names -> {ok, Names}
    end.

-spec describe_member(string(), [string()], members()) -> {ok, file:file_info()} | error.
describe_member(Archive, Path, Members) ->
    {ok, Info} = file:read_file_info(Archive),
    case {read_member(Archive, Path, Members), list_members(Archive, Path, Members)} of
        {{ok, Data}, _} -> {ok, Info#file_info{size = byte_size(Data)}};
        {error, {ok, _}} -> {ok, Info#file_info{type = directory, size = 0}};
        {error, error} -> error
    end.
