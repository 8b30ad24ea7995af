%% code:which gives the source of a module that was never built, and programs hand that to beam_lib.
%% Others name the file that a build would have left in an ebin folder.
-module(unsend_patch_beam_lib).

-export([beam_filename/1]).

-spec beam_filename(file:filename_all()) -> file:filename_all().
beam_filename(Code) when is_binary(Code) ->
    Code;
beam_filename(File) ->
    Beam = filename:rootname(File, ".beam") ++ ".beam",
    IsSource = filename:extension(File) =:= ".erl",
    IsUnbuilt = filename:basename(filename:dirname(File)) =:= "ebin"
        andalso not filelib:is_regular(Beam),
    case (IsSource orelse IsUnbuilt)
        andalso code:get_object_code(list_to_atom(filename:rootname(filename:basename(File)))) of
        {_, Code, File} -> Code;
        {_, Code, Source} when IsUnbuilt ->
            Application = filename:dirname(filename:dirname(filename:absname(File))),
            case lists:prefix(filename:split(Application), filename:split(Source)) of
                true -> Code;
                false -> Beam
            end;
        _ -> Beam
    end.
