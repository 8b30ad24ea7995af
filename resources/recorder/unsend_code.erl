%% Compiles the user's modules, and those of OTP that send, receive or reach the outside, with their
%% instrumentation, and loads them. Compiling is slow, so the results are kept in a cache folder.
-module(unsend_code).

-export([start/2, load_entry/1, ensure/1]).

-include("unsend_probe.hrl").

%% In Elixir, the forms of its expressions.
-type call() :: string() | {forms, [erl_parse:abstract_expr()]}.
-type source() :: unsend_sources:source().

-record(code, {sources :: #{module() => source()}, cache :: binary()}).

%% The binary, and the atoms in its code.
-type compiled() :: {binary(), [atom()]}.

-spec start(#{module() => source()}, binary()) -> ok.
start(Sources, Cache) ->
    Own = maps:filter(fun(_, Source) -> not unsend_sources:loads_nif(Source) end, Sources),
    Code = #code{sources = Own, cache = Cache},
    persistent_term:put(?MODULE, {spawn_link(fun() -> serve(Code) end), Code}),
    lists:foreach(fun({Module, Source}) -> load_native(Module, Source) end,
                  maps:to_list(maps:without(maps:keys(Own), Sources))).

%% One that was built is left to the code server, which finds its library beside it.
-spec load_native(module(), source()) -> ok.
load_native(Module, Source) ->
    _ = code:which(Module) =:= non_existing andalso catch load(Module, compile_plain(Module, Source)),
    ok.

%% Makes unsend_entry:main/0 of the user's call, and loads all that it is seen to reach. Doing that
%% later, while the program runs, would change its timing.
-spec load_entry(call()) -> ok | {error, unicode:chardata()}.
load_entry(Call) ->
    request({entry, Call}).

%% Loads a module if it is to be instrumented. One that does not compile is left undefined.
-spec ensure(module()) -> unsend_routes:kind().
ensure(Module) ->
    case unsend_probe:recall(Module) of
        unknown ->
            {_, Code} = persistent_term:get(?MODULE),
            _ = kind(Module, Code) =:= instrumented andalso request({module, Module}),
            ets:insert(?KNOWN, {Module, kind(Module, Code)}),
            kind(Module, Code);
        Kind ->
            Kind
    end.

-spec request(tuple()) -> ok | {error, unicode:chardata()}.
request(Request) ->
    {Server, _} = persistent_term:get(?MODULE),
    Ref = make_ref(),
    Server ! {Request, self(), Ref},
    receive {Ref, Reply} -> Reply end.

-spec serve(#code{}) -> no_return().
serve(Code) ->
    receive
        {{entry, Call}, From, Ref} ->
            From ! {Ref, load_call(Call, Code)};
        {{module, Module}, From, Ref} ->
            From ! {Ref, load_reached([Module], Code)}
    end,
    serve(Code).

-spec kind(module(), #code{}) -> unsend_routes:kind().
kind(Module, #code{sources = Sources}) when is_map_key(Module, Sources) -> instrumented;
kind(unsend_entry, _Code) -> instrumented;
kind(ct, #code{sources = #{unsend_patch_ct := _}}) -> instrumented;
kind(Module, _Code) -> unsend_routes:library_kind(Module).

-spec load_call(call(), #code{}) -> ok | {error, unicode:chardata()}.
load_call(Call, Code) ->
    try
        Body = parse_call(Call),
        Anno = erl_anno:new(1),
        Forms = [{attribute, Anno, module, unsend_entry},
                 {attribute, Anno, export, [{main, 0}]},
                 {function, Anno, main, 0, [{clause, Anno, [], [], Body}]}],
        {Binary, Atoms} = compile_cached("entry", Forms, Code),
        load(unsend_entry, Binary),
        %% A protocol finds its implementations by name, and these have no file.
        load_reached(Atoms ++ [Module || {Module, #{code := _}} <- maps:to_list(Code#code.sources)],
                     Code)
    catch
        error:{badmatch, {error, {_, Module, Why}}} -> {error, Module:format_error(Why)};
        error:{badmatch, {error, {_, Module, Why}, _}} -> {error, Module:format_error(Why)};
        throw:Text -> {error, Text}
    end.

-spec parse_call(call()) -> [erl_parse:abstract_expr()].
parse_call({forms, Body}) ->
    Body;
parse_call(Text) ->
    {ok, Tokens, End} = erl_scan:string(Text),
    {ok, Body} = erl_parse:parse_exprs([T || T <- Tokens, element(1, T) =/= dot] ++ [{dot, End}]),
    Body.

%% Each wave of modules is compiled in parallel.
-spec load_reached([atom()], #code{}) -> ok | {error, unicode:chardata()}.
load_reached([], _Code) ->
    ok;
load_reached(Atoms, Code) ->
    Wave = [Module || Module <- lists:usort(Atoms), kind(Module, Code) =:= instrumented,
                      not ets:member(?KNOWN, Module)],
    Jobs = [{Module, spawn_monitor(fun() -> exit({done, catch compile(Module, Code)}) end)}
            || Module <- Wave],
    Results = [receive {'DOWN', Ref, _, _, {done, Result}} -> {Module, Result} end
               || {Module, {_, Ref}} <- Jobs],
    _ = [load(Module, Binary) || {Module, {Binary, _}} <- Results, is_binary(Binary)],
    ets:insert(?KNOWN, [{Module, instrumented} || Module <- Wave]),
    _ = [unsend_trace:note(0, {reached, Module})
         || Module <- Wave, is_map_key(Module, Code#code.sources)],
    _ = [unsend_trace:note(0, {broken, Module, describe(Fault)})
         || {Module, Fault} <- Results, not is_compiled(Fault), Fault =/= absent],
    load_reached(lists:append([Reached || {_, {_, Reached} = R} <- Results, is_compiled(R)]), Code).

-spec is_compiled(term()) -> boolean().
is_compiled(Result) ->
    is_tuple(Result) andalso is_binary(element(1, Result)).

-spec describe(term()) -> binary().
describe({'EXIT', Reason}) -> describe(io_lib:format("~0tp", [Reason]));
describe(Text) -> << <<Char/utf8>> || Char <- unicode:characters_to_list(Text) >>.

-spec load(module(), binary()) -> term().
load(Module, Binary) ->
    load(Module, atom_to_list(Module) ++ ".beam", Binary).

-spec load(module(), string(), binary()) -> term().
load(Module, File, Binary) ->
    _ = code:unstick_mod(Module),
    code:load_binary(Module, File, Binary).

-spec compile(module(), #code{}) -> compiled().
compile(Module, #code{sources = Sources} = Code) when is_map_key(Module, Sources) ->
    Source = map_get(Module, Sources),
    compile_cached(cache_name(Source), transform(Module, Source, Code), Code);
compile(ct, Code) ->
    Patch = transform(unsend_patch_ct, map_get(unsend_patch_ct, Code#code.sources), Code),
    Replaced = lists:append([Functions || {attribute, _, export, Functions} <- Patch]),
    compile_cached("ct", [redirect(Form, Replaced, unsend_patch_ct)
                          || Form <- read_debug_info(code:which(ct))], Code);
compile(Module, Code) ->
    Beam = code:which(Module),
    Beam =/= non_existing orelse throw(absent),
    cached(atom_to_list(Module), {beam_lib:md5(Beam), unsend_routes:get_bifs()}, Code,
           fun() -> compile_forms(instrument(read_debug_info(Beam), Code#code{sources = #{}})) end).

%% OTP's own functions need its runner, so they are replaced as they are in Unsend.
-spec redirect(erl_parse:abstract_form(), [{atom(), arity()}], module()) ->
          erl_parse:abstract_form().
redirect({function, Anno, Name, Arity, _} = Form, Replaced, Patch) ->
    Args = [{var, Anno, list_to_atom("A" ++ integer_to_list(N))} || N <- lists:seq(1, Arity)],
    Call = {call, Anno, {remote, Anno, {atom, Anno, Patch}, {atom, Anno, Name}}, Args},
    case lists:member({Name, Arity}, Replaced) of
        true -> {function, Anno, Name, Arity, [{clause, Anno, Args, [], [Call]}]};
        false -> Form
    end;
redirect(Form, _Replaced, _Patch) ->
    Form.

-spec cache_name(source()) -> string().
cache_name(#{file := File}) ->
    lists:flatten(io_lib:format("~.36b", [erlang:phash2(filename:absname(File), 1 bsl 32)])).

-spec read_debug_info(file:filename()) -> [erl_parse:abstract_form()].
read_debug_info(Beam) ->
    case beam_lib:chunks(Beam, [abstract_code]) of
        {ok, {_, [{abstract_code, {_, Forms}}]}} -> Forms;
        _ -> throw([Beam, " has no debug information"])
    end.

%% The forms after the parse transforms. One of the user's own may call any of their modules.
-spec transform(module(), source(), #code{}) -> [erl_parse:abstract_form()].
transform(_Module, #{code := Object}, _Code) ->
    unsend_elixir_host:read(Object);
transform(Module, #{options := Options} = Source, #code{sources = Sources} = Code) ->
    Forms = unsend_sources:read(Module, Source),
    case compile:noenv_forms(Forms, [to_pp, return_errors | Options -- [warnings_as_errors]]) of
        {ok, _, Transformed} ->
            Kept = [Option || Option <- Options, changes_code(Option)],
            {Head, Functions} =
                lists:splitwith(fun(F) -> element(1, F) =:= attribute end, Transformed),
            Head ++ [{attribute, erl_anno:new(1), compile, Kept} | Functions];
        {error, [{_, [{_, compile, {undef_parse_transform, Missing}}]}], _}
          when is_map_key(Missing, Sources) ->
            load_helpers([Missing], Code),
            transform(Module, Source, Code#code{sources = maps:remove(Missing, Sources)});
        {error, Errors, _} ->
            throw(format_errors(Errors))
    end.

-spec changes_code(compile:option()) -> boolean().
changes_code({no_auto_import, _}) -> true;
changes_code(Option) -> lists:member(Option, [export_all, no_auto_import]).

-spec load_helpers([module()], #code{}) -> ok.
load_helpers(Modules, #code{sources = Sources} = Code) ->
    _ = [load_helpers([Called || {Called, _, _} <- load_helper(Module, Code)], Code)
         || Module <- Modules, is_map_key(Module, Sources), not erlang:module_loaded(Module)],
    ok.

%% Returns the functions that it calls. It gets a file, as a transform may read its own.
-spec load_helper(module(), #code{}) -> [mfa()].
load_helper(Module, #code{sources = Sources, cache = Cache} = Code) ->
    {Source, Others} = maps:take(Module, Sources),
    %% This loads the transforms that it needs itself.
    _ = transform(Module, Source, Code#code{sources = Others}),
    Binary = compile_plain(Module, Source),
    File = filename:join(Cache, cache_name(Source) ++ ".beam"),
    _ = store(File, Binary),
    _ = load(Module, unicode:characters_to_list(File, file:native_name_encoding()), Binary),
    {ok, {_, [{imports, Called}]}} = beam_lib:chunks(Binary, [imports]),
    Called.

-spec compile_plain(module(), source()) -> binary().
compile_plain(Module, #{options := Options} = Source) ->
    Forms = unsend_sources:read(Module, Source),
    {ok, _, Binary} = compile:noenv_forms(Forms, Options -- [warnings_as_errors]),
    Binary.

-spec compile_cached(iodata(), [erl_parse:abstract_form()], #code{}) -> compiled().
compile_cached(Name, Forms, Code) ->
    Instrumented = instrument(Forms, Code),
    cached(Name, erlang:md5(term_to_binary(Instrumented)), Code,
           fun() -> compile_forms(Instrumented) end).

-spec instrument([erl_parse:abstract_form()], #code{}) -> {[erl_parse:abstract_form()], [atom()]}.
instrument(Forms, Code) ->
    unsend_instrument:module(Forms, fun(Module) -> kind(Module, Code) end).

-spec compile_forms({[erl_parse:abstract_form()], [atom()]}) -> compiled().
compile_forms({Forms, Atoms}) ->
    %% Elixir's forms do not keep Erlang's rules for variables.
    IsElixir = lists:keymember('__info__', 3, Forms) orelse lists:keymember('__FILE__', 3, Forms),
    case compile:noenv_forms(Forms, [return_errors | [no_lint || IsElixir]]) of
        {ok, _, Binary} -> {Binary, Atoms};
        {error, Errors, _} -> throw(format_errors(Errors))
    end.

-spec format_errors(list()) -> unicode:chardata().
format_errors([{File, [{Location, Module, Why} | _]} | _]) ->
    Place = case Location of
                {Line, Column} -> io_lib:format(":~b:~b", [Line, Column]);
                Line when is_integer(Line) -> io_lib:format(":~b", [Line]);
                _ -> ""
            end,
    [File, Place, ": ", Module:format_error(Why)].

%% The cache is only a help: a file that cannot be read or written is compiled again.
-spec cached(iodata(), term(), #code{}, fun(() -> compiled())) -> compiled().
cached(Name, Key, #code{cache = Cache}, Compile) ->
    Path = filename:join(Cache, lists:flatten([Name, ".compiled"])),
    case catch binary_to_term(element(2, file:read_file(Path))) of
        {Key, Compiled} ->
            Compiled;
        _ ->
            Compiled = Compile(),
            _ = store(Path, term_to_binary({Key, Compiled})),
            Compiled
    end.

%% Another recording may be reading the file.
-spec store(binary(), binary()) -> term().
store(Path, Bytes) ->
    Draft = iolist_to_binary([Path, ".", os:getpid()]),
    file:write_file(Draft, Bytes) =:= ok andalso file:rename(Draft, Path).
