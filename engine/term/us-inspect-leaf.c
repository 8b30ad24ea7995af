#include "us-inspect-private.h"

#include "us-map.h"
#include "us-number.h"
#include "us-text.h"

#include <math.h>
#include <string.h>

#define ALIAS_PREFIX "Elixir."
#define MAX_PLAIN_FLOAT 1.0e16

/* Text */

static gboolean
is_printable (gint64 c, gboolean is_ascii)
{
  return (c >= ' ' && c <= '~') || (c >= '\a' && c <= '\r') || c == '\033'
         || (!is_ascii && (c == 0x7f || (c >= 0xa0 && c != 0xfffe && c != 0xffff)));
}

static void
add_char (GString *out, gunichar c, char quote, gboolean precedes_brace)
{
  static const char controls[] = "\a\b\t\n\v\f\r\033\177";
  const char *control = c > 0 && c < 0x80 ? strchr (controls, (int)c) : NULL;

  if (c == (gunichar)quote || c == '\\' || (c == '#' && precedes_brace))
    g_string_append_printf (out, "\\%c", (char)c);
  else if (control != NULL)
    g_string_append_printf (out, "\\%c", "abtnvfred"[control - controls]);
  else if (c == 0)
    g_string_append (out, "\\0");
  else if (c == 0xfeff)
    g_string_append (out, "\\uFEFF");
  else if (!is_printable (c, FALSE))
    g_string_append_printf (out, "\\x%02X", c);
  else
    g_string_append_unichar (out, c);
}

/* Only the part that will be shown decides. @is_strict: whether all of it must be printable */
static gboolean
add_quoted (GString *out, const guint8 *bytes, gsize size, gsize limit, gboolean is_strict)
{
  gsize start = out->len;

  g_string_append_c (out, '"');
  for (gsize i = 0, n_chars = 0; i < size && n_chars <= limit; n_chars++)
    {
      gunichar c = 0;
      int length = us_utf8_decode (bytes + i, size - i, &c);

      if (length <= 0 || (is_strict && !is_printable (c, FALSE)))
        {
          g_string_truncate (out, start);
          return FALSE;
        }
      i += length;
      add_char (out, c, '"', i < size && bytes[i] == '{');
    }
  g_string_append_c (out, '"');
  return TRUE;
}

gboolean
us_inspect_string (GString *out, UsTerm bits, gsize limit)
{
  return us_is_binary (bits)
         && add_quoted (out, us_binary_data (bits), us_binary_size (bits), limit, TRUE);
}

gboolean
us_inspect_charlist (GString *out, UsTerm list, gsize limit)
{
  gboolean is_old = us_current_inspector != NULL && us_current_inspector->quotes_charlists;
  char quote = is_old ? '\'' : '"';
  UsTerm end = list;

  for (gsize i = 0; us_is_cons (end) && i <= limit; end = us_tail (end), i++)
    if (!us_is_small (us_head (end)) || !is_printable (us_small_value (us_head (end)), TRUE))
      return FALSE;
  if (list == US_NIL || !us_is_list (end))
    return FALSE;
  g_string_append_printf (out, "%s%c", is_old ? "" : "~c", quote);
  for (; list != end; list = us_tail (list))
    add_char (out, us_small_value (us_head (list)), quote,
              us_is_cons (us_tail (list)) && us_head (us_tail (list)) == US_SMALL ('{'));
  g_string_append_c (out, quote);
  return TRUE;
}

/* Atoms */

static void
add_quoted_atom (GString *out, UsTerm atom)
{
  add_quoted (out, (const guint8 *)us_atom_name (atom), us_atom_length (atom), G_MAXSSIZE, FALSE);
}

/* @is_atom: it may then start with a capital, and have an @ */
static gboolean
is_identifier (UsTerm atom, gboolean is_atom)
{
  const char *name = us_atom_name (atom);
  const char *end = name + us_atom_length (atom);
  gunichar first = g_utf8_get_char (name);

  if (first != '_' && (!g_unichar_isalpha (first) || (!is_atom && g_unichar_isupper (first))))
    return FALSE;
  end -= end[-1] == '?' || end[-1] == '!';
  for (; name < end; name = g_utf8_next_char (name))
    if (!g_unichar_isalnum (g_utf8_get_char (name)) && *name != '_' && !(is_atom && *name == '@'))
      return FALSE;
  return TRUE;
}

static gboolean
is_operator (UsTerm atom)
{
  static const char *const operators[] = {
    "+",  "-",    "*",   "/",  "**", "++",  "--",  "+++",  "---",  "<>",  "..",  "...", "==",
    "!=", "===",  "!==", "=~", "<",  ">",   "<=",  ">=",   "&&",   "||",  "&&&", "|||", "!",
    "^",  "=",    "&",   "@",  "|",  "|>",  "<<<", ">>>",  "<<~",  "~>>", "<~",  "~>",  "<~>",
    "<-", "\\\\", "->",  ".",  "%",  "%{}", "{}",  "<<>>", "..//", NULL,
  };

  return us_atom_length (atom) == strlen (us_atom_name (atom))
         && g_strv_contains (operators, us_atom_name (atom));
}

static gboolean
is_alias (UsTerm atom)
{
  const char *name = us_atom_name (atom);

  if (!g_str_has_prefix (name, ALIAS_PREFIX))
    return atom == US_ATOM ("Elixir");
  for (gsize i = strlen (ALIAS_PREFIX); i < us_atom_length (atom); i++)
    if (name[i - 1] == '.' ? !g_ascii_isupper (name[i])
                           : !g_ascii_isalnum (name[i]) && name[i] != '_' && name[i] != '.')
      return FALSE;
  return !g_str_has_suffix (name, ".");
}

void
us_atom_inspect (GString *out, UsTerm atom)
{
  const char *name = us_atom_name (atom);

  if (is_alias (atom))
    {
      const char *rest = name + MIN (strlen (name), strlen (ALIAS_PREFIX));

      /* Without its prefix, Elixir.Elixir would be another atom. */
      g_string_append (out, *rest == '\0' || g_str_equal (rest, "Elixir")
                                    || g_str_has_prefix (rest, ALIAS_PREFIX)
                                ? name
                                : rest);
      return;
    }
  if (!us_is_boolean (atom) && atom != US_ATOM ("nil"))
    g_string_append_c (out, ':');
  if (is_identifier (atom, TRUE) || is_operator (atom))
    g_string_append (out, name);
  else
    add_quoted_atom (out, atom);
}

void
us_function_name_inspect (GString *out, UsTerm name)
{
  if (is_identifier (name, FALSE) || is_operator (name))
    g_string_append (out, us_atom_name (name));
  else
    add_quoted_atom (out, name);
}

gboolean
us_inspect_is_key (UsTerm term)
{
  return us_is_atom (term) && !g_str_has_prefix (us_atom_name (term), ALIAS_PREFIX);
}

void
us_inspect_key (GString *out, UsTerm atom)
{
  if (is_identifier (atom, TRUE) || is_operator (atom))
    g_string_append (out, us_atom_name (atom));
  else
    add_quoted_atom (out, atom);
  g_string_append (out, ": ");
}

void
us_inspect_float (GString *out, double value)
{
  if (fabs (value) >= 1 && fabs (value) < MAX_PLAIN_FLOAT && value == trunc (value))
    g_string_append_printf (out, "%" G_GINT64_FORMAT ".0", (gint64)value);
  else
    us_float_print (out, value);
}

/* Structs that have a syntax of their own */

/* Reads the fields @names, which end in NULL. Returns: whether each is a small integer. */
static gboolean
read_numbers (UsTerm map, const char *const *names, gint64 *numbers)
{
  for (; *names != NULL; names++)
    {
      UsTerm value = us_map_get (map, us_atom (*names));

      if (!us_is_small (value))
        return FALSE;
      *numbers++ = us_small_value (value);
    }
  return TRUE;
}

static gboolean
add_range (GString *out, UsTerm map)
{
  gint64 n[3];

  if (!read_numbers (map, (const char *const[]){ "first", "last", "step", NULL }, n))
    return FALSE;
  g_string_append_printf (out, "%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT, n[0], n[1]);
  if (n[2] != 1 || n[0] > n[1])
    g_string_append_printf (out, "//%" G_GINT64_FORMAT, n[2]);
  return TRUE;
}

static gboolean
add_date (GString *out, UsTerm map)
{
  gint64 n[3];

  if (!read_numbers (map, (const char *const[]){ "year", "month", "day", NULL }, n))
    return FALSE;
  g_string_append_printf (out,
                          "%s%04" G_GINT64_FORMAT "-%02" G_GINT64_FORMAT "-%02" G_GINT64_FORMAT,
                          n[0] < 0 ? "-" : "", ABS (n[0]), n[1], n[2]);
  return TRUE;
}

static gboolean
add_time (GString *out, UsTerm map)
{
  UsTerm fraction = us_map_get (map, US_ATOM ("microsecond"));
  gint64 n[3];

  if (!read_numbers (map, (const char *const[]){ "hour", "minute", "second", NULL }, n)
      || !us_is_tuple_of (fraction, 2) || !us_is_small_in (us_tuple_get (fraction, 0), 0, 999999)
      || !us_is_small_in (us_tuple_get (fraction, 1), 0, 6))
    return FALSE;
  g_string_append_printf (
      out, "%02" G_GINT64_FORMAT ":%02" G_GINT64_FORMAT ":%02" G_GINT64_FORMAT ".%06d", n[0], n[1],
      n[2], (int)us_small_value (us_tuple_get (fraction, 0)));
  g_string_truncate (out, out->len - 6 + us_small_value (us_tuple_get (fraction, 1))
                              - (us_tuple_get (fraction, 1) == US_SMALL (0)));
  return TRUE;
}

static gboolean
is_text (UsTerm term, const char *text)
{
  return us_is_binary (term) && us_binary_size (term) == strlen (text)
         && memcmp (us_binary_data (term), text, strlen (text)) == 0;
}

static gboolean
add_moment (GString *out, UsTerm map, UsTerm module)
{
  gboolean is_date = module == US_ATOM ("Elixir.Date");
  gboolean is_time = module == US_ATOM ("Elixir.Time");
  gboolean is_utc = module == US_ATOM ("Elixir.DateTime")
                    && is_text (us_map_get (map, US_ATOM ("time_zone")), "Etc/UTC");

  if (us_map_get (map, US_ATOM ("calendar")) != US_ATOM ("Elixir.Calendar.ISO")
      || !(is_date || is_time || is_utc || module == US_ATOM ("Elixir.NaiveDateTime")))
    return FALSE;
  g_string_append_printf (out, "~%c[", is_date ? 'D' : is_time ? 'T' : is_utc ? 'U' : 'N');
  if (!is_time && !add_date (out, map))
    return FALSE;
  g_string_append (out, is_date || is_time ? "" : " ");
  if (!is_date && !add_time (out, map))
    return FALSE;
  g_string_append (out, is_utc ? "Z]" : "]");
  return TRUE;
}

/* Older releases keep the letters, and newer ones the options that they stand for. */
static void
add_regex_options (GString *out, UsTerm options)
{
  static const struct
  {
    const char *option;
    const char *letter;
  } letters[] = {
    { "unicode", "u" },   { "ucp", "" },       { "caseless", "i" },  { "extended", "x" },
    { "firstline", "f" }, { "ungreedy", "U" }, { "multiline", "m" }, { "dotall", "s" },
  };

  if (us_is_binary (options)
      && us_utf8_validate (us_binary_data (options), us_binary_size (options)))
    g_string_append_len (out, (const char *)us_binary_data (options),
                         (gssize)us_binary_size (options));
  for (gsize start = out->len; us_is_cons (options); options = us_tail (options))
    for (gsize i = 0; i < G_N_ELEMENTS (letters); i++)
      if (us_head (options) == us_atom (letters[i].option))
        g_string_insert (out, (gssize)start, letters[i].letter);
}

static gboolean
add_regex (GString *out, UsTerm map, gsize limit)
{
  UsTerm source = us_map_get (map, US_ATOM ("source"));
  const char *text = us_is_binary (source) ? (const char *)us_binary_data (source) : NULL;

  if (text == NULL || us_binary_size (source) > 4 * limit
      || !g_utf8_validate_len (text, us_binary_size (source), NULL))
    return FALSE;
  g_string_append (out, "~r/");
  for (gsize i = 0; i < us_binary_size (source); i++)
    if (text[i] == '/' || (guchar)text[i] < ' ')
      add_char (out, text[i], i > 0 && text[i - 1] == '\\' ? '"' : '/', FALSE);
    else
      g_string_append_c (out, text[i]);
  g_string_append_c (out, '/');
  add_regex_options (out, us_map_get (map, US_ATOM ("opts")));
  return TRUE;
}

gboolean
us_inspect_sigil (GString *out, UsTerm map, gsize limit)
{
  UsTerm module = us_map_get (map, US_ATOM ("__struct__"));
  gsize start = out->len;

  if (module == US_ATOM ("Elixir.Range")   ? add_range (out, map)
      : module == US_ATOM ("Elixir.Regex") ? add_regex (out, map, MIN (limit, US_PRINT_MAX))
                                           : add_moment (out, map, module))
    return TRUE;
  g_string_truncate (out, start);
  return FALSE;
}
