%% A receive that waits for a new reference passes over older messages, and over no others.
-module(old_messages).
-export([main/0]).

main() ->
    [self() ! {noise, N} || N <- lists:seq(1, 40)],
    Echo = spawn_link(fun echo/0),
    Old = make_ref(),
    self() ! {Old, first},
    Made = make_ref(),
    Unsent = receive {Made, _} -> wrong after 0 -> none end,
    self() ! {Made, own},
    Echo ! {self(), {Made, echoed}},
    Alias = monitor(process, Echo, [{alias, demonitor}]),
    Echo ! {Alias, {Alias, aliased}},
    Replies = [await(Alias), await(Made), await(Made), await(Old)],
    Later = make_ref(),
    Either = receive {Later, _} -> wrong; {noise, Number} -> Number end,
    {Unsent, Replies, Either, process_info(self(), message_queue_len)}.

await(Reference) ->
    receive {Reference, Reply} -> Reply after 1000 -> lost end.

echo() ->
    receive {To, Message} -> To ! Message, echo() end.
