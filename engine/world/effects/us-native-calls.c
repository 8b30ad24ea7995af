/* The primitives of unsend_native.erl. A context that changes in place, such as a zlib stream, is a
 * cell of the table {native, Node}, from its reference to its journal. */
#include "us-effects.h"
#include "us-journal.h"
#include "us-list.h"
#include "us-openssl.h"
#include "us-shared.h"

static void
count_work (UsTerm operation)
{
  for (guint i = 0; us_is_tuple (operation) && i < us_tuple_size (operation); i++)
    if (us_is_binary (us_tuple_get (operation, i)))
      us_meter_count_bytes (us_binary_size (us_tuple_get (operation, i)));
}

/* @args: (Kind, Operations). Returns: their answers, or US_NONE. */
static UsTerm
apply_all (const UsTerm *args)
{
  const UsNative *native = us_native_find (args[0]);
  gpointer context = native != NULL ? g_malloc0 (native->size) : NULL;
  g_auto (UsListBuilder) answers = { 0 };
  gboolean succeeded = TRUE;

  if (native == NULL)
    return US_NONE;
  US_FOR_EACH (operation, args[1])
    {
      UsTerm answer = us_native_apply (native, context, operation);

      count_work (operation);
      succeeded &= answer != US_NONE;
      us_list_builder_add (&answers, answer != US_NONE ? answer : US_NIL);
    }
  us_native_free (native, context);
  return succeeded ? us_list_builder_end (&answers, US_NIL) : US_NONE;
}

/* Even these may use random numbers, but only to hide their timing. */
static UsTerm
run (UsCall *call, const UsTerm *args)
{
  UsTerm answers;

  us_openssl_seed (0);
  answers = apply_all (args);
  return answers != US_NONE ? answers : us_call_badarg (call);
}

static UsTerm
advance (UsCall *call, const UsTerm *args)
{
  UsTerm next = us_journal_advance (us_machine_get_code (call->machine), args[0], args[1]);

  count_work (args[1]);
  return next != US_NONE ? next : us_call_badarg (call);
}

static UsTerm
run_with_random (UsAction *action, const UsTerm *args)
{
  UsTerm answers;

  us_openssl_seed (us_action_draw_seed (action));
  answers = apply_all (args);
  return answers != US_NONE ? answers : us_action_badarg (action);
}

static UsTerm
random_bytes (UsAction *action, const UsTerm *args)
{
  gsize size = us_small_value (args[0]);
  g_autofree guint8 *bytes = NULL;

  if (!us_is_small_in (args[0], 0, US_MAX_BITS / 8))
    return us_action_badarg (action);
  if (!us_action_allows (action, size))
    return US_NONE;
  bytes = g_malloc (size + 1);
  us_openssl_seed (us_action_draw_seed (action));
  us_openssl_fill_random (bytes, size);
  return us_binary_new (bytes, size);
}

static UsCell *
get_cell (UsAction *action, UsTerm reference)
{
  return us_table_cell (us_shared_get_on_node (action, US_ATOM ("native")), reference);
}

/* Returns: (transfer full): the answer, or US_NONE. */
static UsTerm
advance_cell (UsAction *action, UsCell *cell, UsTerm journal, UsTerm operation)
{
  g_auto (UsTerm) next = us_journal_advance (action->world->code, journal, operation);

  if (next == US_NONE)
    return US_NONE;
  count_work (operation);
  us_action_write (action, cell, us_term_ref (us_tuple_get (next, 1)));
  return us_term_ref (us_tuple_get (next, 0));
}

/* @args: (Kind, Operation) */
static UsTerm
open_context (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) reference = us_action_make_ref (action);
  UsTerm answer = advance_cell (action, get_cell (action, reference), args[0], args[1]);

  return answer != US_NONE ? US_TUPLE (answer, us_term_ref (reference)) : us_action_badarg (action);
}

/* @args: (Reference, Operation) */
static UsTerm
use_context (UsAction *action, const UsTerm *args)
{
  UsCell *cell = us_is_reference (args[0]) ? get_cell (action, args[0]) : NULL;
  UsTerm journal = cell != NULL ? us_action_read (action, cell) : US_NONE;
  UsTerm answer = journal != US_NONE ? advance_cell (action, cell, journal, args[1]) : US_NONE;

  return answer != US_NONE ? answer : us_native_error (US_ATOM ("badarg"));
}

static const UsBif bifs[] = {
  { "unsend_native", "run", 2, run },
  { "unsend_native", "advance", 2, advance },
  { "unsend_native", "run_with_random", 2, NULL, US_EFFECT (INPUT, run_with_random) },
  { "unsend_native", "random_bytes", 1, NULL, US_EFFECT (INPUT, random_bytes) },
  { "unsend_native", "open", 2, NULL, US_EFFECT (WRITE, open_context) },
  { "unsend_native", "use", 2, NULL, US_EFFECT (WRITE, use_context) },
};

void
us_native_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
