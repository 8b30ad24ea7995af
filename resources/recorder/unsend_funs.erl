%% Stands in for an external fun whose calls must be noted, wherever it is called from:
%% fun io:format/2 becomes fun unsend_funs:'io:format'/2. Unlike a closure, that can have any arity,
%% and equals the same fun from another place.
-module(unsend_funs).

-export([name/2, original/1, '$handle_undefined_function'/2]).

-spec name(module(), atom()) -> atom().
name(Module, Function) ->
    list_to_atom(lists:concat([Module, ":", Function])).

%% Any other term is left as it is.
-spec original(term()) -> term().
original(Fun) when is_function(Fun) ->
    case erlang:fun_info_mfa(Fun) of
        {?MODULE, Name, Arity} ->
            {Module, Function} = split(Name),
            erlang:make_fun(Module, Function, Arity);
        _ ->
            Fun
    end;
original(Other) ->
    Other.

-spec '$handle_undefined_function'(atom(), list()) -> term().
'$handle_undefined_function'(Name, Args) ->
    {Module, Function} = split(Name),
    unsend_probe:apply(Module, Function, Args).

-spec split(atom()) -> {module(), atom()}.
split(Name) ->
    [Module, Function] = binary:split(atom_to_binary(Name), <<":">>),
    {binary_to_atom(Module), binary_to_atom(Function)}.
