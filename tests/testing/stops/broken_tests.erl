-module(broken_tests).
-include_lib("eunit/include/eunit.hrl").

unbound_test() -> Missing.
