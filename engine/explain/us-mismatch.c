#include "us-mismatch.h"

#include "us-compare.h"
#include "us-compiler.h"
#include "us-event-text.h"
#include "us-frames.h"
#include "us-list.h"
#include "us-map.h"
#include "us-native-record.h"
#include "us-phrase.h"

#include <glib/gi18n-lib.h>

#define TERM_LIMIT 60

/* One clause's pattern, in the abstract format, being laid over the message. */
typedef struct
{
  const UsFrame *frame;
  UsTerm bound;    /* a map of the variables that the pattern has bound so far */
  guint fitted;    /* how many of its parts fit */
  gboolean unsure; /* it has a part that is not looked into, such as a binary's segments */
  char *wanted;    /* of the first part that does not fit */
  UsTerm found;
} Fitting;

static gboolean fit (Fitting *self, UsTerm pattern, UsTerm term);

static void
fitting_clear (Fitting *self)
{
  us_term_unref (self->bound);
  g_free (self->wanted);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fitting, fitting_clear)

/* @wanted: (transfer full). Returns: FALSE */
static gboolean
miss (Fitting *self, char *wanted, UsTerm found)
{
  self->wanted = wanted;
  self->found = found;
  return FALSE;
}

static UsTerm
get_shown_name (const Fitting *self, UsTerm name)
{
  return us_forms_show_variable (us_module_get_forms (self->frame->site->function->module), name)
             ?: name;
}

static UsTerm
get_variable (Fitting *self, UsTerm name)
{
  UsTerm value = us_map_get (self->bound, name);

  return value != US_NONE ? value : us_frame_lookup (self->frame, name);
}

/* Returns: (transfer none): the value of a literal or of a bound variable, else US_NONE. */
static UsTerm
get_constant (Fitting *self, UsTerm node)
{
  UsTerm tag = us_tuple_get (node, 0);

  if (tag == US_ATOM ("nil"))
    return US_NIL;
  if (tag == US_ATOM ("var"))
    return get_variable (self, us_tuple_get (node, 2));
  if (tag == US_ATOM ("atom") || tag == US_ATOM ("integer") || tag == US_ATOM ("char")
      || tag == US_ATOM ("float") || tag == US_ATOM ("string"))
    return us_tuple_get (node, 2);
  return US_NONE;
}

static gboolean
fit_constant (Fitting *self, UsTerm pattern, UsTerm constant, UsTerm term)
{
  g_autofree char *text = NULL;

  if (us_equal (constant, term))
    {
      /* An equal tag says more about which clause was meant than a tuple of the right size. */
      self->fitted += 2;
      return TRUE;
    }
  text = us_phrase_term (constant, TERM_LIMIT);
  if (us_tuple_get (pattern, 0) != US_ATOM ("var"))
    return miss (self, g_steal_pointer (&text), term);
  return miss (self,
               g_strdup_printf (_ ("%s, which is %s"),
                                us_atom_name (get_shown_name (self, us_tuple_get (pattern, 2))),
                                text),
               term);
}

static gboolean
fit_tuple (Fitting *self, UsTerm elements, UsTerm term)
{
  guint size = us_list_length (elements);
  guint position = 0;

  if (!us_is_tuple_of (term, size))
    {
      if (size > 0 && us_is_tuple (term) && us_tuple_size (term) > 0
          && get_constant (self, us_head (elements)) == us_tuple_get (term, 0))
        self->fitted += 2;
      return miss (self,
                   g_strdup_printf (
                       ngettext ("a tuple of %u element", "a tuple of %u elements", size), size),
                   term);
    }
  self->fitted++;
  US_FOR_EACH (element, elements)
    {
      if (!fit (self, element, us_tuple_get (term, position++)))
        return FALSE;
    }
  return TRUE;
}

/* @record: Name, {Module, Name} or []. Whether the fields may be read here is not looked into. */
static gboolean
fit_native_record (Fitting *self, UsTerm record, UsTerm fields, UsTerm term)
{
  UsTerm module = us_is_tuple (record) ? us_tuple_get (record, 0) : US_NONE;
  UsTerm name = us_is_tuple (record) ? us_tuple_get (record, 1) : record;

  if (!us_is_native_record (term) || (name != US_NIL && name != us_native_record_name (term))
      || (module != US_NONE && module != us_native_record_module (term)))
    return miss (self,
                 g_strdup_printf ("#%s%s%s{}", module != US_NONE ? us_atom_name (module) : "",
                                  module != US_NONE ? ":" : "",
                                  name != US_NIL ? us_atom_name (name) : "_"),
                 term);
  self->fitted += 3;
  self->unsure = TRUE;
  US_FOR_EACH (field, fields)
    {
      UsTerm key = us_tuple_get (us_tuple_get (field, 2), 2);
      UsTerm value = us_native_record_get (term, key);

      if (value == US_NONE)
        return miss (self, g_strdup_printf (_ ("a record with the field %s"), us_atom_name (key)),
                     term);
      if (!fit (self, us_tuple_get (field, 3), value))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fit_record (Fitting *self, UsTerm name, UsTerm fields, UsTerm term)
{
  UsTerm names = us_map_get (self->frame->site->function->module->records, name);
  guint position = 0;

  if (names == US_NONE)
    return fit_native_record (self, name, fields, term);
  if (!us_is_record (term, name, us_list_length (names) + 1))
    return miss (self, g_strdup_printf ("#%s{}", us_atom_name (name)), term);
  self->fitted += 3;
  US_FOR_EACH (field_name, names)
    {
      position++;
      US_FOR_EACH (field, fields)
        {
          UsTerm key = us_tuple_get (field, 2);

          self->unsure |= us_tuple_get (key, 0) == US_ATOM ("var");
          if (us_tuple_get (key, 2) == field_name
              && !fit (self, us_tuple_get (field, 3), us_tuple_get (term, position)))
            return FALSE;
        }
    }
  return TRUE;
}

static gboolean
fit_map (Fitting *self, UsTerm fields, UsTerm term)
{
  if (!us_is_map (term))
    return miss (self, g_strdup (_ ("a map")), term);
  self->fitted++;
  US_FOR_EACH (field, fields)
    {
      UsTerm key = get_constant (self, us_tuple_get (field, 2));
      g_autofree char *text = key != US_NONE ? us_phrase_term (key, TERM_LIMIT) : NULL;

      if (key == US_NONE)
        self->unsure = TRUE;
      else if (us_map_get (term, key) == US_NONE)
        return miss (self, g_strdup_printf (_ ("a map with the key %s"), text), term);
      else if (!fit (self, us_tuple_get (field, 3), us_map_get (term, key)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fit (Fitting *self, UsTerm pattern, UsTerm term)
{
  const UsTerm *parts = us_tuple_items (pattern);
  UsTerm constant = get_constant (self, pattern);

  if (constant != US_NONE)
    return fit_constant (self, pattern, constant, term);
  if (parts[0] == US_ATOM ("tuple"))
    return fit_tuple (self, parts[2], term);
  if (parts[0] == US_ATOM ("record"))
    return fit_record (self, parts[2], parts[3], term);
  if (parts[0] == US_ATOM ("map"))
    return fit_map (self, parts[2], term);
  if (parts[0] == US_ATOM ("match"))
    return fit (self, parts[2], term) && fit (self, parts[3], term);
  if (parts[0] == US_ATOM ("cons"))
    return us_is_cons (term)
               ? fit (self, parts[2], us_head (term)) && fit (self, parts[3], us_tail (term))
               : miss (self, g_strdup (_ ("a list that is not empty")), term);
  if (parts[0] == US_ATOM ("bin") && us_term_type (term) != US_TYPE_BITS)
    return miss (self, g_strdup (_ ("a binary")), term);
  if (parts[0] != US_ATOM ("var"))
    self->unsure = TRUE;
  else if (parts[2] != US_ATOM ("_"))
    us_term_replace (&self->bound, us_map_put (self->bound, parts[2], term));
  return TRUE;
}

/* An envelope is known by its word. */
static char *
describe_found (UsTerm message, UsTerm found)
{
  UsTerm content = message;
  const char *word = us_message_unwrap (&content);

  if (word == NULL || (found != message && found != us_tuple_get (message, 0)))
    return us_phrase_term (found, TERM_LIMIT);
  /* Translators: %s is call, cast or reply, as OTP names them. */
  return g_strdup_printf (_ ("a %s"), word);
}

static char *
explain_clause (const UsFrame *frame, UsTerm clause, guint number, UsTerm message, guint *fitted)
{
  g_auto (Fitting) fitting = { frame, us_map_new (0, NULL) };
  gboolean guarded = us_tuple_get (clause, 3) != US_NIL;
  g_autofree char *found = NULL;

  if (!fit (&fitting, us_head (us_tuple_get (clause, 2)), message))
    {
      *fitted = fitting.fitted;
      found = describe_found (message, fitting.found);
      return g_strdup_printf (_ ("clause %u wants %s, not %s"), number, fitting.wanted, found);
    }
  *fitted = G_MAXUINT;
  if (!fitting.unsure && guarded)
    return g_strdup_printf (_ ("the guard of clause %u fails"), number);
  return g_strdup_printf (guarded ? _ ("it fails the pattern or the guard of clause %u")
                                  : _ ("it does not fit the pattern of clause %u"),
                          number);
}

/* The user has never seen the clauses of OTP's receive. */
static char *
explain_library_wait (const UsMachine *machine, const UsModule *module)
{
  UsFrame frame;
  guint level = us_machine_find_own_frame (machine, &frame);

  if (module->name == US_ATOM ("gen"))
    return g_strdup (_ ("the receiver is waiting for the reply to its own call"));
  if (level > 0 && us_machine_get_frame (machine, level - 1, &frame))
    module = frame.site->function->module;
  return g_strdup_printf (_ ("the receiver is waiting for something else, inside %s"),
                          us_atom_name (module->name));
}

char *
us_machine_explain_mismatch (const UsMachine *machine, UsTerm message)
{
  UsFrame frame = us_machine_get_top_frame (machine);
  char *best = NULL;
  guint best_fitted = 0;
  guint number = 0;

  if (us_site_is_library (frame.site) && frame.site->clauses != US_NIL)
    return explain_library_wait (machine, frame.site->function->module);
  US_FOR_EACH (clause, frame.site->clauses)
    {
      guint fitted;
      g_autofree char *why = explain_clause (&frame, clause, ++number, message, &fitted);

      if (best == NULL || fitted > best_fitted)
        {
          g_free (best);
          best = g_steal_pointer (&why);
          best_fitted = fitted;
        }
    }
  return best != NULL ? best : g_strdup (_ ("the receive has no clause, and only waits"));
}
