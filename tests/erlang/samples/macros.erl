-module(macros).
-include_lib("stdlib/include/assert.hrl").

-define(PLAIN, {plain, ?LINE}).
-define(lower, lower).
-define(EMPTY, ).
-define(BOTH, none).
-define(BOTH(), zero).
-define(BOTH(A, B), {B, ?LINE, A}).
-define(CALLEE, lists:reverse).
-define(TEXT(X), ??X).
-define(INDIRECT(M), ?M).
-define(PAIRS(A, B), case B of (A) -> m:f(A), [B, {a, A}, A] end).
-define(TWICE(X), [X, X]).

uses(A, [_, _], {_, <<_, _>>}) ->
    [?PLAIN, ?lower ?EMPTY, ?BOTH, ?BOTH(), ?CALLEE(A), ?INDIRECT(lower), ?TWICE(?TWICE(?LINE)),
     ?BOTH(fun(X, Y) -> X, Y end,
           case {1, 2} of _ -> 1, 2 end),
     ?BOTH(fun uses/3, fun Named() -> Named, 1 end),
     ?TEXT(f('Quoted', "a\"b\n", $c, 1.50, 16#10, ?PLAIN) andalso [A | <<>>]),
     ?MODULE, ?MODULE_STRING, ?FILE, ?MACHINE, ?OTP_RELEASE, ?FUNCTION_NAME, ?FUNCTION_ARITY,
     ?PAIRS(A,
            A), ?assertEqual(1, A)].

-ifdef(PLAIN).
-ifndef(PLAIN).
this is ?NEVER parsed.
-if(nor:this()).
-else.
-endif.
-else.
inner() -> ok.
-endif.
-else.
never() -> ok.
-endif.

-undef(PLAIN).
-if(defined(PLAIN) orelse ?OTP_RELEASE < 25).
first() -> ok.
-elif(1 + a).
raises() -> ok.
-elif(is_atom(?lower) andalso element(1, {2 * 2}) == 4.0).
second() -> ok.
-elif(true).
third() -> ok.
-endif.

-ifdef(FUNCTION_NAME).
outside_a_function() -> ok.
-endif.
-if(?FEATURE_AVAILABLE(maybe_expr) and not ?FEATURE_ENABLED(other)).
features() -> ok.
-endif.

-warning("only a warning").
-file("grammar.yrl", 100).
moved() -> {?FILE, ?LINE}.
