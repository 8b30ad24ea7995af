%% Mix looks for tasks among .beam files, and the project's modules have none.
-module('unsend_patch_Elixir.Mix.Task').

-export([load_all/0]).

-spec load_all() -> [module()].
load_all() ->
    Own = [Module || {Name, _, _} <- application:loaded_applications(),
                     {ok, Modules} <- [application:get_key(Name, modules)], Module <- Modules,
                     lists:prefix("Elixir.Mix.Tasks.", atom_to_list(Module)),
                     'Elixir.Mix.Task':'task?'(Module)],
    lists:uniq(Own ++ 'Elixir.Mix.Task':load_tasks(code:get_path())).
