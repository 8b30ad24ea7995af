%% The program of version-2.unsend, a recording. The later process makes the earlier reference, so
%% Unsend's own order would give another value. It loads no OTP module.
-module(ranked).
-export([main/0]).

main() ->
    Self = self(),
    Early = spawn(fun() -> receive go -> Self ! {early, make_ref()} end end),
    Late = spawn(fun() -> Self ! {late, make_ref()} end),
    First = receive {late, One} -> One end,
    Early ! go,
    Second = receive {early, Other} -> Other end,
    {Early < Late, First < Second}.
