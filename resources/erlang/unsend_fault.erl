%% Carries out a fault that the user or a search injects. us-faults.h lists them.
-module(unsend_fault).

-export([inject/1]).

-spec inject(tuple()) -> term().
inject({partition, Node, Other}) ->
    {Others, Slaves} = unsend:partition(Node, Other),
    _ = [unsend_socket:cut(Node, Far) || Far <- Others],
    [unsend_node:stop(Slave) || Slave <- Slaves];
inject({heal, Node, Other}) -> unsend:heal(Node, Other);
inject({crash, Node}) ->
    unsend:stop_node(Node) andalso unsend_file:lose_unsynced(Node) =:= ok
        andalso unsend:report_stop(Node);
inject({kill, Pid}) -> exit(Pid, kill);
inject({reset, Connection}) -> unsend_socket:reset(Connection);
inject({write, Node}) -> unsend:fail_next_write(Node).
