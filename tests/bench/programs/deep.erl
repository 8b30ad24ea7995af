%% Deep recursion: N frames down, and back up.
-module(deep).
-export([main/1]).

main(0) -> 0;
main(N) -> (main(N - 1) * 31 + N) rem 1000003.
