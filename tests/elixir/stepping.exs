defmodule Steps do
  require Logger
  alias Enum, as: Many

  def total(prices) do
    sum =
      prices
      |> Enum.map(&double/1)
      |> Enum.sum()

    sum = sum + 1
    Logger.debug("sum")

    receive do
      {:other, sum} -> sum
    after
      0 -> :none
    end

    if sum > 3 do
      {:ok, sum}
    else
      :small
    end
  end

  def count(items), do: Many.count(items)
  defp double(price), do: price * 2
end

Logger.configure(level: :error)
send(self(), {:other, 100})
Steps.total([1, 2])
