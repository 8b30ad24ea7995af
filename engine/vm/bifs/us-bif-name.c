/* Atoms, pids, ports, references and funs, to text and back. */
#include "us-list.h"
#include "us-machine.h"
#include "us-print.h"
#include "us-pure.h"
#include "us-text.h"

#include <string.h>

static UsTerm
bif_atom_to_list (UsCall *call, const UsTerm *args)
{
  if (!us_is_atom (args[0]))
    return us_call_badarg (call);
  return us_string_new (us_atom_name (args[0]), (gssize)us_atom_length (args[0]));
}

static gboolean
is_utf8 (UsTerm encoding)
{
  return encoding == US_ATOM ("utf8") || encoding == US_ATOM ("unicode");
}

static UsTerm
bif_atom_to_binary (UsCall *call, const UsTerm *args)
{
  if (us_is_atom (args[0]) && is_utf8 (args[1]))
    return us_binary_new (us_atom_name (args[0]), us_atom_length (args[0]));
  if (args[1] != US_ATOM ("latin1"))
    return us_call_badarg (call);

  g_auto (UsTerm) chars = bif_atom_to_list (call, args);

  return chars != US_NONE ? us_call_flatten (call, chars) : US_NONE;
}

static UsTerm
make_atom (UsCall *call, const char *name, gsize length, gboolean existing)
{
  UsTerm atom = existing ? us_atom_find (name, length) : us_atom_try (name, length);

  if (atom == US_NONE)
    return existing ? us_call_badarg (call) : us_call_system_limit (call);
  if (!existing && call->machine != NULL)
    us_machine_note_use (call->machine, US_USE_ATOM, atom);
  return atom;
}

static UsTerm
atom_from_list (UsCall *call, UsTerm list, gboolean existing)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (!us_string_append (name, list))
    return us_call_badarg (call);
  return make_atom (call, name->str, name->len, existing);
}

static UsTerm
atom_from_binary (UsCall *call, UsTerm binary, UsTerm encoding, gboolean existing)
{
  if (!us_is_binary (binary))
    return us_call_badarg (call);

  const guint8 *bytes = us_binary_data (binary);
  gsize size = us_binary_size (binary);

  if (is_utf8 (encoding) && us_utf8_validate (bytes, size))
    return make_atom (call, (const char *)bytes, size, existing);
  if (encoding != US_ATOM ("latin1"))
    return us_call_badarg (call);

  g_auto (UsTerm) chars = us_byte_list_new (bytes, MIN (size, US_MAX_ATOM_CHARS + 1));

  return atom_from_list (call, chars, existing);
}

static UsTerm
bif_list_to_atom (UsCall *call, const UsTerm *args)
{
  return atom_from_list (call, args[0], FALSE);
}

static UsTerm
bif_list_to_existing_atom (UsCall *call, const UsTerm *args)
{
  return atom_from_list (call, args[0], TRUE);
}

static UsTerm
bif_binary_to_atom (UsCall *call, const UsTerm *args)
{
  return atom_from_binary (call, args[0], args[1], FALSE);
}

static UsTerm
bif_binary_to_existing_atom (UsCall *call, const UsTerm *args)
{
  return atom_from_binary (call, args[0], args[1], TRUE);
}

static UsTerm
identifier_to_list (UsCall *call, UsTerm term, UsType type)
{
  if (us_term_type (term) != type)
    return us_call_badarg (call);

  g_autoptr (GString) text = g_string_new (NULL);

  us_identifier_print (text, term);
  return us_string_new (text->str, (gssize)text->len);
}

static UsTerm
bif_pid_to_list (UsCall *call, const UsTerm *args)
{
  return identifier_to_list (call, args[0], US_TYPE_PID);
}

static UsTerm
bif_port_to_list (UsCall *call, const UsTerm *args)
{
  return identifier_to_list (call, args[0], US_TYPE_PORT);
}

static UsTerm
bif_ref_to_list (UsCall *call, const UsTerm *args)
{
  return identifier_to_list (call, args[0], US_TYPE_REFERENCE);
}

static UsTerm
bif_fun_to_list (UsCall *call, const UsTerm *args)
{
  return identifier_to_list (call, args[0], US_TYPE_FUN);
}

/* Reads a string such as "<0.1.2>": @prefix, numbers with points between them, and ">".
 * As on the BEAM, a NUL ends it. */
static gboolean
parse_identifier (UsTerm string, const char *prefix, guint64 *numbers, guint n_numbers)
{
  g_autofree char *text = us_string_to_utf8 (string);

  if (text == NULL || !g_str_has_prefix (text, prefix) || !g_str_has_suffix (text, ">"))
    return FALSE;
  text[strlen (text) - 1] = '\0';

  g_auto (GStrv) fields = g_strsplit (text + strlen (prefix), ".", -1);

  if (g_strv_length (fields) != n_numbers)
    return FALSE;
  for (guint i = 0; i < n_numbers; i++)
    if (!g_ascii_string_to_unsigned (fields[i], 10, 0, G_MAXUINT32, &numbers[i], NULL))
      return FALSE;
  return TRUE;
}

static UsTerm
own_node (UsCall *call)
{
  return us_pid_node (us_machine_get_pid (call->machine));
}

static UsTerm
bif_list_to_pid (UsCall *call, const UsTerm *args)
{
  guint64 numbers[2];

  if (!parse_identifier (args[0], "<0.", numbers, 2) || numbers[0] >= US_SYSTEM_BASE
      || numbers[1] > G_MAXUINT32 / US_SYSTEM_BASE)
    return us_call_badarg (call);
  return us_pid_new (own_node (call), numbers[1] * US_SYSTEM_BASE + numbers[0]);
}

static UsTerm
bif_list_to_port (UsCall *call, const UsTerm *args)
{
  guint64 number;

  return parse_identifier (args[0], "#Port<0.", &number, 1) ? us_port_new (own_node (call), number)
                                                            : us_call_badarg (call);
}

static UsTerm
bif_list_to_ref (UsCall *call, const UsTerm *args)
{
  guint64 numbers[3];

  if (!parse_identifier (args[0], "#Ref<0.", numbers, 3))
    return us_call_badarg (call);
  return us_reference_new (us_pid_new (own_node (call), numbers[0]), numbers[1] << 32 | numbers[2]);
}

static const UsBif bifs[] = {
  { "erlang", "atom_to_list", 1, bif_atom_to_list },
  { "erlang", "atom_to_binary", 2, bif_atom_to_binary },
  { "erlang", "list_to_atom", 1, bif_list_to_atom },
  { "erlang", "list_to_existing_atom", 1, bif_list_to_existing_atom },
  { "erlang", "binary_to_atom", 2, bif_binary_to_atom },
  { "erlang", "binary_to_existing_atom", 2, bif_binary_to_existing_atom },
  { "erlang", "pid_to_list", 1, bif_pid_to_list },
  { "erlang", "port_to_list", 1, bif_port_to_list },
  { "erlang", "ref_to_list", 1, bif_ref_to_list },
  { "erlang", "fun_to_list", 1, bif_fun_to_list },
  { "erlang", "list_to_pid", 1, bif_list_to_pid },
  { "erlang", "list_to_port", 1, bif_list_to_port },
  { "erlang", "list_to_ref", 1, bif_list_to_ref },
};

US_DEFINE_BIF_TABLE (name, bifs);
