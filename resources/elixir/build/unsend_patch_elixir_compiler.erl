%% Each file of a build is compiled by unsend_elixir_build.
-module(unsend_patch_elixir_compiler).

-export([string/3]).

-spec string(string(), binary(), fun()) -> [{module(), binary()}].
string(Text, File, Callback) -> unsend_elixir_build:compile_text(Text, File, Callback).
