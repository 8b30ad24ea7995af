%% The command line of a simulated node, as erl reads it.
-module(unsend_node_options).

-export([parse/1, split/1, get/0, kernel_parameters/1]).

-export_type([options/0]).

-type flag() :: {atom(), [string()]}.

%% What init answers with, what is run at the start, and what is put in the environment.
-type options() :: #{flags := [flag()], plain := [string()], starts := [flag()],
                     env := [{string(), string()}], auto_connect => boolean() | once}.

%% Those of the caller's node.
-spec get() -> options().
get() ->
    case unsend:node_options() of
        none -> parse([]);
        Options -> Options
    end.

-spec parse([string()]) -> options().
parse([]) ->
    #{flags => [], plain => [], starts => [], env => []};
parse(["-extra" | Words]) ->
    (parse([]))#{plain := Words};
parse(["-env", Name, Value | Words]) ->
    add(env, [{Name, Value}], parse(Words));
parse(["-eval", Text | Words]) ->
    add(starts, [{eval, [Text]}], parse(Words));
parse(["--" | Words]) ->
    parse(Words);
parse([Word | Words]) ->
    {Values, Rest} = lists:splitwith(fun is_value/1, Words),
    case Word of
        "+" ++ _ -> parse(Rest);
        "-s" -> add(starts, [{s, Values}], parse(Rest));
        "-run" -> add(starts, [{run, Values}], parse(Rest));
        "-" ++ Flag -> add(flags, [{list_to_atom(Flag), Values}], parse(Rest));
        _ -> add(plain, [Word | Values], parse(Rest))
    end.

-spec is_value(string()) -> boolean().
is_value([First | _]) -> First =/= $- andalso First =/= $+;
is_value([]) -> true.

-spec add(atom(), list(), options()) -> options().
add(Key, Items, Options) ->
    Options#{Key := Items ++ map_get(Key, Options)}.

%% Those that -kernel sets, unparsed.
-spec kernel_parameters(options()) -> [{string(), string()}].
kernel_parameters(#{flags := Flags}) ->
    lists:append([pair_up(Words) || {kernel, Words} <- Flags]).

-spec pair_up([string()]) -> [{string(), string()}].
pair_up([Name, Value | Words]) -> [{Name, Value} | pair_up(Words)];
pair_up(_Rest) -> [].

%% Into words, as a shell does.
-spec split(string()) -> [string()].
split([]) ->
    [];
split([Blank | Text]) when Blank =:= $\s; Blank =:= $\t ->
    split(Text);
split(Text) ->
    {Word, Rest} = take_word(Text, none, []),
    [Word | split(Rest)].

-spec take_word(string(), none | char(), string()) -> {string(), string()}.
take_word([$\\, Char | Text], Quote, Word) when Quote =:= none; Quote =:= $", Char =:= $" ->
    take_word(Text, Quote, [Char | Word]);
take_word([Quote | Text], Quote, Word) ->
    take_word(Text, none, Word);
take_word([Quote | Text], none, Word) when Quote =:= $"; Quote =:= $' ->
    take_word(Text, Quote, Word);
take_word([Char | Text], Quote, Word) when Quote =/= none; Char =/= $\s, Char =/= $\t ->
    take_word(Text, Quote, [Char | Word]);
take_word(Rest, _Quote, Word) ->
    {lists:reverse(Word), Rest}.
