/* Stops, answers, and looking at a machine. */

#include "rig.h"
#include "us-compiler.h"
#include "us-list.h"
#include "us-parse.h"
#include "us-print.h"

/* Declares rig, and a machine that calls main/0 of @source. */
#define WITH_MAIN(source)                                                                          \
  g_auto (Rig) rig;                                                                                \
  rig_init_with_source (&rig, source);                                                             \
  g_autoptr (UsMachine) machine = rig_start (&rig, "m")

static void
assert_finishes (Rig *rig, UsMachine *machine, const char *expected)
{
  g_autofree char *value = rig_finish (rig, machine);

  g_assert_cmpstr (value, ==, expected);
}

static const UsStop *
run_to (Rig *rig, UsMachine *machine, UsMachineStatus status)
{
  const UsStop *stop = rig_run (rig, machine, G_MAXUINT64);

  g_assert_cmpint (stop->status, ==, status);
  return stop;
}

static gboolean
log_step (UsMachine *machine, const UsSite *site, gpointer log)
{
  g_auto (UsTerm) step = us_machine_describe_step (machine);

  g_string_append_printf (log, "%u:%u%s ", site->span.start_line, site->span.start_column,
                          site->opens_function ? "f" : (site->opens_clause ? "c" : ""));
  us_term_print (log, step, US_PRINT_EXACT, US_PRINT_MAX);
  g_string_append_c (log, '\n');
  return FALSE;
}

static void
test_steps (void)
{
  WITH_MAIN ("main() ->\n"
             "  X = twice(-2),\n"
             "  Y = case X of -4 when X < 0 -> yes end,\n"
             "  [length([Z]) || Z <- [Y]].\n"
             "twice(N) -> N * 2.\n");
  g_autoptr (GString) log = g_string_new (NULL);

  us_machine_set_watch (machine, log_step, log);
  assert_finishes (&rig, machine, "[1]");
  g_assert_cmpstr (log->str, ==,
                   "3:7f {call,m,twice,[-2]}\n"
                   "6:13f {op,'*',[-2,2]}\n"
                   "6:13 {return,-4}\n"
                   "3:3 {match,-4}\n"
                   "4:7 {branch,-4}\n"
                   "4:34c none\n"
                   "4:3 {match,yes}\n"
                   "5:19 {generate,[yes]}\n"
                   "5:4 {call,erlang,length,[[yes]]}\n"
                   "5:19 {generate,[]}\n"
                   "5:3 {return,[1]}\n");
  g_assert_cmpuint (us_machine_get_steps (machine), ==, 10);
}

static gboolean
stop_always (UsMachine *machine, const UsSite *site, gpointer data)
{
  return TRUE;
}

static void
test_watch_stops_once (void)
{
  WITH_MAIN ("main() -> X = lists:last([1]), test:ask(X).");
  const UsStop *stop;
  guint64 count = 0;

  us_machine_set_watch (machine, stop_always, NULL);
  while ((stop = rig_run (&rig, machine, G_MAXUINT64))->status == US_MACHINE_WATCH)
    g_assert_cmpuint (us_machine_get_steps (machine), ==, count++);
  g_assert_cmpint (stop->status, ==, US_MACHINE_EFFECT);
  g_assert_cmpuint (count, ==, us_machine_get_steps (machine) + 1);
}

static void
test_effects (void)
{
  WITH_MAIN ("main() -> [test:ask([1]), apply(test, ask, [[2]]), (fun test:ask/1)([3]),\n"
             "           catch tail(test)].\n"
             "tail(M) -> M:ask([4]).\n");

  for (int i = 1; i <= 4; i++)
    {
      run_to (&rig, machine, US_MACHINE_EFFECT);

      /* It says so even when it may take no step. */
      guint64 steps = us_machine_get_steps (machine);
      const UsStop *stop = us_machine_run (machine, steps);

      g_assert_cmpint (stop->status, ==, US_MACHINE_EFFECT);
      g_assert_cmpint (us_small_value (us_head (stop->args[0])), ==, i);
      if (i < 4)
        us_machine_answer (machine, US_TUPLE (us_term_ref (stop->args[0])));
      else
        us_machine_raise (machine, us_atom ("no"));
      g_assert_cmpuint (us_machine_get_steps (machine), ==, steps + 1);
    }

  g_autofree char *value = rig_finish (&rig, machine);

  g_assert_true (g_str_has_prefix (value, "[{[1]},{[2]},{[3]},{'EXIT',{no,[{test,ask,[[4]],"));
}

static void
test_interception (void)
{
  WITH_MAIN ("main() -> [trunc(math:pi()) || _ <- [1, 2, 3]].");

  g_assert_true (run_to (&rig, machine, US_MACHINE_EFFECT)->bif->intercepted);
  us_machine_decline (machine);
  run_to (&rig, machine, US_MACHINE_EFFECT);
  us_machine_answer (machine, us_small (4));
  run_to (&rig, machine, US_MACHINE_EFFECT);
  us_machine_decline (machine);
  assert_finishes (&rig, machine, "[3,4,3]");
}

static void
test_receive (void)
{
  WITH_MAIN ("main() -> [wait(5), wait(infinity), wait(1), catch wait(soon)].\n"
             "wait(Time) ->\n"
             "  receive {<<N, Rest/binary>>, L} when length(L) > N -> Got = Rest\n"
             "  after Time -> Got = late end,\n"
             "  Got.\n");
  g_auto (UsTerm) wanted = parse_term ("{<<1,2>>,[a,b]}");
  g_auto (UsTerm) too_short = parse_term ("{<<1,2>>,[a]}");
  g_auto (UsTerm) improper = parse_term ("{<<1,2>>,[a|b]}");

  g_assert_cmpuint (run_to (&rig, machine, US_MACHINE_RECEIVE)->timeout, ==, us_small (5));

  guint64 work = us_machine_get_work (machine);

  g_assert_true (us_machine_matches (machine, wanted));
  g_assert_false (us_machine_matches (machine, too_short));
  g_assert_false (us_machine_take (machine, improper));
  g_assert_cmpuint (us_machine_get_work (machine), ==, work);
  g_assert_true (us_machine_take (machine, wanted));

  g_assert_cmpuint (run_to (&rig, machine, US_MACHINE_RECEIVE)->timeout, ==, us_atom ("infinity"));
  g_assert_true (us_machine_take (machine, wanted));
  for (int i = 0; i < 2; i++)
    {
      run_to (&rig, machine, US_MACHINE_RECEIVE);
      us_machine_time_out (machine);
    }

  g_autofree char *value = rig_finish (&rig, machine);

  g_assert_true (g_str_has_prefix (value, "[<<2>>,<<2>>,late,{'EXIT',{timeout_value,"));
}

static void
test_restart (void)
{
  WITH_MAIN ("main() -> put(k, 1), {inner()}.\n"
             "inner() -> {catch test:ask([self()])}.\n"
             "wake(X) -> {get(k), X}.\n");
  const UsStop *stop = run_to (&rig, machine, US_MACHINE_EFFECT);

  us_machine_restart (machine, us_atom ("m"), us_atom ("wake"), stop->args[0]);
  assert_finishes (&rig, machine, "{1,<0.0.0>}");
}

static void
test_crash_keeps_frames (void)
{
  WITH_MAIN ("main() -> A = [1], {inner(A)}.\n"
             "inner(List) -> Next = hd(List) + 1, [] = [Next].\n");
  const UsStop *stop = run_to (&rig, machine, US_MACHINE_CRASHED);
  UsFrame frame = us_machine_get_top_frame (machine);

  assert_term (us_term_ref (stop->value), "{badmatch,[2]}");
  assert_term (us_term_ref (stop->stack), "[{m,inner,1,[{file,\"m.erl\"},{line,3}]},"
                                          "{m,main,0,[{file,\"m.erl\"},{line,2}]}]");
  assert_term (us_frame_get_bindings (&frame), "[{'List',[1]},{'Next',2}]");
  g_assert_true (us_machine_get_caller (machine, &frame));
  assert_term (us_frame_get_bindings (&frame), "[{'A',[1]}]");
  g_assert_false (us_machine_get_caller (machine, &frame));
  g_assert_cmpint (us_machine_run (machine, 0)->status, ==, US_MACHINE_CRASHED);
}

static void
test_native_stub (void)
{
  WITH_MAIN ("main() -> whereis(a).");
  const UsStop *stop = run_to (&rig, machine, US_MACHINE_UNSUPPORTED);
  guint64 steps = us_machine_get_steps (machine);

  g_assert_cmpstr (stop->message, ==,
                   "Unsend does not support the native function erlang:whereis/1.");
  run_to (&rig, machine, US_MACHINE_UNSUPPORTED);
  g_assert_cmpuint (us_machine_get_steps (machine), ==, steps);
}

static void
set_variable (UsMachine *machine, guint level, const char *name, const char *text)
{
  g_auto (UsTerm) value = parse_term (text);

  g_assert_true (us_machine_set_variable (machine, level, us_atom (name), value));
}

/* Whole owns its value and Part borrows from it; Same must not share Part's slot. */
static void
test_set_variable (void)
{
  WITH_MAIN ("main() -> Whole = {Part} = {lists:seq(1, 2)}, Same = Part,\n"
             "          Deep = down(3), {Whole, Part, Same, Deep}.\n"
             "down(0) -> Own = [self()], test:ask(x), Own;\n"
             "down(N) -> [N | down(N - 1)].\n");

  run_to (&rig, machine, US_MACHINE_EFFECT);

  g_autoptr (UsSnapshot) before = us_machine_snapshot (machine);

  set_variable (machine, 0, "Own", "[own]");
  set_variable (machine, 4, "Whole", "{whole}");
  set_variable (machine, 4, "Part", "[part]");
  set_variable (machine, 2, "N", "[n]");
  g_assert_false (us_machine_set_variable (machine, 4, us_atom ("Deep"), US_NIL));
  g_assert_false (us_machine_set_variable (machine, 5, us_atom ("Same"), US_NIL));

  g_autoptr (UsMachine) unedited = us_snapshot_restore (before);

  run_to (&rig, machine, US_MACHINE_EFFECT);
  us_machine_answer (machine, US_NIL);
  assert_finishes (&rig, machine, "{{whole},[part],[1,2],[3,[n],1,own]}");
  run_to (&rig, unedited, US_MACHINE_EFFECT);
  us_machine_answer (unedited, US_NIL);
  assert_finishes (&rig, unedited, "{{[1,2]},[1,2],[1,2],[3,2,1,<0.0.0>]}");
}

/* A tail call and a return take over the variable's reference. */
static void
test_set_variable_at_last_use (void)
{
  for (guint64 step = 1; step <= 2; step++)
    {
      WITH_MAIN ("main() -> pass([make_ref()]).\n"
                 "pass(X) -> give(X).\n"
                 "give(X) -> X.\n");

      rig_run (&rig, machine, step + 1);
      set_variable (machine, 0, "X", "[new]");
      assert_finishes (&rig, machine, "[new]");
    }
}

/* Returns: (transfer full): the value of @text, with X bound to 2; or why it does not compile. */
static char *
evaluate (Rig *rig, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UsForms) forms = us_parse_expressions (text, "typed", &error);
  g_auto (UsTerm) names = US_LIST (us_atom ("X"));
  g_auto (UsTerm) args = US_LIST (us_small (2));

  g_assert_no_error (error);

  g_auto (UsTerm) fun = us_compile_expressions (
      rig->code, forms, us_code_find_module (rig->code, us_atom ("m")), names, &error);

  if (fun == US_NONE)
    return g_strdup (error->message);

  g_autoptr (UsMachine) machine =
      us_machine_new (rig->code, us_pid_new (us_atom ("n"), 0), fun, args);

  return rig_finish (rig, machine);
}

static void
test_typed_expressions (void)
{
  static const char *const cases[][2] = {
    { "Y = inc(X), #r{a = Y}", "{r,3,[1]}" },
    { "[reverse([X, Y]) || Y <- [a]]", "[[a,2]]" },
    { "X + Y", "typed:1:5: variable 'Y' is unbound" },
    { "case X of 1 -> Y = 1; _ -> 2 end, Y", "typed:1:35: variable 'Y' is unbound" },
    { "{nope(X)}", "typed:1:2: function nope/1 undefined" },
    { "#s{}", "typed:1:1: record s undefined" },
    { "(#r{})#r.c", "typed:1:10: field c undefined in record r" },
    { "{X + 1} = {3}", "typed:1:4: illegal pattern" },
    { "if inc(X) -> 1 end", "typed:1:4: illegal guard expression" },
    { "if is_atom(Y = 1) -> 1 end", "typed:1:12: illegal guard expression" },
    { "a:b", "typed:1:2: illegal expression" },
  };
  g_auto (Rig) rig;

  rig_init_with_source (&rig, "-import(lists, [reverse/1]). -record(r, {a, b = [inc(0)]}).\n"
                              "inc(N) -> N + 1.\n");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *outcome = evaluate (&rig, cases[i][0]);

      g_assert_cmpstr (outcome, ==, cases[i][1]);
    }
}

void
add_machine_tests (void)
{
  g_test_add_func ("/machine/steps", test_steps);
  g_test_add_func ("/machine/watch-stops-once", test_watch_stops_once);
  g_test_add_func ("/machine/effects", test_effects);
  g_test_add_func ("/machine/interception", test_interception);
  g_test_add_func ("/machine/receive", test_receive);
  g_test_add_func ("/machine/restart", test_restart);
  g_test_add_func ("/machine/crash-keeps-frames", test_crash_keeps_frames);
  g_test_add_func ("/machine/native-stub", test_native_stub);
  g_test_add_func ("/machine/set-variable", test_set_variable);
  g_test_add_func ("/machine/set-variable-at-last-use", test_set_variable_at_last_use);
  g_test_add_func ("/machine/typed-expressions", test_typed_expressions);
}
