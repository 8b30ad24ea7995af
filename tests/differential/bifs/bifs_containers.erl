%% Type tests, tuples, lists and maps.
-module(bifs_containers).
-export([main/0]).

-include("sweep.hrl").

main() ->
    sweep([{erlang, Name, [term]}
           || Name <- [is_atom, is_binary, is_bitstring, is_boolean, is_float, is_function,
                       is_integer, is_list, is_map, is_number, is_pid, is_port, is_reference,
                       is_tuple]]),
    sweep([{erlang, is_function, [function, index]},
           {erlang, is_record, [tuple, key]},
           {erlang, is_record, [tuple, key, index]},
           {erts_debug, same, [atom, term]},
           {erlang, size, [term]},
           {erlang, tuple_size, [tuple]},
           {erlang, element, [index, tuple]},
           {erlang, setelement, [index, tuple, key]},
           {erlang, append_element, [tuple, key]},
           {erlang, insert_element, [index, tuple, key]},
           {erlang, delete_element, [index, tuple]},
           {erlang, make_tuple, [index, key]},
           {erlang, make_tuple, [index, key, pairs]},
           {erlang, tuple_to_list, [tuple]},
           {erlang, list_to_tuple, [list]},
           {erlang, posixtime_to_universaltime, [seconds]},
           {erlang, universaltime_to_posixtime, [datetime]},
           {erlang, hd, [list]},
           {erlang, tl, [list]},
           {erlang, length, [list]},
           {erlang, '++', [list, list]},
           {erlang, append, [list, key]},
           {erlang, '--', [list, list]},
           {erlang, subtract, [list, list]},
           {lists, reverse, [list, list]},
           {lists, member, [key, list]},
           {lists, keyfind, [key, index, pairs]},
           {lists, keymember, [key, index, pairs]},
           {lists, keysearch, [key, index, pairs]},
           {erlang, map_size, [map]},
           {erlang, map_get, [key, map]},
           {erlang, is_map_key, [key, map]},
           {maps, is_key, [key, map]},
           {maps, get, [key, map]},
           {maps, find, [key, map]},
           {maps, put, [number_key, key, map]},
           {maps, update, [key, key, map]},
           {maps, remove, [key, map]},
           {maps, take, [key, map]},
           {maps, merge, [map, map], fun(Map) -> lists:sort(maps:to_list(Map)) end},
           {maps, from_list, [pairs]},
           {maps, from_keys, [list, key]},
           {maps, keys, [map]},
           {maps, values, [map]},
           {erts_internal, map_next, [start, small_map, accumulator]}]).

pool(function) -> [fun lists:sort/1, fun lists:sort/2, a];
pool(key) -> [a, 1, 1.0, 2, {1}];
pool(number_key) -> [1, 1.0, 99];
pool(tuple) -> [{a, b}, {}, {1}, {a, 2, []}];
pool(list) ->
    [[1, a, 1.0, 1], [], [1], [{1}, 2 | a], [1.0, 2], lists:seq(1, 20), lists:seq(25, 2, -1) ++ [2, 2]];
pool(pairs) ->
    [[{1, a}, {2, b}, {1, c}], [], [{1.0, x}, {}, y, {a, 1, 2}], [{a, 1} | tail], [{{1.0}, 2}]];
pool(small_map) -> [#{1 => x, "a" => 2, 1.0 => y}, #{}, #{{1} => []}];
pool(map) -> pool(small_map) ++ [maps:from_list([{N, -N} || N <- lists:seq(1, 33)])];
pool(start) -> [0];
pool(accumulator) -> [iterator, [], [last]];
pool(seconds) -> [0, -1, 951782400, 1 bsl 33, -2000000000];
pool(datetime) ->
    [{Date, Time} || Date <- [{2000, 2, 29}, {2100, 2, 29}, {1969, 12, 31}, {1901, 1, 1}, {2024, 13, 1}],
                     Time <- [{0, 0, 0}, {23, 59, 59}, {24, 0, 0}, {1, 1, 60}]].
