%% Object code as beam_lib reads it, and the code path.
-module(code_objects).

-include("probe.hrl").

main() -> apart([fun chunks/0, fun from_file/0, fun library/0, fun path/0]).

forms() ->
    [{attribute, 1, module, made_object}, {attribute, 2, export, [{f, 1}]},
     {attribute, 3, vsn, 7}, {attribute, 4, author, "someone"},
     {function, 5, f, 1, [{clause, 5, [{var, 5, 'X'}], [],
                           [{call, 6, {atom, 6, g}, [{var, 6, 'X'}]}, {atom, 6, ok}]}]},
     {function, 7, g, 1, [{clause, 7, [{var, 7, 'X'}], [],
                           [{call, 8, {remote, 8, {atom, 8, lists}, {atom, 8, last}},
                             [{var, 8, 'X'}]}]}]}].

chunks() ->
    {ok, Module, Plain} = compile:forms(forms()),
    {ok, Module, Debug} = compile:forms(forms(), [debug_info, export_all, nowarn_export_all]),
    ?SHOW(beam_lib:chunks(Plain, [abstract_code, exports, locals, attributes])),
    ?SHOW(beam_lib:chunks(Debug, [abstract_code, exports])),
    ?SHOW({beam_lib:version(Plain), lists:keyfind(module, 1, beam_lib:info(Plain))}),
    {module, Module} = code:load_binary(Module, "made", Plain),
    ?SHOW(beam_lib:md5(Plain) =:= {ok, {Module, Module:module_info(md5)}}),
    ?SHOW({Module:module_info(attributes), lists:sort(Module:module_info(exports))}),
    ?SHOW({hd(erlang:get_module_info(Module)), erlang:get_module_info(Module, attributes)}),
    ?SHOW(try Module:f([]) catch error:_:Stack -> lists:nth(2, Stack) end),
    ?SHOW({code:load_binary(Module, "made", Debug), Module:g([a, b])}).

from_file() ->
    Source = filename:join([code:lib_dir(stdlib), "src", "orddict"]),
    {ok, orddict, Code} = compile:file(Source, [binary, {d, 'UNUSED'}]),
    {ok, {_, [{exports, Exports}]}} = beam_lib:chunks(Code, [exports]),
    ?SHOW(lists:sort(Exports) =:= lists:sort(orddict:module_info(exports))),
    ?SHOW(compile:file("/nowhere/missing", [binary, return_errors])).

%% A copy under another name, as a mock makes one.
library() ->
    {ordsets, Code, File} = code:get_object_code(ordsets),
    {ok, {_, [{abstract_code, {_, Forms}}]}} = beam_lib:chunks(Code, [abstract_code]),
    Renamed = [case Form of
                   {attribute, Anno, module, _} -> {attribute, Anno, module, copied_ordsets};
                   _ -> Form
               end || Form <- Forms],
    {ok, Copy, Copied} = compile:forms(Renamed),
    ?SHOW({code:load_binary(Copy, File, Copied), Copy:union([1, 3], [2])}),
    ?SHOW({File =:= code:which(ordsets), File =:= code:where_is_file("ordsets.beam")}),
    ?SHOW({code:get_object_code(no_such_module), code:where_is_file("no_such_file")}),
    ?SHOW(code:where_is_file("no_such_module.beam")),
    ?SHOW(code:load_abs(filename:rootname(code:which(eunit_striptests)))),
    ?SHOW(code:load_abs(filename:rootname(code:which(eunit_autoexport)), eunit_autoexport)).

path() ->
    Dir = filename:join(code:lib_dir(stdlib), "include"),
    Before = code:get_path(),
    ?SHOW({code:add_patha(Dir), hd(code:get_path()) =:= Dir, code:add_pathz("/nowhere")}),
    ?SHOW({code:del_path(Dir), code:del_path(Dir), code:get_path() =:= Before}),
    ?SHOW({code:add_paths([Dir, "/nowhere"]), lists:last(code:get_path()) =:= Dir}),
    ?SHOW({code:set_path(lists:filter(fun filelib:is_dir/1, Before)), code:set_path(["/nowhere"])}).
