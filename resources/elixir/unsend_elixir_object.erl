%% The object code of a module that Elixir has compiled.
-module(unsend_elixir_object).

-export([new/3, drop_types/1]).

%% us-loader-beam.c looks for the language.
-spec new([erl_parse:abstract_form()], binary(), list()) -> binary().
new(Forms, File, Options) ->
    Debug = [{<<"Dbgi">>, term_to_binary({debug_info_v1, Backend, Data})}
             || {debug_info, {Backend, Data}} <- Options],
    Info = [{language, elixir}, {options, []}, {source, unicode:characters_to_list(File)}],
    Extra = proplists:get_value(extra_chunks, Options, []),
    {ok, Code} = beam_asm:module(drop_types(Forms), Debug ++ Extra, Info, []),
    Code.

-spec drop_types([erl_parse:abstract_form()]) -> [erl_parse:abstract_form()].
drop_types(Forms) ->
    [Form || Form <- Forms,
             element(1, Form) =/= attribute
                 orelse not lists:member(element(3, Form), [spec, type, opaque, export_type])].
