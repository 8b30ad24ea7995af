%% Elixir's library is installed without its sources, and its debug information is not forms yet.
-module(unsend_elixir_library).

-export([convert/1]).

%% Gives object code with only what us-beam.c reads.
-spec convert(binary()) -> {ok, binary()} | no_debug_info.
convert(Beam) ->
    {ok, {Module, [{_, Debug}, Attributes, {_, Info}]}} =
        beam_lib:chunks(Beam, ["Dbgi", "Attr", "CInf"], [allow_missing_chunks]),
    case is_binary(Debug) andalso binary_to_term(Debug) of
        {debug_info_v1, elixir_erl, {elixir_v1, _, _} = Data} ->
            {ok, Forms} = elixir_erl:debug_info(erlang_v1, Module, Data, []),
            Code = term_to_binary({debug_info_v1, erl_abstract_code,
                                   {unsend_elixir_object:drop_types(Forms), []}}),
            Known = if is_binary(Info) -> binary_to_term(Info); true -> [] end,
            beam_lib:build_module([{"Code", <<"Unsend forms", Code/binary>>},
                                   {"CInf", term_to_binary([{language, elixir} | Known])}
                                   | [Attributes || is_binary(element(2, Attributes))]]);
        _ ->
            no_debug_info
    end.
