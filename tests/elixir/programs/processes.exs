# Elixir's own kinds of process.
require Logger

defmodule Stack do
  use GenServer, restart: :transient

  def start_link(name), do: GenServer.start_link(__MODULE__, [], name: name)

  @impl true
  def init(items), do: {:ok, items, {:continue, :fill}}

  @impl true
  def handle_continue(:fill, items), do: {:noreply, [:first | items]}

  @impl true
  def handle_call(:pop, _from, [top | rest]), do: {:reply, top, rest}

  @impl true
  def handle_cast({:push, item}, items), do: {:noreply, [item | items]}
end

Logger.configure(level: :emergency)
via = {:via, Registry, {Names, "stack"}}

children = [
  {Registry, keys: :unique, name: Names},
  {Registry, keys: :duplicate, name: Topics},
  {DynamicSupervisor, name: Pool, strategy: :one_for_one},
  {Task.Supervisor, name: Jobs},
  {Stack, via}
]

{:ok, top} = Supervisor.start_link(children, strategy: :one_for_one)
GenServer.cast(via, {:push, :second})
IO.inspect({GenServer.call(via, :pop), GenServer.call(via, :pop)})

{{%{__struct__: _}, _}, _} =
  try do
    GenServer.call(via, :pop)
  catch
    :exit, {{reason, stack}, call} -> {{Exception.normalize(:error, reason, stack), stack}, call}
  end

Process.sleep(100)
IO.inspect(GenServer.call(via, :pop), label: "after the restart")
IO.inspect(Supervisor.count_children(top) |> Enum.sort())

{:ok, agent} = DynamicSupervisor.start_child(Pool, {Agent, fn -> %{} end})

1..5
|> Task.async_stream(fn n -> Agent.update(agent, &Map.put(&1, n, n * n)) end, max_concurrency: 2)
|> Stream.run()

IO.inspect(Agent.get(agent, & &1))

{:ok, _} = Registry.register(Topics, :news, :mine)
Registry.dispatch(Topics, :news, fn all -> for {pid, tag} <- all, do: send(pid, {:news, tag}) end)
receive do: ({:news, tag} -> IO.inspect(tag))

slow = Task.async(fn -> receive do end end)
IO.inspect(Task.yield(slow, 10) || Task.shutdown(slow))
failing = Task.Supervisor.async_nolink(Jobs, fn -> exit(:oops) end)
IO.inspect(Task.yield(failing))
IO.inspect(Task.await(Task.async(fn -> Process.get(:"$callers") end)) == [self()])

{:ok, device} = StringIO.open("one\ntwo\n")
IO.inspect(Enum.to_list(IO.stream(device, :line)))
