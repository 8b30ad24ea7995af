-module(notes).
-export([main/0]).

main() ->
    ok = file:make_dir("spool"),
    {ok, File} = file:open("spool/<b>&note", [write, raw]),
    ok = file:write(File, "one"),
    ok = file:write(File, " two"),
    io:put_chars(os:cmd("uname -s")).
