# A chat room is opened by its first guest, and found by its name after that.
defmodule Room do
  use GenServer

  defstruct [:topic, guests: []]

  def start_link(topic) do
    GenServer.start_link(__MODULE__, topic, name: {:via, Registry, {Rooms, topic}})
  end

  @impl true
  def init(topic), do: {:ok, %Room{topic: topic}}

  @impl true
  def handle_call({:enter, guest}, _from, room) do
    room = %{room | guests: [guest | room.guests]}
    {:reply, length(room.guests), room}
  end
end

defmodule Chat do
  def join(guest, topic) do
    count =
      topic
      |> find_or_open()
      |> GenServer.call({:enter, guest})

    IO.puts("#{guest} is guest #{count} in #{topic}")
    count
  end

  defp find_or_open(topic) do
    case Registry.lookup(Rooms, topic) do
      [{room, _}] ->
        room

      [] ->
        {:ok, room} = DynamicSupervisor.start_child(Hall, {Room, topic})
        room
    end
  end
end

children = [{Registry, keys: :unique, name: Rooms}, {DynamicSupervisor, name: Hall}]
{:ok, _} = Supervisor.start_link(children, name: Chat, strategy: :rest_for_one)

["Ada", "Bo"]
|> Enum.map(&Task.async(Chat, :join, [&1, "chess"]))
|> Task.await_many()
|> Enum.sort()
