%% The syntax that came with OTP 26 to 28.
-module(recent).
-moduledoc #{since => ~"1.0"}.
-nominal metres() :: number().

-doc """
  Indented, with "quotes" and \n left alone.

  """.
strings() ->
    [~"é\n", ~b(a\)), ~B[\n], ~s{\t}, ~S<\t>, ~/a/, ~|a|, ~'a', ~`a`, ~#a#,
     """"
       """
     """",
     """
     """,
     ~b"""
     tab\t
     """,
     ~"""
     tab\t
     """,
     2#0.101#e3, 16#a.8, 10#1.5, $\^?].

-doc false.
comprehensions(M) ->
    {#{K => V || K := V <- M, K := _ <:- M}, [X || X <:- M, <<X>> <:= M],
     [X || X <- M && <<X>> <= M && X := _ <- M]}.
