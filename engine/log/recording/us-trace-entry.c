#include "us-trace-entry.h"

#include "us-bits.h"
#include "us-list.h"
#include "us-notes.h"

#define MAX_ARITY 255

/* A letter for each field after the tag; see has_type(). */
static const struct
{
  const char *tag;
  const char *fields;
} entries[] = {
  { "op", "aaa_do" },   { "call", "aalo" }, { "unportable", "aalo" }, { "message", "_" },
  { "spawn", "psi" },   { "exit", "_" },    { "arrived", "_i" },      { "returned", "_" },
  { "halt", "_" },      { "adopt", "pc" },  { "unfinished", "aai" },  { "made", "r" },
  { "printed", "wab" }, { "linked", "_a" }, { "exposed", "" },        { "started", "p" },
  { "broken", "ab" },   { "ended", "e" },   { "reached", "a" },       { "behaviour", "" },
};

static gboolean
is_arguments (UsTerm term)
{
  return us_list_length (term) >= 0 && us_list_length (term) <= MAX_ARITY;
}

static gboolean
is_outcome (UsTerm term)
{
  return us_is_record (term, US_ATOM ("ok"), 2) || us_is_record (term, US_ATOM ("error"), 3)
         || us_is_record (term, US_ATOM ("exit"), 3) || us_is_record (term, US_ATOM ("throw"), 3);
}

static gboolean
is_call (UsTerm term)
{
  return us_is_tuple_of (term, 3) && us_is_atom (us_tuple_get (term, 0))
         && us_is_atom (us_tuple_get (term, 1)) && is_arguments (us_tuple_get (term, 2));
}

static gboolean
has_type (UsTerm term, char type)
{
  switch (type)
    {
    case 'a':
      return us_is_atom (term);
    case 'b':
      return us_is_binary (term);
    case 'c':
      return is_call (term);
    case 'd': /* arguments, or their digest */
      return us_is_small (term) || is_arguments (term);
    case 'e': /* an ending */
      return us_is_atom (term)
             || (us_is_tuple_of (term, 2) && us_is_binary (us_tuple_get (term, 1)));
    case 'i':
      return us_is_small (term);
    case 'l':
      return is_arguments (term);
    case 'o':
      return is_outcome (term);
    case 'p':
      return us_is_pid (term);
    case 'r':
      return us_is_reference (term);
    case 's': /* the result of a spawn */
      return us_is_pid (term) || us_is_tuple_of (term, 2);
    case 'w': /* a stream */
      return term == US_ATOM ("stdout") || term == US_ATOM ("stderr");
    default:
      return TRUE;
    }
}

/* The linking of notes looks into the arguments of these. */
static gboolean
has_needed_arguments (UsTerm op)
{
  UsTerm name = us_tuple_get (op, US_NOTED_NAME);
  UsTerm arguments = us_tuple_get (op, US_NOTED_ARGUMENTS);

  if (name == US_ATOM ("start_timer"))
    return us_list_length (arguments) == 4 && us_is_small (us_head (arguments));
  return us_is_cons (arguments)
         || (name != US_ATOM ("unlink") && name != US_ATOM ("cancel_timer")
             && name != US_ATOM ("read_timer"));
}

static const char *
find_fields (UsTerm tag)
{
  for (gsize i = 0; us_is_atom (tag) && i < G_N_ELEMENTS (entries); i++)
    if (g_str_equal (us_atom_name (tag), entries[i].tag))
      return entries[i].fields;
  return NULL;
}

gboolean
us_trace_entry_is_valid (UsTerm term)
{
  const char *fields =
      us_is_tuple (term) && us_tuple_size (term) > 0 ? find_fields (us_tuple_get (term, 0)) : NULL;

  if (fields == NULL || us_tuple_size (term) != 1 + strlen (fields))
    return FALSE;
  for (gsize i = 0; fields[i] != '\0'; i++)
    if (!has_type (us_tuple_get (term, i + 1), fields[i]))
      return FALSE;
  return us_tuple_get (term, 0) != US_ATOM ("op") || has_needed_arguments (term);
}
