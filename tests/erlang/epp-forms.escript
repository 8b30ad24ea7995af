#!/usr/bin/env escript
%% Writes what OTP's own preprocessor makes of each FILE to FILE.forms, unless it finds an error.
%% The folder "include" lists the folders to search, as links.

-spec main([file:filename()]) -> ok.
main(Files) ->
    Options = [{includes, filelib:wildcard("include/*")}, {location, {1, 1}}],
    lists:foreach(fun(File) -> write_forms(File, Options) end, Files).

-spec write_forms(file:filename(), list()) -> ok.
write_forms(File, Options) ->
    {ok, Forms} = epp:parse_file(File, Options),
    Code = [erl_parse:map_anno(fun erl_anno:location/1, Form)
            || Read <- Forms, tuple_size(Read) > 2, Form <- without_transforms(Read)],
    case lists:keymember(error, 1, Forms) of
        true -> ok;
        false -> ok = file:write_file(File ++ ".forms", term_to_binary(Code))
    end.

%% The forms are compared as a transform gets them, and erlc shows it no transforms.
-spec without_transforms(tuple()) -> [tuple()].
without_transforms({attribute, Anno, compile, Value} = Form) ->
    Options = lists:flatten([Value]),
    case [Option || {parse_transform, _} = Option <- Options] of
        [] -> [Form];
        Options -> [];
        Transforms -> [{attribute, Anno, compile, Options -- Transforms}]
    end;
without_transforms(Form) ->
    [Form].
