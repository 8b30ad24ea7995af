#include "us-phrase.h"

#include "us-compare.h"
#include "us-ets.h"
#include "us-inspect.h"
#include "us-labels.h"
#include "us-list.h"
#include "us-map.h"
#include "us-print.h"

/* Past this many bytes a text is over the limit, however wide its characters. */
#define FULL_BYTES ((gsize)4 * US_TEXT_LIMIT)

static _Thread_local UsWorld *current_world;

UsWorld *
us_phrase_use_world (UsWorld *world)
{
  UsWorld *before = current_world;

  current_world = world;
  return before;
}

/* A tuple does not say which module made it. Only the user's records are tried. */
UsTerm
us_record_find_fields (UsCode *code, UsTerm term)
{
  GPtrArray *modules = us_code_get_modules (code);
  UsTerm found = US_NONE;

  if (!us_is_tuple (term) || us_tuple_size (term) < 2 || !us_is_atom (us_tuple_get (term, 0)))
    return US_NONE;
  for (guint i = 0; i < modules->len; i++)
    {
      const UsModule *module = g_ptr_array_index (modules, i);
      UsTerm fields =
          module->library ? US_NONE : us_map_get (module->records, us_tuple_get (term, 0));

      if (fields == US_NONE || us_list_length (fields) + 1 != us_tuple_size (term))
        continue;
      /* Two records of one name and size: better no field names than wrong ones. */
      if (found != US_NONE && !us_equal (found, fields))
        return US_NONE;
      found = fields;
    }
  return found;
}

static UsTerm
get_fields (UsTerm tuple, gpointer world)
{
  return us_record_find_fields (us_world_get_code (world), tuple);
}

static gboolean
print_closure (GString *out, const UsFunction *function)
{
  const UsSite *site;
  g_autofree char *file = NULL;

  if (function->parent == NULL && !function->module->typed)
    {
      g_string_append (out, us_current_inspector != NULL ? "&" : "fun ");
      us_phrase_add_function (out, US_ATOM ("erlang"), function->name);
      g_string_append_printf (out, "/%u", function->arity);
      return TRUE;
    }
  if (function->instructions == NULL)
    return FALSE;
  site = us_code_get_site (function->module->code, function->site);
  file = g_filename_display_basename (site->file);
  g_string_append_printf (out, "#Fun<%s:%u>", file, site->span.start_line);
  return TRUE;
}

/* Without the two parts that nearly all have in common. */
static gboolean
print_reference (GString *out, UsWorld *world, UsTerm term)
{
  const UsReference *reference = us_reference (term);
  gboolean needs_number = TRUE;
  UsTerm table;

  if (reference->serial >> 32 != US_FIRST_REF >> 32)
    return FALSE;
  table = us_ets_find_name (world, term, &needs_number);
  if (table == US_NONE)
    g_string_append (out, "#Ref<");
  else
    {
      g_autofree char *name = us_phrase_name (table, US_TEXT_LIMIT);

      g_string_append_printf (out, "#Table<%s%s", name, needs_number ? " " : "");
    }
  if (needs_number)
    g_string_append_printf (out, "%u…%u", us_pid_number (reference->creator),
                            (guint32)reference->serial);
  g_string_append_c (out, '>');
  return TRUE;
}

static gboolean
print_identifier (GString *out, UsTerm term, gpointer world)
{
  const UsProcess *process =
      us_is_pid (term) ? us_world_find_process (world, us_pid_number (term)) : NULL;
  g_autofree char *label = NULL;

  if (us_function_of_fun (term) != NULL)
    return print_closure (out, us_function_of_fun (term));
  if (us_is_reference (term))
    return print_reference (out, world, term);
  if (process == NULL || process->pid != term)
    return FALSE;
  label = us_process_label (world, process);
  g_string_append_printf (out, "<%s>", label);
  return TRUE;
}

static void
add_term (GString *out, UsTerm term, gsize limit)
{
  const UsPrintNames names = { print_identifier, get_fields, current_world };

  us_term_print_named (out, term, current_world != NULL ? &names : NULL, limit);
}

char *
us_phrase_term (UsTerm term, gsize limit)
{
  GString *out = g_string_new (NULL);

  add_term (out, term, limit);
  return g_string_free (out, FALSE);
}

void
us_phrase_add_term (GString *out, UsTerm term)
{
  if (term != US_NONE && out->len <= FULL_BYTES)
    add_term (out, term, US_TEXT_LIMIT);
}

void
us_phrase_add_arguments (GString *out, const UsTerm *arguments, gsize n_arguments)
{
  g_string_append_c (out, '(');
  for (gsize i = 0; i < n_arguments; i++)
    {
      g_string_append (out, i > 0 ? ", " : "");
      if (arguments[i] == US_NONE)
        g_string_append_c (out, '_');
      us_phrase_add_term (out, arguments[i]);
    }
  g_string_append_c (out, ')');
}

char *
us_phrase_finish (GString *out)
{
  if (out->len > US_TEXT_LIMIT && g_utf8_strlen (out->str, -1) > US_TEXT_LIMIT)
    {
      g_string_truncate (out, g_utf8_offset_to_pointer (out->str, US_TEXT_LIMIT) - out->str);
      g_string_append (out, "…");
    }
  return g_string_free (out, FALSE);
}

char *
us_phrase_number (guint32 number)
{
  return g_strdup_printf ("%s%u", number >= US_SYSTEM_BASE ? "s" : "", number % US_SYSTEM_BASE);
}

char *
us_phrase_error (UsTerm reason, UsTerm stack)
{
  const UsInspector *inspector = us_current_inspector;
  g_autofree char *text =
      inspector != NULL ? inspector->describe_error (reason, stack, inspector->data) : NULL;

  return text != NULL ? us_phrase_finish (g_string_new (text)) : NULL;
}

char *
us_phrase_name (UsTerm name, gsize limit)
{
  char *text = us_term_describe (name, limit);

  if (us_current_inspector != NULL && *text == ':')
    memmove (text, text + 1, strlen (text));
  return text;
}

UsTerm
us_phrase_read_name (const char *text)
{
  gboolean is_elixir = us_current_inspector != NULL;
  gboolean is_alias = is_elixir && g_ascii_isupper (*text) && !g_str_has_prefix (text, "Elixir.");
  g_autofree char *name =
      g_strconcat (is_alias ? "Elixir." : "", text + (is_elixir && *text == ':'), NULL);

  return us_atom_try (name, strlen (name));
}

void
us_phrase_add_function (GString *out, UsTerm module, UsTerm name)
{
  if (module != US_ATOM ("erlang"))
    {
      us_phrase_add_term (out, module);
      g_string_append_c (out, us_current_inspector != NULL ? '.' : ':');
    }
  if (us_current_inspector != NULL && us_is_atom (name))
    us_function_name_inspect (out, name);
  else
    us_phrase_add_term (out, name);
}

void
us_phrase_add_argument_list (GString *out, UsTerm list)
{
  g_auto (UsTerm) arguments = us_list_length (list) >= 0 ? us_list_to_tuple (list) : US_NONE;

  if (arguments != US_NONE)
    us_phrase_add_arguments (out, us_tuple_items (arguments), us_tuple_size (arguments));
}
