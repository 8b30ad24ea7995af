#include "us-test-failure.h"

#include "us-crash.h"
#include "us-list.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-proplist.h"
#include "us-test-report.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

#define MAX_SUMMARY 160
#define MAX_DETAIL 4000

/* assert.hrl raises {assertKind, [{Key, Value}]}. Returns: (nullable) */
static char *
describe_assertion (UsTerm reason, gsize limit)
{
  UsTerm facts = us_is_tuple_of (reason, 2) && us_is_atom (us_tuple_get (reason, 0))
                     ? us_tuple_get (reason, 1)
                     : US_NIL;
  g_autofree char *expression = us_string_to_utf8 (us_proplist_get (facts, "expression", US_NIL));
  g_autofree char *pattern = us_string_to_utf8 (us_proplist_get (facts, "pattern", US_NIL));
  UsTerm expected = us_proplist_get (facts, "expected", US_NONE);
  UsTerm value = us_proplist_get (facts, "value", US_NONE);
  g_autofree char *wanted = NULL;
  g_autofree char *got = NULL;

  if (value == US_NONE || expression == NULL || pattern == NULL
      || (expected == US_NONE && us_tuple_get (reason, 0) != US_ATOM ("assertMatch")))
    return NULL;
  got = us_term_describe (value, limit);
  if (us_tuple_get (reason, 0) == US_ATOM ("assert"))
    return g_strdup_printf (_ ("assert: %s is %s"), expression, got);
  wanted = expected != US_NONE ? us_term_describe (expected, limit) : g_steal_pointer (&pattern);
  return g_strdup_printf (_ ("%s: expected %s, got %s"), us_atom_name (us_tuple_get (reason, 0)),
                          wanted, got);
}

/* @text: (nullable) (transfer full) */
static char *
shorten (char *text, gsize limit)
{
  if (text != NULL && g_utf8_strlen (text, -1) > (glong)limit)
    {
      g_autofree char *whole = text;
      g_autofree char *start = g_utf8_substring (whole, 0, (glong)limit - 1);

      return g_strconcat (start, "…", NULL);
    }
  return text;
}

static char *
describe (const UsEvent *event, gsize limit)
{
  UsTerm ending = us_event_get_ending (event);
  char *assertion = describe_assertion (us_tuple_get (ending, 1), limit)
                        ?: shorten (us_exit_describe_error (event), limit);
  g_autofree char *reason =
      assertion == NULL ? us_term_describe (us_tuple_get (ending, 1), limit) : NULL;

  return assertion != NULL
             ? assertion
             : g_strconcat (us_tuple_get (ending, 0) == US_ATOM ("throw") ? "throw " : "", reason,
                            NULL);
}

/* It is mostly of a dependency that has not been fetched. Returns: (nullable) */
static char *
describe_undefined (const UsEvent *event)
{
  UsTerm stack = us_exit_get_stack (event);
  UsTerm call = us_is_cons (stack) ? us_head (stack) : US_NIL;

  if (us_tuple_get (us_event_get_ending (event), 1) != US_ATOM ("undef")
      || !us_is_tuple_of (call, 4) || !us_is_atom (us_tuple_get (call, 0))
      || !us_is_atom (us_tuple_get (call, 1)) || us_list_length (us_tuple_get (call, 2)) < 0)
    return NULL;
  return g_strdup_printf ("undef: %s:%s/%u", us_atom_name (us_tuple_get (call, 0)),
                          us_atom_name (us_tuple_get (call, 1)),
                          (guint)us_list_length (us_tuple_get (call, 2)));
}

char *
us_test_failure_summarize (const UsEvent *event)
{
  return describe_undefined (event) ?: describe (event, MAX_SUMMARY);
}

char *
us_test_failure_detail (const UsEvent *event, const char *indent)
{
  g_autofree char *summary = describe (event, MAX_SUMMARY);
  g_autofree char *whole = describe (event, MAX_DETAIL);
  GString *out = g_string_new (NULL);

  if (!g_str_equal (summary, whole))
    g_string_append_printf (out, "%s%s\n", indent, whole);
  US_FOR_EACH (entry, us_exit_get_stack (event))
    {
      g_autofree char *text = us_stack_entry_describe (entry);

      g_string_append_printf (out, "%s%s\n", indent, text);
    }
  return g_string_free (out, FALSE);
}
