/* Programs that are deep, long or wide. */

#include "rig.h"
#include "us-meter.h"
#include "us-source.h"

static void
test_deep_recursion (void)
{
  guint depth = g_test_thorough () ? 10000000 : 1000000;
  g_autofree char *source = g_strdup_printf ("main() -> down(%u) - %u.\n"
                                             "down(0) -> test:ask(bottom);\n"
                                             "down(N) -> 1 + down(N - 1).\n",
                                             depth, depth);
  g_auto (Rig) rig;

  rig_init_with_source (&rig, source);

  gsize live_bytes = us_term_live_bytes ();
  g_autoptr (UsMachine) machine = rig_start (&rig, "m");

  rig_run (&rig, machine, G_MAXUINT64);
  g_assert_cmpuint (us_machine_get_depth (machine), ==, depth + 2);
  g_assert_cmpuint (us_term_live_bytes () - live_bytes, >, depth * sizeof (UsTerm));
  us_machine_answer (machine, us_small (5));

  g_autofree char *value = rig_finish (&rig, machine);

  g_assert_cmpstr (value, ==, "5");
}

static void
test_tail_calls (void)
{
  g_auto (Rig) rig;

  rig_init_with_source (&rig, "main() -> a(100).\n"
                              "a(0) -> test:ask(bottom);\n"
                              "a(N) -> case [N] of [M] -> if true -> m:b(M) end end.\n"
                              "b(N) -> N > 0 andalso begin apply(m, c, [N]) end.\n"
                              "c(N) -> try N of _ -> (fun() -> d(m, N) end)() catch _ -> no end.\n"
                              "d(M, N) -> try throw(x) catch x -> M:e(N) end.\n"
                              "e(N) -> maybe ok ?= N else _ -> (fun m:a/1)(N - 1) end.\n");

  g_autoptr (UsMachine) machine = rig_start (&rig, "m");

  g_assert_cmpint (rig_run (&rig, machine, G_MAXUINT64)->status, ==, US_MACHINE_EFFECT);
  g_assert_cmpuint (us_machine_get_depth (machine), ==, 1);
}

static void
test_heavy_bifs_give_way (void)
{
  g_auto (Rig) rig;

  rig_init_with_source (&rig, "main() -> spin(binary_to_list(<<0:80000>>)).\n"
                              "spin(List) -> spin(lists:reverse(List, [])).\n");

  g_autoptr (UsMachine) machine = rig_start (&rig, "m");

  g_assert_cmpint (us_machine_run (machine, 100000)->status, ==, US_MACHINE_LIMIT);
  g_assert_cmpuint (us_machine_get_steps (machine), <, 1000);
}

/* Each makes more than US_LARGE_REQUEST of its input. */
static const char *const large_calls[] = {
  "lists:reverse(List, [])",
  "List -- [last]",
  "List -- lists:duplicate(20, last)",
  "list_to_tuple(List)",
  "tuple_to_list(Tuple)",
  "setelement(1, Tuple, x)",
  "erlang:append_element(Tuple, x)",
  "erlang:insert_element(1, Tuple, x)",
  "erlang:delete_element(1, Tuple)",
  "maps:from_keys(Keys, x)",
  "maps:merge(Map, Map)",
  "maps:keys(Map)",
  "maps:values(Map)",
  "erts_internal:map_next(0, Map, [])",
  "erts_internal:map_next(1, Map, iterator)",
  "binary:compile_pattern(List)",
  "integer_to_list(1 bsl 100000, 2)",
  "integer_to_binary(1 bsl 1100000, 2)",
  "re:run([Text, Text], \"a\", [unicode])",
  "get_keys()",
  "get()",
  "erase()",
};

static void
test_large_results_are_asked_for (void)
{
  g_autoptr (GString) source =
      g_string_new ("main() -> Tuple = erlang:make_tuple(140000, <<1>>),\n"
                    "  List = tuple_to_list(Tuple), Keys = lists:seq(1, 70000),\n"
                    "  Map = maps:from_keys(Keys, x), Text = <<0:5000000>>,\n"
                    "  [put(Key, x) || Key <- lists:sublist(Keys, 50000)],\n");
  g_auto (Rig) rig;

  for (guint i = 0; i < G_N_ELEMENTS (large_calls); i++)
    g_string_append_printf (source, "  test:ask(ready), Last%u = %s,\n", i, large_calls[i]);
  g_string_append_printf (source, "  {length(Last%zu), get()}.\n", G_N_ELEMENTS (large_calls) - 1);
  rig_init_with_source (&rig, source->str);

  g_autoptr (UsMachine) machine = rig_start (&rig, "m");

  for (guint i = 0; i < G_N_ELEMENTS (large_calls); i++)
    {
      const UsStop *stop = rig_run (&rig, machine, G_MAXUINT64);
      gsize ceiling = us_term_live_bytes () + US_LARGE_REQUEST / 2;

      g_test_message ("%s", large_calls[i]);
      g_assert_cmpint (stop->status, ==, US_MACHINE_EFFECT);
      us_machine_answer (machine, US_NIL);
      do
        stop = us_machine_run_within (machine, G_MAXUINT64, ceiling);
      while (stop->status == US_MACHINE_LIMIT);
      g_assert_cmpint (stop->status, ==, US_MACHINE_MEMORY);
    }

  g_autofree char *value = rig_finish (&rig, machine);

  g_assert_cmpstr (value, ==, "{50000,[]}");
}

typedef struct
{
  const char *name;
  guint count;
  const char *parts[5]; /* the second and the fourth are repeated; a %u counts from 1 */
  const char *value;
} Shape;

#define NEARLY_TOO_DEEP (US_MAX_NESTING - 10)

static const Shape shapes[] = {
  { "list", 50000, { "X = id(1), length([", "{X},", "X", "", "])" }, "50001" },
  { "tuple", 50000, { "X = id(1), size({", "[X],", "X", "", "})" }, "50001" },
  { "list-pattern", 5000, { "[", "_,", "X] = lists:seq(0, 5000), X", "", "" }, "5000" },
  { "variables", 3000, { "", "X%u = id([1]),", "X1", "", "" }, "[1]" },
  { "clauses", 10000, { "case id(9999) of ", "%u -> yes;", "_ -> no end", "", "" }, "yes" },
  { "sum", NEARLY_TOO_DEEP, { "id(0)", "+1", "", "", "" }, "1990" },
  { "andalso", NEARLY_TOO_DEEP, { "X = id(true), ", "X andalso ", "X", "", "" }, "true" },
  { "calls", NEARLY_TOO_DEEP, { "", "id(", "1", ")", "" }, "1" },
  { "nested-pattern",
    NEARLY_TOO_DEEP,
    { "case id(1) of ", "{", "X", "}", " -> X; Y -> Y end" },
    "1" },
  { "cases", NEARLY_TOO_DEEP / 2, { "", "case id(1) of _ -> ", "1", " end", "" }, "1" },
  { "afters", NEARLY_TOO_DEEP / 2, { "", "try id(1) after ", "2", " end", "" }, "1" },
  { "funs", NEARLY_TOO_DEEP / 4, { "X = id(1), ", "fun() -> ", "X", " end()", "" }, "1" },
  { "generators", NEARLY_TOO_DEEP, { "[1 || ", "_ <- [a], ", "true]", "", "" }, "[1]" },
};

static void
test_shape (gconstpointer data)
{
  const Shape *shape = data;
  g_autoptr (GString) source = g_string_new ("id(X) -> X.\nmain() -> ");
  g_auto (Rig) rig;

  for (guint part = 0; part < G_N_ELEMENTS (shape->parts); part++)
    for (guint i = 1; i <= (part % 2 == 1 ? shape->count : 1); i++)
      g_string_append_printf (source, shape->parts[part], i);
  g_string_append (source, ".\n");
  rig_init_with_source (&rig, source->str);

  g_autoptr (UsMachine) machine = rig_start (&rig, "m");
  g_autofree char *value = rig_finish (&rig, machine);

  g_assert_cmpstr (value, ==, shape->value);
}

void
add_limit_tests (void)
{
  g_test_add_func ("/limits/deep-recursion", test_deep_recursion);
  g_test_add_func ("/limits/tail-calls", test_tail_calls);
  g_test_add_func ("/limits/heavy-bifs-give-way", test_heavy_bifs_give_way);
  g_test_add_func ("/limits/large-results-are-asked-for", test_large_results_are_asked_for);
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autofree char *path = g_strconcat ("/limits/shape/", shapes[i].name, NULL);

      g_test_add_data_func (path, &shapes[i], test_shape);
    }
}
