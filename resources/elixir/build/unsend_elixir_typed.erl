%% What the debugger asks of Elixir: the forms of what the user types, and the words for an error.
-module(unsend_elixir_typed).

-export([translate/4, describe_error/2]).

%% Where it was typed: in a module, with its functions and the text of its file, at a line.
-type context() :: none | {module(), [{atom(), arity()}], binary(), pos_integer()}.

%% Calls of the module's own functions are imported from here, and then made local.
-define(LOCAL, '$local').

-define(MAX_MESSAGE, 1000).

%% Gives the clause of a fun. That of an expression takes the variables Names; that of a pattern
%% takes one term, and gives true.
-spec translate(expression | pattern, binary(), [atom()], context()) ->
          {ok, erl_parse:abstract_clause()} | unsend_elixir_build:fault().
translate(Kind, Text, Names, Context) ->
    unsend_elixir_build:boot(),
    persistent_term:erase({unsend_elixir_build, fault}),
    unsend_elixir_build:attempt(
      <<"nofile">>,
      fun() ->
              Quoted = unsend_elixir_build:parse(unicode:characters_to_list(Text), <<"nofile">>),
              Fun = {fn, [{line, 1}], [{'->', [{line, 1}], clause(Kind, Quoted, Names)}]},
              {'fun', _, {clauses, [Clause]}} = unsend_elixir_script:translate(Fun, env(Context)),
              {ok, make_local(Clause)}
      end).

-spec describe_error(term(), list()) -> {ok, binary()}.
describe_error(Reason, Stack) ->
    unsend_elixir_build:boot(),
    Text = string:slice(word_error(Reason, Stack), 0, ?MAX_MESSAGE),
    Lines = [string:trim(Line) || Line <- string:lexemes(Text, "\n")],
    {ok, unicode:characters_to_binary(lists:join(" ", [Line || Line <- Lines, Line =/= <<>>]))}.

%% An assertion has a line for each of its facts. The code is left out, since its place is shown.
-spec word_error(term(), list()) -> unicode:chardata().
word_error(#{'__struct__' := 'Elixir.ExUnit.AssertionError'} = Error, _Stack) ->
    Facts = case Error of
                #{right := ex_unit_no_meaningful_value} -> Error;
                #{} -> Error#{expr := ex_unit_no_meaningful_value}
            end,
    re:replace(string:trim('Elixir.Exception':message(Facts)),
               "\\.?\\s*\\n(code|doctest|left|right|arguments):\\s+", "; \\1: ", [global, unicode]);
word_error(Reason, Stack) ->
    string:prefix('Elixir.Exception':format_banner(error, Reason, Stack), "** ").

-spec clause(expression | pattern, term(), [atom()]) -> [term()].
clause(expression, Quoted, Names) -> [[{Name, [{line, 1}], nil} || Name <- Names], Quoted];
clause(pattern, Quoted, _Names) -> [[Quoted], true].

-spec env(context()) -> map().
env(none) ->
    elixir:env_for_eval([]);
env({Module, Functions, Source, Line}) ->
    Directives = case 'Elixir.Code':string_to_quoted(Source, [{token_metadata, true}]) of
                     {ok, Quoted} -> directives(Quoted, Line);
                     {error, _} -> []
                 end,
    Env = lists:foldl(fun follow/2, elixir:env_for_eval([{module, Module}]), Directives),
    Imported = [{From, Imports -- Functions} || {From, Imports} <- map_get(functions, Env)],
    Env#{functions := [{?LOCAL, lists:sort(Functions)} | Imported]}.

%% One may come from a quote, and make no sense here.
-spec follow(term(), map()) -> map().
follow({nested, Name}, #{module := Module, aliases := Aliases} = Env) ->
    Full = is_atom(Name) andalso 'Elixir.Module':concat(Module, Name),
    case code:ensure_loaded(Full) of
        {module, _} -> Env#{aliases := [{'Elixir.Module':concat([Name]), Full} | Aliases]};
        {error, _} -> Env
    end;
follow(Directive, Env) ->
    try element(4, elixir:quoted_to_erl(Directive, Env)) catch error:_ -> Env end.

%% Those that are in force on Line. A module that is defined inside another gets an alias.
-spec directives(term(), pos_integer()) -> [term()].
directives({Name, Meta, [_ | _]} = Directive, Line)
  when Name =:= alias; Name =:= import; Name =:= require ->
    [Directive || proplists:get_value(line, Meta) =< Line];
directives({Name, Meta, [First | _] = Args}, Line) when Name =/= '__block__' ->
    Start = proplists:get_value(line, Meta, 1),
    End = proplists:get_value(line, proplists:get_value('end', Meta, []), Start),
    case {Name, First} of
        _ when Start =< Line, Line =< End -> directives(Args, Line);
        {defmodule, {'__aliases__', _, [Inner | _]}} when End < Line -> [{nested, Inner}];
        _ -> []
    end;
directives({_, _, Args}, Line) -> directives(Args, Line);
directives({_, Value}, Line) -> directives(Value, Line);
directives(List, Line) when is_list(List) -> lists:append([directives(Item, Line) || Item <- List]);
directives(_Leaf, _Line) -> [].

-spec make_local(term()) -> term().
make_local({call, At, {remote, _, {atom, _, ?LOCAL}, Name}, Args}) ->
    {call, At, Name, make_local(Args)};
make_local({function, {atom, _, ?LOCAL}, {atom, _, Name}, {integer, _, Arity}}) ->
    {function, Name, Arity};
make_local(Node) when is_tuple(Node) -> list_to_tuple(make_local(tuple_to_list(Node)));
make_local(List) when is_list(List) -> [make_local(Item) || Item <- List];
make_local(Leaf) -> Leaf.
