#include "us-disk-text.h"

#include "us-phrase.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

/* A result's list of names is cut long before this. */
#define MAX_NAMES US_TEXT_LIMIT

gboolean
us_event_is_disk_call (const UsEvent *event)
{
  return (event->flags & US_EVENT_DETAILED) && us_is_tuple (event->detail)
         && us_tuple_size (event->detail) >= 2
         && us_tuple_get (event->detail, 0) == US_ATOM ("unsend_file");
}

static gboolean
writes_bytes (UsTerm name)
{
  return name == US_ATOM ("write") || name == US_ATOM ("pwrite") || name == US_ATOM ("write_file");
}

UsTerm
us_disk_call_get_bytes (const UsEvent *event)
{
  UsTerm name = event->kind == US_KIND_FILE_WRITE ? us_tuple_get (event->detail, 1) : US_NONE;

  return writes_bytes (name) ? us_tuple_get (event->detail, name == US_ATOM ("pwrite") ? 4 : 3)
                             : US_NONE;
}

/* Returns: (transfer full): @term, or a string if it is a path or an open file. */
static UsTerm
spell_path (UsTerm term)
{
  if (us_is_tuple_of (term, 2) && us_is_reference (us_tuple_get (term, 0)))
    term = us_tuple_get (term, 1);
  if (us_is_binary (term) && us_utf8_validate (us_binary_data (term), us_binary_size (term)))
    return us_string_new ((const char *)us_binary_data (term), (gssize)us_binary_size (term));
  return us_term_ref (term);
}

/* Returns: (transfer full): what to show for the @value of {ok, Value}. */
static UsTerm
spell_value (UsTerm name, UsTerm value)
{
  g_auto (UsListBuilder) names = { 0 };
  guint n_names = 0;

  if (us_is_tuple (value) && us_tuple_size (value) > 2)
    return US_TUPLE (us_term_ref (us_tuple_get (value, 2)), us_term_ref (us_tuple_get (value, 1)));
  if (name == US_ATOM ("read_link") || name == US_ATOM ("get_cwd"))
    return spell_path (value);
  if (name != US_ATOM ("list_dir"))
    return us_term_ref (value);
  US_FOR_EACH (item, value)
    if (n_names++ < MAX_NAMES)
      us_list_builder_add (&names, spell_path (item));
  return us_list_builder_end (&names, US_NIL);
}

static void
add_result (GString *out, UsTerm name, UsTerm result)
{
  gboolean is_ok = us_is_tuple (result) && us_tuple_size (result) >= 2
                   && us_tuple_get (result, 0) == US_ATOM ("ok");
  g_auto (UsTerm) shown =
      is_ok ? US_TUPLE (US_ATOM ("ok"), spell_value (name, us_tuple_get (result, 1)))
            : us_term_ref (result);

  if (us_is_record (result, US_ATOM ("begun"), 2))
    {
      /* Translators: a call that writes a file comes before. */
      g_string_append_printf (out, " %s", _ ("first empties it"));
      return;
    }
  if (result == US_ATOM ("ok") || (is_ok && name == US_ATOM ("open")))
    return;
  g_string_append (out, " = ");
  us_phrase_add_term (out, shown);
}

void
us_disk_call_add_text (GString *out, const UsEvent *event)
{
  UsTerm name = us_tuple_get (event->detail, 1);
  guint n_args = us_tuple_size (event->detail) - 2;
  g_autoptr (GArray) args = us_term_array_new ();

  if (name == US_ATOM ("read_times"))
    {
      g_string_append (out, _ ("read the times of a file"));
      return;
    }
  if (name == US_ATOM ("write_file"))
    n_args = 2;
  for (guint i = 0; i < n_args; i++)
    {
      UsTerm arg = us_tuple_get (event->detail, 2 + i);

      us_term_array_add (args, i > 0 && writes_bytes (name) ? us_term_ref (arg) : spell_path (arg));
    }
  g_string_append_printf (out, "file:%s", us_atom_name (name));
  us_phrase_add_arguments (out, (const UsTerm *)args->data, n_args);
  add_result (out, name, event->value);
}
