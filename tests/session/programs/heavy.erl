-module(heavy).
-export([spin/0, chatter/0, hoard/0, shared/0, native/0]).

spin() ->
    spin().

chatter() ->
    self() ! again,
    receive again -> chatter() end.

hoard() ->
    hoard([]).

hoard(Kept) ->
    self() ! more,
    receive more -> hoard([lists:seq(1, 100) | Kept]) end.

%% A term of a hundred tuples, whose text would never end.
shared() ->
    Tree = lists:foldl(fun(_, Half) -> {Half, Half} end, leaf, lists:seq(1, 100)),
    self() ! Tree,
    receive never -> Tree end.

native() ->
    erlang:load_nif("library", 0).
