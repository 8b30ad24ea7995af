%% What the modules under crypto share: its errors, and the reading of arguments.
-module(unsend_crypto).

-export([fail/3, check/4, bytes/3, run/2, run_with_random/2, to_number/1, random_below/1]).

%% Raises what crypto.erl expects of its library. Arguments count from 0, and -1 blames none.
-spec fail(badarg | notsup | error, integer(), string()) -> no_return().
fail(Class, Argument, Text) ->
    error({Class, #{c_file_name => "unsend", c_file_line_num => 0, c_function_arg_num => Argument},
           Text}).

-spec check(Answer, badarg | notsup | error, integer(), string()) -> Answer.
check({error, _}, Class, Argument, Text) -> fail(Class, Argument, Text);
check(Answer, _Class, _Argument, _Text) -> Answer.

-spec bytes(term(), integer(), string()) -> binary().
bytes(Data, Argument, Text) ->
    try iolist_to_binary(Data) catch error:badarg -> fail(badarg, Argument, Text) end.

%% The last answer.
-spec run(digest | mac | cipher | key, [tuple()]) -> term().
run(Kind, Operations) -> lists:last(unsend_native:run(Kind, Operations)).

-spec run_with_random(key, [tuple()]) -> term().
run_with_random(Kind, Operations) -> lists:last(unsend_native:run_with_random(Kind, Operations)).

-spec to_number(binary()) -> non_neg_integer().
to_number(Bytes) -> binary:decode_unsigned(Bytes).

%% The spare bytes make the bias too small to measure.
-spec random_below(pos_integer()) -> non_neg_integer().
random_below(Limit) ->
    to_number(unsend_native:random_bytes(byte_size(binary:encode_unsigned(Limit)) + 8)) rem Limit.
