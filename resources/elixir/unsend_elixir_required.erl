%% Stands for Code.require_file in a script's own code. The build has compiled the modules of such a
%% file, and unsend_elixir_script.erl has kept the rest of its code for the run.
-module(unsend_elixir_required).

-export([require_file/1, require_file/2, name/1]).

-spec require_file(binary()) -> nil.
require_file(File) -> require_file(File, nil).

-spec require_file(binary(), binary() | nil) -> nil.
require_file(File, nil) ->
    require_file(File, <<".">>);
require_file(File, Folder) ->
    Module = name('Elixir.Path':expand(File, Folder)),
    IsNew = persistent_term:get({?MODULE, Module}, true),
    persistent_term:put({?MODULE, Module}, false),
    _ = IsNew andalso code:ensure_loaded(Module) =:= {module, Module} andalso Module:'__FILE__'(),
    nil.

%% The module that holds that code. An atom has room only for the end of a long path.
-spec name(binary()) -> module().
name(Path) ->
    Name = unicode:characters_to_list(Path),
    list_to_atom(lists:nthtail(max(0, length(Name) - 200), Name)).
