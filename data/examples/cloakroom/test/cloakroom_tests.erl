-module(cloakroom_tests).
-include_lib("eunit/include/eunit.hrl").

one_guest_test() ->
    Pegs = cloakroom:open(),
    Ticket = cloakroom:hang(Pegs, raincoat),
    ?assertEqual(raincoat, cloakroom:fetch(Pegs, Ticket)).

two_guests_test() ->
    Pegs = cloakroom:open(),
    Ada = arrive(Pegs, raincoat),
    Bo = arrive(Pegs, parka),
    Coats = [cloakroom:fetch(Pegs, Ticket) || Ticket <- [ticket_of(Ada), ticket_of(Bo)]],
    ?assertEqual([raincoat, parka], Coats).

arrive(Pegs, Coat) ->
    Test = self(),
    spawn_link(fun() -> Test ! {self(), cloakroom:hang(Pegs, Coat)} end).

ticket_of(Guest) ->
    receive {Guest, Ticket} -> Ticket end.
