#include "us-print.h"
#include "us-inspect.h"
#include "us-map-order.h"
#include "us-number.h"
#include "us-text.h"
#include "us-walk.h"

#include <string.h>

typedef struct
{
  GString *out;
  gboolean readable;
  gsize limit;
  gsize counted_bytes;       /* the text up to here has been counted */
  const UsPrintNames *names; /* may be NULL */
  gsize n_chars;
  UsWalk walk;
  GPtrArray *reordered; /* the entries of large maps; may be NULL */
} Printer;

/* Returns: how many more characters it would take to pass the limit. */
static gsize
room (Printer *self)
{
  for (; self->counted_bytes < self->out->len; self->counted_bytes++)
    self->n_chars += (self->out->str[self->counted_bytes] & 0xc0) != 0x80;
  return self->n_chars > self->limit ? 0 : self->limit - self->n_chars + 1;
}

static gboolean
is_printable (gint64 c)
{
  return (c >= ' ' && c <= '~') || (c >= 0xa0 && c <= 0xff) || (c >= '\b' && c <= '\r')
         || c == '\033';
}

static void
print_char (GString *out, gunichar c, gunichar quote, gboolean unicode)
{
  static const char controls[] = "\b\t\n\v\f\r\033\177";
  const char *control = c > 0 && c < 0x80 ? strchr (controls, (int)c) : NULL;

  if (c == quote || c == '\\')
    g_string_append_printf (out, "\\%c", (char)c);
  else if (control != NULL)
    g_string_append_printf (out, "\\%c", "btnvfred"[control - controls]);
  else if (c < ' ' || (c >= 0x80 && c < 0xa0))
    g_string_append_printf (out, "\\%03o", c);
  else if (c > 0xff && !unicode)
    g_string_append_printf (out, "\\x{%X}", c);
  else
    g_string_append_unichar (out, c);
}

static gboolean
is_reserved_word (const char *name)
{
  static const char *const words[] = { "after", "and",  "andalso", "band",   "begin",   "bnot",
                                       "bor",   "bsl",  "bsr",     "bxor",   "case",    "catch",
                                       "cond",  "div",  "end",     "fun",    "if",      "let",
                                       "not",   "of",   "or",      "orelse", "receive", "rem",
                                       "try",   "when", "xor",     NULL };

  return g_strv_contains (words, name)
         || (us_otp_release >= 27 && (g_str_equal (name, "maybe") || g_str_equal (name, "else")));
}

static gboolean
needs_quotes (const char *name, gsize length)
{
  for (const char *next = name; next < name + length; next = g_utf8_next_char (next))
    {
      gunichar c = g_utf8_get_char (next);
      gboolean is_lower = (c >= 'a' && c <= 'z') || (c >= 0xdf && c <= 0xff && c != 0xf7);
      gboolean is_upper = (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7);
      gboolean may_follow = is_upper || (c >= '0' && c <= '9') || c == '_' || c == '@';

      if (!is_lower && (next == name || !may_follow))
        return TRUE;
    }
  return length == 0 || is_reserved_word (name);
}

static void
print_atom (GString *out, UsTerm atom, gboolean unicode)
{
  const char *name = us_atom_name (atom);
  gsize length = us_atom_length (atom);

  if (!needs_quotes (name, length))
    {
      g_string_append (out, name);
      return;
    }
  g_string_append_c (out, '\'');
  for (const char *next = name; next < name + length; next = g_utf8_next_char (next))
    print_char (out, g_utf8_get_char (next), '\'', unicode);
  g_string_append_c (out, '\'');
}

static void
print_fun (GString *out, const UsFun *fun)
{
  if (fun->code != NULL)
    {
      g_string_append_printf (out, "#Fun<%s.%u.%u>", us_atom_name (fun->module), fun->index,
                              us_atom_hash (fun->module) >> 1);
      return;
    }
  g_string_append (out, "fun ");
  print_atom (out, fun->module, TRUE);
  g_string_append_c (out, ':');
  print_atom (out, fun->name, TRUE);
  g_string_append_printf (out, "/%u", fun->arity);
}

void
us_identifier_print (GString *out, UsTerm term)
{
  if (us_is_fun (term))
    print_fun (out, us_fun (term));
  else if (us_is_port (term))
    g_string_append_printf (out, "#Port<0.%u>", us_port_number (term));
  else if (us_is_pid (term))
    g_string_append_printf (out, "<0.%u.%u>", us_pid_number (term) % US_SYSTEM_BASE,
                            us_pid_number (term) / US_SYSTEM_BASE);
  else
    g_string_append_printf (out, "#Ref<0.%u.%u.%u>", us_pid_number (us_reference (term)->creator),
                            (guint32)(us_reference (term)->serial >> 32),
                            (guint32)us_reference (term)->serial);
}

/* Only the part that will be shown decides whether a list or a binary is text. */
static gboolean
print_as_string (Printer *self, UsTerm list)
{
  gsize max_chars = room (self);
  UsTerm end = list;

  for (; us_is_cons (end) && max_chars > 0; end = us_tail (end), max_chars--)
    if (!us_is_small (us_head (end)) || !is_printable (us_small_value (us_head (end))))
      return FALSE;
  if (!us_is_list (end))
    return FALSE;

  g_string_append_c (self->out, '"');
  for (; list != end; list = us_tail (list))
    print_char (self->out, us_small_value (us_head (list)), '"', TRUE);
  g_string_append_c (self->out, '"');
  return TRUE;
}

static gboolean
print_bytes_as_string (Printer *self, const guint8 *bytes, gsize size, gboolean utf8)
{
  gsize start = self->out->len;
  gsize max_chars = room (self);
  gboolean has_wide = FALSE;

  g_string_append_c (self->out, '"');
  for (gsize i = 0; i < size && max_chars > 0; max_chars--)
    {
      gunichar c = bytes[i];
      int length = utf8 ? us_utf8_decode (bytes + i, size - i, &c) : 1;

      if (length <= 0 || !is_printable (c))
        {
          g_string_truncate (self->out, start);
          return length <= 0 && print_bytes_as_string (self, bytes, size, FALSE);
        }
      print_char (self->out, c, '"', TRUE);
      has_wide |= length > 1;
      i += length;
    }
  g_string_append (self->out, has_wide ? "\"/utf8" : "\"");
  return TRUE;
}

/* By hand: printf is slow, and a binary may have millions of bytes. */
static void
append_byte (GString *out, guint8 byte, gboolean after_comma)
{
  if (after_comma)
    g_string_append_c (out, ',');
  for (guint unit = 100; unit > 0; unit /= 10)
    if (byte >= unit || unit == 1)
      g_string_append_c (out, (char)('0' + byte / unit % 10));
}

static void
print_bits (Printer *self, UsTerm bits)
{
  const guint8 *bytes = us_binary_data (bits);
  gsize size = us_binary_size (bits);
  guint odd = us_bits_size (bits) % 8;

  g_string_append (self->out, "<<");
  if (!self->readable || size == 0 || odd != 0 || !print_bytes_as_string (self, bytes, size, TRUE))
    for (gsize i = 0; i < size && room (self) > 0; i++)
      append_byte (self->out, bytes[i], i > 0);
  if (odd != 0)
    g_string_append_printf (self->out, "%s%u:%u", size > 0 ? "," : "", us_bits_get_odd (bits), odd);
  g_string_append (self->out, ">>");
}

static void
open_term (Printer *self, UsTerm term, const char *bracket)
{
  g_string_append (self->out, bracket);
  us_walk_push (&self->walk, (UsVisit){ term, term });
}

/* The exact text has a large map in the BEAM's order, unless sorting would outlast the limit. */
static void
open_map (Printer *self, UsTerm map)
{
  open_term (self, map, "#{");
  if (self->readable || us_map_size (map) <= US_MAP_MAX_FLAT || us_map_size (map) > room (self))
    return;

  UsPair *pairs = us_map_get_pairs (map, US_MAP_ORDER_ITERATOR);

  if (self->reordered == NULL)
    self->reordered = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->reordered, pairs);
  us_walk_top (&self->walk)->mode = self->reordered->len;
}

/* Its first child, the definition, is not printed. */
static void
open_native_record (Printer *self, UsTerm record)
{
  g_string_append_c (self->out, '#');
  print_atom (self->out, us_native_record_module (record), self->readable);
  g_string_append_c (self->out, ':');
  print_atom (self->out, us_native_record_name (record), self->readable);
  open_term (self, record, "{");
  us_walk_top (&self->walk)->next = 1;
}

/* A record's visit has the names of the fields that remain as its other term, and a mode of 1. */
static void
open_tuple (Printer *self, UsTerm tuple)
{
  UsTerm fields =
      self->names != NULL ? self->names->get_fields (tuple, self->names->data) : US_NONE;

  if (fields == US_NONE)
    {
      open_term (self, tuple, "{");
      return;
    }
  g_string_append_c (self->out, '#');
  print_atom (self->out, us_tuple_get (tuple, 0), TRUE);
  g_string_append_c (self->out, '{');
  us_walk_push (&self->walk, (UsVisit){ tuple, fields, .next = 1, .mode = 1 });
}

static void
print_identifier (Printer *self, UsTerm term)
{
  if (self->names == NULL || !self->names->print_identifier (self->out, term, self->names->data))
    us_identifier_print (self->out, term);
}

static UsTerm
get_child (Printer *self, const UsVisit *visit, guint32 index)
{
  if (visit->mode == 0)
    return us_term_get_child (visit->term, index);

  const UsPair *pairs = g_ptr_array_index (self->reordered, visit->mode - 1);

  return index % 2 == 0 ? pairs[index / 2].key : pairs[index / 2].value;
}

static void
print_top (Printer *self, UsTerm term)
{
  if (us_is_integer (term))
    us_integer_print (self->out, term, 10);
  else if (us_is_float (term))
    us_float_print (self->out, us_float_value (term));
  else if (us_is_atom (term))
    print_atom (self->out, term, self->readable);
  else if (us_is_bits (term))
    print_bits (self, term);
  else if (us_is_tuple (term))
    open_tuple (self, term);
  else if (us_is_map (term))
    open_map (self, term);
  else if (us_is_native_record (term))
    open_native_record (self, term);
  else if (!us_is_list (term))
    print_identifier (self, term);
  else if (term == US_NIL || !self->readable || !print_as_string (self, term))
    open_term (self, term, "[");
}

/* Prints the next child of the innermost open term, or closes it. For a list, the visit's other
 * term is what remains. For a map, its mode counts from 1 in self->reordered, or is 0. */
static void
print_next (Printer *self)
{
  UsVisit *visit = us_walk_top (&self->walk);
  gboolean is_list = us_is_list (visit->term);
  UsTerm rest = visit->other;
  guint32 index = visit->next++;

  if (is_list ? rest == US_NIL : index == us_term_count_children (visit->term))
    {
      g_string_append_c (self->out, is_list ? ']' : '}');
      self->walk.depth--;
    }
  else if (is_list)
    {
      if (index > 0)
        g_string_append_c (self->out, us_is_cons (rest) ? ',' : '|');
      visit->other = us_is_cons (rest) ? us_tail (rest) : US_NIL;
      print_top (self, us_is_cons (rest) ? us_head (rest) : rest);
    }
  else if (us_is_tuple (visit->term) && visit->mode != 0)
    {
      g_string_append (self->out, index > 1 ? ", " : "");
      print_atom (self->out, us_head (rest), TRUE);
      g_string_append (self->out, " = ");
      visit->other = us_tail (rest);
      print_top (self, us_tuple_get (visit->term, index));
    }
  else if (us_is_native_record (visit->term))
    {
      if (index > 1)
        g_string_append_c (self->out, ',');
      print_atom (self->out, us_native_record_field (visit->term, index - 1), self->readable);
      g_string_append (self->out, " = ");
      print_top (self, get_child (self, visit, index));
    }
  else
    {
      if (index > 0)
        g_string_append (self->out, us_is_map (visit->term) && index % 2 == 1 ? " => " : ",");
      print_top (self, get_child (self, visit, index));
    }
}

static gboolean
print (GString *out, UsTerm term, UsPrintStyle style, const UsPrintNames *names, gsize limit)
{
  gsize start = out->len;
  Printer self = { out, style != US_PRINT_EXACT, MIN (limit, G_MAXSSIZE), start, names };

  us_walk_init (&self.walk);
  if (style == US_PRINT_SHOWN && us_current_inspector != NULL)
    us_term_inspect (out, term, names, limit);
  else
    print_top (&self, term);
  while (self.walk.depth > 0 && room (&self) > 0)
    print_next (&self);
  us_walk_clear (&self.walk);
  g_clear_pointer (&self.reordered, g_ptr_array_unref);

  if (room (&self) > 0)
    return TRUE;
  g_string_truncate (out, g_utf8_offset_to_pointer (out->str + start, (glong)limit) - out->str);
  g_string_append (out, "…");
  return FALSE;
}

gboolean
us_term_print (GString *out, UsTerm term, UsPrintStyle style, gsize limit)
{
  return print (out, term, style, NULL, limit);
}

gboolean
us_term_print_named (GString *out, UsTerm term, const UsPrintNames *names, gsize limit)
{
  return print (out, term, US_PRINT_SHOWN, names, limit);
}

static char *
print_new (UsTerm term, UsPrintStyle style, gsize limit)
{
  GString *text = g_string_new (NULL);

  us_term_print (text, term, style, limit);
  return g_string_free (text, FALSE);
}

char *
us_term_to_string (UsTerm term)
{
  return print_new (term, US_PRINT_EXACT, US_PRINT_MAX);
}

char *
us_term_describe (UsTerm term, gsize limit)
{
  return print_new (term, US_PRINT_SHOWN, limit);
}
