%% Mix starts without the archives in the user's home folder, which hold only tasks.
-module('unsend_patch_Elixir.Mix.Local').

-export([append_archives/0, append_paths/0]).

-spec append_archives() -> ok.
append_archives() -> ok.

-spec append_paths() -> ok.
append_paths() -> ok.
