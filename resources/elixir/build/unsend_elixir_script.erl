%% Splits a script in two. What defines modules is done by the build. The rest becomes the function
%% '__FILE__'/0 of a module that is named after the script, so that it is done in the run.
-module(unsend_elixir_script).

-export([compile/4, compile_required/3, translate/2]).

-spec compile(term(), binary(), module(), fun()) -> [{module(), binary()}].
compile(Quoted, File, Module, Callback) ->
    {Definitions, _} = lists:foldr(fun keep_for_build/2, {[], []}, split(Quoted)),
    compile({'__block__', [], Definitions}, Quoted, File, Module, Callback).

%% The build does all of a file that a script requires, as any of it may define modules.
-spec compile_required(term(), binary(), fun()) -> [{module(), binary()}].
compile_required(Quoted, File, Callback) ->
    compile(Quoted, Quoted, File, unsend_elixir_required:name(File), Callback).

-spec compile(term(), term(), binary(), module(), fun()) -> [{module(), binary()}].
compile(ForBuild, Whole, File, Module, Callback) ->
    Rest = lists:flatmap(fun keep_for_run/1, split(Whole)),
    Finish = fun(Path, Tracker) ->
                     _ = lists:all(fun is_directive/1, Rest) orelse define(Module, Rest, File),
                     Callback(Path, Tracker)
             end,
    elixir_compiler:quoted(ForBuild, File, Finish).

-spec split(term()) -> [term()].
split({'__block__', _, Several}) -> Several;
split(Quoted) -> [Quoted].

-spec keep_for_run(term()) -> [term()].
keep_for_run({'=', _, _} = Assignment) ->
    [Assignment || not defines(Assignment)];
keep_for_run(Expression) ->
    Redirect = fun({'.', Meta, [{'__aliases__', _, ['Code']}, require_file]}) ->
                       {'.', Meta, [unsend_elixir_required, require_file]};
                  (Other) ->
                       Other
               end,
    [Kept || Kept <- ['Elixir.Macro':prewalk(Expression, Redirect)], not defines(Kept)].

%% An assignment that a definition uses is done twice, and so is a setting before a definition.
-spec keep_for_build(term(), {[term()], [atom()]}) -> {[term()], [atom()]}.
keep_for_build({'=', _, [Pattern, _]} = Assignment, {Kept, Wanted}) ->
    case defines(Assignment) orelse variables(Pattern) -- Wanted =/= variables(Pattern) of
        true -> {[Assignment | Kept], variables(Assignment) ++ Wanted};
        false -> {Kept, Wanted}
    end;
keep_for_build(Expression, {Kept, Wanted}) ->
    case defines(Expression) orelse is_directive(Expression)
        orelse is_setting(Expression) andalso lists:any(fun defines/1, Kept) of
        true -> {[Expression | Kept], variables(Expression) ++ Wanted};
        false -> {Kept, Wanted}
    end.

-spec is_setting(term()) -> boolean().
is_setting({{'.', _, [{'__aliases__', _, [Module]}, Name]}, _, _}) ->
    lists:member({Module, Name}, [{'Application', put_env}, {'Application', put_all_env},
                                  {'System', put_env}, {'Code', compiler_options},
                                  {'Code', put_compiler_option}]);
is_setting(_) ->
    false.

-spec is_directive(term()) -> boolean().
is_directive({Name, _, [_ | _]}) -> lists:member(Name, [alias, import, require, use]);
is_directive(_) -> false.

-spec defines(term()) -> boolean().
defines({Name, _, [_ | _]}) when Name =:= defmodule; Name =:= defprotocol; Name =:= defimpl -> true;
defines({'.', _, [{'__aliases__', _, ['Code']}, Name]}) ->
    lists:member(Name, [require_file, compile_file]);
defines({'.', _, [{'__aliases__', _, ['Protocol']}, derive]}) -> true;
defines({quote, _, _}) -> false;
defines({Form, _, Args}) -> defines(Form) orelse defines(Args);
defines({Left, Right}) -> defines(Left) orelse defines(Right);
defines(List) when is_list(List) -> lists:any(fun defines/1, List);
defines(_Leaf) -> false.

%% A function sees no variable from outside, unless it unquotes it.
-spec variables(term()) -> [atom()].
variables({Name, _, nil}) -> [Name || Name =/= '_'];
variables({Name, _, Args}) when Name =:= def; Name =:= defp; Name =:= defmacro; Name =:= defmacrop;
                                Name =:= test; Name =:= setup ->
    unquoted(Args);
variables({Form, _, Args}) -> variables(Form) ++ variables(Args);
variables({Left, Right}) -> variables(Left) ++ variables(Right);
variables(List) when is_list(List) -> lists:flatmap(fun variables/1, List);
variables(_Leaf) -> [].

-spec unquoted(term()) -> [atom()].
unquoted({Name, _, Args}) when Name =:= unquote; Name =:= unquote_splicing -> variables(Args);
unquoted({Form, _, Args}) -> unquoted(Form) ++ unquoted(Args);
unquoted({Left, Right}) -> unquoted(Left) ++ unquoted(Right);
unquoted(List) when is_list(List) -> lists:flatmap(fun unquoted/1, List);
unquoted(_Leaf) -> [].

-spec define(module(), [term()], binary()) -> {module(), binary()}.
define(Module, Expressions, File) ->
    Body = translate({'__block__', [], Expressions}, elixir:env_for_eval([{file, File}])),
    elixir_erl_compiler:noenv_forms(
      [{attribute, 1, file, {unicode:characters_to_list(File), 1}},
       {attribute, 1, module, Module},
       {attribute, 1, compile, [no_auto_import]},
       {attribute, 1, export, [{'__FILE__', 0}]},
       {function, 1, '__FILE__', 0, [{clause, 1, [], [], [Body]}]}], File, []).

-spec translate(term(), map()) -> erl_parse:abstract_expr().
translate(Quoted, Env) -> element(1, elixir:quoted_to_erl(Quoted, Env)).
