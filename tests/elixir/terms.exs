# Prints each term as inspect does, and returns them all.
defmodule Till do
  defstruct coins: 0, owner: nil, bank: []
end

terms = [
  [1, -2, 10 ** 30, 1.0, 0.1, -1.0e15, 1.0e16, 1.5e-7],
  [:ok, nil, true, :"two words", :a@b, :ok?, :Up, :+, :"", :é, :"a\"b", :<<>>, :"Elixir.a"],
  [Till, Mix.Task, Elixir, :"Elixir.Elixir.X", :lists],
  ["", "añb", "a\n\t\"\\\e", "\#{x} #y", <<0, 1>>, <<255>>, <<1, 2::3>>, <<1::1>>, "😀"],
  [~c"abc", [1, 2], [97 | 98], [], [[]], ~c"a\"'", [233]],
  [{}, {1}, {:a, {"b"}}],
  [[a: 1, "b c": 2], [{Till, 1}], [{:a, 1}, {"b", 2}], [nil: 1, +: 2]],
  [%{}, %{a: 1}, %{"a" => 1, 2 => %{}}, %{Till => 1}, %{1 => 2, :a => 3}],
  [struct(Till, coins: 2), %{__struct__: Till}, %RuntimeError{message: "x"}],
  [1..3, 3..1//-1, 1..9//2, MapSet.new([1, 2]), MapSet.new(), ~r/a\/b+/iu],
  [~D[2024-01-02], ~T[03:04:05], ~T[03:04:05.120], ~N[2024-01-02 03:04:05]],
  [~U[2024-01-02 03:04:05.000001Z], &Enum.map/2, &:lists.sort/1]
]

Enum.each(terms, &IO.puts(inspect(&1, limit: :infinity)))
terms
