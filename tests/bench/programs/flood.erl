%% A flooded mailbox: ten senders post N messages in all before the first is taken.
-module(flood).
-export([main/1, sender/3, sink/1]).

main(N) ->
    Sink = spawn(?MODULE, sink, [self()]),
    Senders = [spawn(?MODULE, sender, [Sink, N div 10, self()]) || _ <- lists:seq(1, 10)],
    [receive {sent, Sender} -> ok end || Sender <- Senders],
    Sink ! {drain, N div 10 * 10},
    receive {sum, Sum} -> Sum end.

sender(_, 0, Main) -> Main ! {sent, self()};
sender(Sink, K, Main) -> Sink ! K, sender(Sink, K - 1, Main).

sink(Main) ->
    receive {drain, N} -> Main ! {sum, drain(N, 0)} end.

drain(0, Sum) -> Sum;
drain(N, Sum) -> receive K -> drain(N - 1, Sum + K) end.
