# Each construct of the language, and what goes wrong in it.
defmodule Shape do
  @enforce_keys [:sides]
  defstruct [:sides, name: "shape", tags: []]

  defguard is_round(shape) when :erlang.map_get(:sides, shape) == 0

  def describe(shape, prefix \\ "a")
  def describe(%__MODULE__{} = shape, prefix) when is_round(shape), do: "#{prefix} circle"
  def describe(%__MODULE__{sides: sides}, prefix), do: "#{prefix} #{sides}-gon"
end

defmodule Spill do
  defexception [:litres]

  @impl true
  def message(%{litres: litres}), do: "spilt #{litres} litres"
end

defprotocol Size do
  @fallback_to_any true
  def of(thing)
end

defimpl Size, for: [List, BitString] do
  def of(thing), do: thing |> to_string() |> String.length()
end

defimpl Size, for: Shape do
  def of(shape), do: shape.sides
end

defimpl Size, for: Any do
  def of(_), do: :unknown
end

defmodule Macros do
  defmacro twice(code) do
    quote do
      x = unquote(code)
      {x, x}
    end
  end

  defmacro __using__(options) do
    quote location: :keep do
      @behaviour Macros
      def greet(name), do: "#{unquote(options[:word])}, #{name}"
      defoverridable greet: 1
    end
  end

  @callback greet(String.t()) :: String.t()
end

defmodule Polite do
  use Macros, word: "hello"
  require Macros

  def greet(name), do: super(name) <> "!"

  def hygiene(x), do: {Macros.twice(x + 1), x}

  for {name, value} <- [one: 1, two: 2] do
    def unquote(name)(), do: unquote(value)
  end
end

defmodule Forms do
  import Bitwise

  def attempt(fun) do
    IO.inspect(fun.())
  rescue
    error -> IO.puts("#{inspect(error.__struct__)}: #{error |> Exception.message() |> first()}")
  catch
    kind, value -> IO.inspect({kind, value})
  after
    Process.put(:attempts, Process.get(:attempts, 0) + 1)
  end

  defp first(text), do: text |> String.split("\n") |> hd()

  def id(x), do: x

  def scopes(x) do
    y = if x > 0, do: (x = x * 10) + 1
    send(self(), {:x, 5})
    z = receive do: ({:x, x} -> x)
    x = x + 1
    f = fn -> x end
    x = x + 1
    {x, y, z, f.()}
  end

  def steps(input) do
    with {:ok, text} <- Map.fetch(input, :text),
         {number, ""} when number > 0 <- Integer.parse(text),
         half = div(number, 2) do
      half
    else
      :error -> :no_number
      {number, rest} -> {:odd, number, rest}
    end
  end

  def comprehensions do
    [
      for(x <- 1..4, y <- [:a, :b], rem(x, 2) == 0, do: {x, y}),
      for(<<c <- "héllo">>, c < 128, into: "", do: <<c - 32>>),
      for({k, v} <- %{a: 1, b: 2}, into: %{}, do: {v, k}),
      for(x <- [1, 1, 2], uniq: true, do: x),
      for(x <- 10..1//-3, reduce: 0, do: (sum -> sum + x)),
      for({:ok, x} <- [ok: 1, error: 2], into: MapSet.new(), do: x)
    ]
  end

  def bits(size) do
    <<a::size(size), b::signed-little-16, c::utf8, rest::binary>> = <<5, 254, 255, "ñ", "x">>
    {a, b, c, rest, <<1::1, 2.5::float-32>>, (a <<< 4 ||| 1) &&& 0xFF}
  end

  def pick(x) do
    cond do
      x in [1, 2] -> :small
      x in 3..9 or x == nil -> :middle
      is_binary(x) && byte_size(x) > 1 -> :text
    end
  end
end

id = &Forms.id/1

[
  fn -> {Shape.describe(struct!(Shape, sides: 0)), Shape.describe(struct(Shape, sides: 3), "one")} end,
  fn -> Enum.map([~c"abc", "añb", struct(Shape, sides: 4), 1.5], &Size.of/1) end,
  fn -> {Polite.greet("Ada"), Polite.hygiene(1), Polite.two(), Polite.__info__(:functions)} end,
  fn -> Forms.scopes(1) end,
  fn -> Enum.map([%{text: "8"}, %{text: "8x"}, %{}], &Forms.steps/1) end,
  &Forms.comprehensions/0,
  fn -> Forms.bits(8) end,
  fn -> Enum.map([1, 5, nil, "ab"], &Forms.pick/1) end,
  fn -> Forms.pick(id.("")) end,
  fn -> put_in(%{a: %{b: [c: 1]}}, [:a, :b, :c], 2).a.b[:c] end,
  fn -> update_in([%{n: 1}, %{n: 2}], [Access.all(), :n], &(&1 * 2)) end,
  fn -> {~w(a b)a, ~s(x#{1}), "a-b" =~ ~r/^\w-/, Regex.named_captures(~r/(?<n>\d+)/, "a12")} end,
  fn -> 1..3 |> Stream.cycle() |> Stream.chunk_every(2) |> Enum.take(2) end,
  fn -> {String.upcase("straße"), String.graphemes("é🇪🇸"), Float.round(2.675, 2), 10 ** 20} end,
  fn -> {Date.add(~D[2024-02-28], 2), URI.parse("http://a.b/c?d").port, Base.encode64("hi")} end,
  fn -> Code.eval_string("a + b", a: 1, b: 2) |> elem(0) end,
  fn -> Macro.to_string(quote(do: 1 + f(x))) end,
  fn -> quote(do: a + 1) |> elem(1) |> Keyword.has_key?(:column) end,
  fn -> raise Spill, litres: 3 end,
  fn -> struct!(Shape, []) end,
  fn -> Shape.describe(id.(1)) end,
  fn -> id.(%{a: 1}).b end,
  fn -> %{id.(%{}) | a: 1} end,
  fn -> {:ok, _} = id.(:error) end,
  fn -> case id.(1), do: (2 -> 3) end,
  fn -> id.(1) and true end,
  fn -> 1 / id.(0) end,
  fn -> Enum.sum(id.(1)) |> is_atom() end,
  fn -> apply(id.(Missing), :f, []) end,
  fn -> throw(:ball) end,
  fn -> exit({:shutdown, 1}) end
]
|> Enum.each(&Forms.attempt/1)

IO.inspect(Process.get(:attempts))

try do
  Forms.pick(id.(""))
rescue
  _ -> IO.puts(Exception.format_stacktrace(Enum.take(__STACKTRACE__, 1)) |> String.replace(~r/:\d+:/, ""))
end
