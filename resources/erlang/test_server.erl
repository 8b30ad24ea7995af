%% The part of OTP's test_server that suites and the macros of ct.hrl call.
-module(test_server).

-export([lookup_config/2, peer_name/2, start_peer/3, start_node/3, stop_node/1]).
-export([timetrap/1, timetrap_cancel/1, timetrap_scale_factor/0, sleep/1]).
-export([seconds/1, minutes/1, hours/1, format/1, format/2, format/3, comment/1, fail/0, fail/1]).
-export([is_cover/0, is_debug/0, is_native/1, os_type/0, messages_get/0]).
-export([is_commercial/0, is_valgrind/0, is_asan/0, make_priv_dir/0, temp_name/1]).
-export([get_timetrap_info/0, timetrap_cancel/0, adjusted_sleep/1, timecall/3, do_times/2]).
-export([capture_start/0, capture_stop/0, capture_get/0]).

-spec lookup_config(term(), list()) -> term().
lookup_config(Key, Config) ->
    case lists:keyfind(Key, 1, Config) of
        {_, Value} -> Value;
        _ -> undefined
    end.

-spec peer_name(atom() | string(), atom() | string()) -> string().
peer_name(Module, Case) -> peer:random_name(lists:concat([Module, "-", Case])).

-spec start_peer([string()] | map(), atom() | string(), atom() | string()) -> term().
start_peer(Args, Module, Case) when is_list(Args) ->
    start_peer(#{args => Args}, Module, Case);
start_peer(Options, Module, Case) ->
    peer:start_link(maps:merge(#{name => peer_name(Module, Case)}, Options)).

-spec start_node(atom() | string(), slave | peer, list()) -> {ok, node()} | {error, term()}.
start_node(Name, Type, Options) ->
    Node = list_to_atom(lists:concat([Name, "@", net_adm:localhost()])),
    Words = unsend_node_options:split(lists:flatten(proplists:get_value(args, Options, ""))),
    Owner = if Type =:= slave -> no_link; true -> free end,
    case unsend_node:start(Node, Words, true, Owner) of
        true -> {ok, Node};
        false -> {error, {already_running, Node}}
    end.

-spec stop_node(node()) -> true.
stop_node(Node) -> unsend_node:stop(Node) =:= ok.

-spec timetrap(term()) -> pid().
timetrap(Time) ->
    unsend_ct_case:set_timetrap(Time),
    self().

-spec timetrap_cancel(term()) -> ok.
timetrap_cancel(_Handle) -> unsend_ct_case:set_timetrap(infinity).

-spec timetrap_cancel() -> ok.
timetrap_cancel() -> timetrap_cancel(self()).

-spec get_timetrap_info() -> {timeout(), {false, 1}}.
get_timetrap_info() -> {unsend_ct_case:get_timetrap(), {false, 1}}.

-spec adjusted_sleep(term()) -> ok.
adjusted_sleep(Time) -> sleep(Time).

-spec timecall(module(), atom(), list()) -> {Seconds :: float(), term()}.
timecall(Module, Function, Args) ->
    {Microseconds, Value} = timer:tc(Module, Function, Args),
    {Microseconds / 1.0e6, Value}.

-spec do_times(non_neg_integer(), fun(() -> term())) -> ok.
do_times(Count, Fun) -> lists:foreach(fun(_) -> Fun() end, lists:seq(1, Count)).

%% The suite's is there from its start.
-spec make_priv_dir() -> ok.
make_priv_dir() -> ok.

-spec temp_name(string()) -> string().
temp_name(Stem) ->
    Name = Stem ++ integer_to_list(erlang:unique_integer([positive])),
    case filelib:is_file(Name) of
        true -> temp_name(Stem);
        false -> Name
    end.

-spec capture_start() -> ok.
capture_start() -> unsend_capture:start().

-spec capture_stop() -> ok.
capture_stop() -> unsend_capture:stop().

-spec capture_get() -> [string()].
capture_get() -> unsend_capture:take().

-spec timetrap_scale_factor() -> 1.
timetrap_scale_factor() -> 1.

-spec sleep(term()) -> ok.
sleep(Time) -> ct:sleep(Time).

-spec seconds(number()) -> timeout().
seconds(N) -> unsend_ct_case:to_ms({seconds, N}).

-spec minutes(number()) -> timeout().
minutes(N) -> unsend_ct_case:to_ms({minutes, N}).

-spec hours(number()) -> timeout().
hours(N) -> unsend_ct_case:to_ms({hours, N}).

-spec format(io:format()) -> ok.
format(Format) -> ct:log(Format).

-spec format(io:format(), list()) -> ok.
format(Format, Args) -> ct:log(Format, Args).

-spec format(term(), io:format(), list()) -> ok.
format(_Detail, Format, Args) -> ct:log(Format, Args).

-spec comment(term()) -> ok.
comment(Comment) -> ct:comment(Comment).

-spec fail() -> no_return().
fail() -> exit(suite_failed).

-spec fail(term()) -> no_return().
fail(Reason) -> exit({suite_failed, Reason}).

-spec is_cover() -> false.
is_cover() -> false.

-spec is_debug() -> false.
is_debug() -> false.

-spec is_commercial() -> false.
is_commercial() -> false.

-spec is_valgrind() -> false.
is_valgrind() -> false.

-spec is_asan() -> false.
is_asan() -> false.

-spec is_native(module()) -> false.
is_native(_Module) -> false.

-spec os_type() -> {atom(), atom()}.
os_type() -> os:type().

-spec messages_get() -> list().
messages_get() ->
    receive Message -> [Message | messages_get()] after 0 -> [] end.
