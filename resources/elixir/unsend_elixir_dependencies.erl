%% Tells Mix what a project depends on. To find out by itself it would need Hex and a _build.
-module(unsend_elixir_dependencies).

-export([declare/1]).
-export_type([dependency/0]).

-type dependency() :: {Name :: atom(), Folder :: binary(), Needs :: [atom()]}.

%% For the current project, which may be one of All.
-spec declare([dependency()]) -> term().
declare(All) ->
    Settings = 'Elixir.Mix.Project':config(),
    Direct = [element(1, Need) || Need <- proplists:get_value(deps, Settings)],
    Described = [(describe(Each, All))#{top_level := lists:member(Name, Direct)}
                 || {Name, _, _} = Each <- All, Name =/= proplists:get_value(app, Settings)],
    'Elixir.Mix.State':write_cache({cached_deps, 'Elixir.Mix.Project':get()},
                                   {{'Elixir.Mix':env(), host}, Described}).

-spec describe(dependency(), [dependency()]) -> map().
describe({Name, Folder, Needs}, All) ->
    Children = [describe({Other, Home, []}, []) || {Other, Home, _} <- All,
                                                   lists:member(Other, Needs)],
    ('Elixir.Mix.Dep':'__struct__'())#{app := Name, scm := 'Elixir.Mix.SCM.Path',
                                       status := {ok, nil}, deps := Children,
                                       opts := [{path, Folder}, {dest, Folder}, {build, Folder}]}.
