%% Guests hang up their own coats, each on the next free peg.
-module(cloakroom).
-export([open/0, hang/2, fetch/2]).

-spec open() -> ets:table().
open() ->
    ets:new(pegs, [public]).

-spec hang(ets:table(), term()) -> pos_integer().
hang(Pegs, Coat) ->
    Ticket = ets:info(Pegs, size) + 1,
    ets:insert(Pegs, {Ticket, Coat}),
    Ticket.

-spec fetch(ets:table(), pos_integer()) -> term().
fetch(Pegs, Ticket) ->
    ets:lookup_element(Pegs, Ticket, 2).
