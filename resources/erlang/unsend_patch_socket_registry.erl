%% Module socket opens none here, so inet:i/0 finds only ports.
-module(unsend_patch_socket_registry).

-export([number_of/0, which_sockets/1]).

-spec number_of() -> 0.
number_of() -> 0.

-spec which_sockets(term()) -> [].
which_sockets(_Filter) -> [].
