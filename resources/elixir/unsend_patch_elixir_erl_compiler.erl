%% Where Elixir hands its forms to Erlang's compiler. Unsend runs forms, so they go straight into
%% object code.
-module(unsend_patch_elixir_erl_compiler).

-export([forms/3, noenv_forms/3]).

-spec forms([erl_parse:abstract_form()], binary(), list()) -> {module(), binary()}.
forms(Forms, File, Options) -> noenv_forms(Forms, File, Options).

%% A build collects the modules in this table.
-spec noenv_forms([erl_parse:abstract_form()], binary(), list()) -> {module(), binary()}.
noenv_forms(Forms, File, Options) ->
    [Module] = [Name || {attribute, _, module, Name} <- Forms],
    _ = ets:whereis(unsend_elixir_modules) =/= undefined
        andalso ets:insert(unsend_elixir_modules, {Module, Forms, File, Options}),
    {Module, unsend_elixir_object:new(Forms, File, Options)}.
