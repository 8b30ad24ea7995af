-module(mill_hook).
-export([init/2, pre_init_per_testcase/4, post_end_per_testcase/5]).

init(_Id, []) -> {ok, 0}.

pre_init_per_testcase(_Suite, barred, _Config, Count) -> {{skip, "barred"}, Count};
pre_init_per_testcase(_Suite, _Case, Config, Count) -> {[{begun, Count + 1} | Config], Count + 1}.

post_end_per_testcase(_Suite, overruled, _Config, _Return, Count) -> {{fail, by_hook}, Count};
post_end_per_testcase(_Suite, _Case, _Config, Return, Count) -> {Return, Count}.
