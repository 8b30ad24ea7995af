#include "us-probe.h"

#include "us-compare.h"
#include "us-frames.h"
#include "us-language.h"
#include "us-list.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-typed.h"

#include <glib/gi18n-lib.h>

#define MAX_STEPS 1000000
#define CACHE_KEY "us-probes"
#define MAX_BYTES (64 << 20)

static UsTerm
compile_at (const UsSite *site, const char *text, GError **error)
{
  g_auto (UsTerm) names = us_site_list_variables (site);

  return us_typed_compile_at (site, names, text, "expression", error);
}

/* Compiled code is never freed, and the window asks for the same text after every move.
 * @site: (nullable): NULL for a pattern */
static UsTerm
compile_once (UsCode *code, const UsSite *site, const char *text, GError **error)
{
  GHashTable *cache = g_dataset_get_data (code, CACHE_KEY);
  g_autofree char *key = g_strdup_printf ("%p %s", (const void *)site, text);
  UsTerm fun;

  if (cache == NULL)
    {
      cache = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, us_pointer_unref);
      g_dataset_set_data_full (code, CACHE_KEY, cache, (GDestroyNotify)g_hash_table_unref);
    }
  fun = US_POINTER_TO_TERM (g_hash_table_lookup (cache, key));
  if (fun == US_NONE)
    {
      fun = site != NULL ? compile_at (site, text, error)
                         : us_typed_compile_pattern (code, text, error);
      if (fun != US_NONE)
        g_hash_table_insert (cache, g_steal_pointer (&key), US_TERM_TO_POINTER (fun));
    }
  return us_term_ref (fun);
}

UsTerm
us_probe_compile_pattern (UsCode *code, const char *text, GError **error)
{
  return compile_once (code, NULL, text, error);
}

UsTerm
us_probe_compile_at (const UsSite *site, const char *text, GError **error)
{
  return compile_once (site->function->module->code, site, text, error);
}

/* Returns: (transfer none): where it ended, needed the world, or ran out of steps. */
static const UsStop *
run_alone (UsWorld *world, UsMachine *machine)
{
  for (;;)
    {
      const UsStop *stop =
          us_machine_run_within (machine, MAX_STEPS, us_term_live_bytes () + MAX_BYTES);

      if (stop->status == US_MACHINE_LOAD && us_world_ensure_loaded (world, stop->module, NULL))
        continue;
      if (stop->status != US_MACHINE_LIMIT || us_machine_get_work (machine) >= MAX_STEPS)
        return stop;
    }
}

gboolean
us_probe_holds (UsWorld *world, UsTerm pid, UsTerm fun, UsTerm arguments)
{
  g_autoptr (UsMachine) machine = us_machine_new (us_world_get_code (world), pid, fun, arguments);
  const UsStop *stop = run_alone (world, machine);

  if (stop->status != US_MACHINE_FINISHED)
    return FALSE;
  if (us_world_get_language (world)->has_truthy_values)
    return stop->value != US_FALSE && stop->value != US_ATOM ("nil");
  return stop->value == US_TRUE;
}

UsTerm
us_probe_evaluate (UsWorld *world, const UsMachine *machine, const char *text, GError **error)
{
  UsFrame frame;

  us_machine_find_own_frame (machine, &frame);

  g_auto (UsTerm) fun = us_probe_compile_at (frame.site, text, error);
  g_auto (UsTerm) names = us_site_list_variables (frame.site);
  g_auto (UsTerm) values = us_frame_list_values (&frame, names);

  if (fun == US_NONE)
    return US_NONE;

  g_autoptr (UsMachine) probe =
      us_machine_new (us_world_get_code (world), us_machine_get_pid (machine), fun, values);
  g_autofree char *reason = NULL;
  const UsStop *stop;

  us_machine_copy_dictionary (probe, machine);
  stop = run_alone (world, probe);
  if (stop->status == US_MACHINE_FINISHED)
    return us_term_ref (stop->value);
  if (stop->status == US_MACHINE_CRASHED)
    {
      reason = us_term_describe (stop->value, US_TEXT_LIMIT);
      g_set_error (error, US_ERROR, US_ERROR_REFUSED, _ ("It raises %s."), reason);
    }
  else
    g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED,
                         _ ("It takes too long, or needs more than variables and pure functions."));
  return US_NONE;
}

gboolean
us_probe_matches (UsWorld *world, UsTerm pattern, UsTerm term)
{
  g_auto (UsTerm) arguments = term != US_NONE ? US_LIST (us_term_ref (term)) : US_NONE;

  return term != US_NONE
         && us_probe_holds (world, us_world_get_entry (world)->pid, pattern, arguments);
}
