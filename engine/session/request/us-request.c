#include "us-request.h"

#include "us-error.h"
#include "us-inspect.h"
#include "us-phrase.h"
#include "us-print.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_SECONDS 4000000

typedef struct
{
  guint required;
  guint allowed;
  gboolean has_text;
  gboolean needs_text;
  gboolean text_has_options;
  gboolean text_is_exact;
} Shape;

void
us_request_init (UsRequest *self, const char *line)
{
  *self = (UsRequest){
    .line = line,
    .words = g_ptr_array_new_with_free_func (g_free),
    .options = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .count = G_MAXUINT,
    .text_budget = US_PRINT_MAX,
    .reply = json_object_new (),
  };
  json_object_set_boolean_member (self->reply, "ok", TRUE);
}

void
us_request_clear (UsRequest *self)
{
  g_ptr_array_unref (self->words);
  g_hash_table_unref (self->options);
  g_free (self->text);
  json_object_unref (self->reply);
}

static Shape
read_usage (const char *usage)
{
  static const char *const texts[] = { "EXPR", "PATTERN", "TEXT", "INPUT", "MOVE", "PATH…", NULL };
  g_auto (GStrv) parts = g_strsplit (usage, " ", -1);
  Shape shape = { 0 };

  for (char **part = parts; *part != NULL && !shape.has_text; part++)
    {
      gboolean optional = **part == '[';
      const char *name = g_strstrip (g_strdelimit (*part, "[]", ' '));

      if (g_strv_contains (texts, name))
        {
          shape.has_text = TRUE;
          shape.needs_text = !optional;
          shape.text_has_options = g_str_equal (name, "PATH…");
          shape.text_is_exact = g_str_equal (name, "INPUT");
        }
      else if (*name != '-' && *name != '\0')
        {
          shape.required += !optional;
          shape.allowed++;
        }
    }
  return shape;
}

static const char *
skip_spaces (const char *text)
{
  while (g_ascii_isspace (*text))
    text++;
  return text;
}

static char *
read_word (const char **cursor, GError **error)
{
  const char *end = *cursor;
  g_autofree char *quoted = NULL;
  char quote = 0;

  for (; *end != '\0' && (quote != 0 || !g_ascii_isspace (*end)); end++)
    {
      if (*end == quote)
        quote = 0;
      else if (*end == '\\' && quote != '\'' && end[1] != '\0')
        end++;
      else if (quote == 0 && (*end == '\'' || *end == '"'))
        quote = *end;
    }
  quoted = g_strndup (*cursor, end - *cursor);
  *cursor = skip_spaces (end);
  return g_shell_unquote (quoted, error);
}

static gboolean
add_option (UsRequest *self, const char *usage, const char *word, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (word, "=", 2);
  g_autofree char *listed = g_strconcat ("[", parts[0], parts[1] != NULL ? "=" : "]", NULL);

  if (strstr (usage, listed) == NULL && strstr ("[--from= [--count=", listed) == NULL)
    return us_refuse (error, _ ("This command has no option “%s”."), word);
  g_hash_table_insert (self->options, g_strdup (parts[0] + 2),
                       g_strdup (parts[1] != NULL ? parts[1] : ""));
  return TRUE;
}

static gboolean
read_page (UsRequest *self, GError **error)
{
  guint64 from = 0;
  guint64 count = G_MAXUINT;

  if (!us_request_get_number_option (self, "from", &from, error)
      || !us_request_get_number_option (self, "count", &count, error))
    return FALSE;
  self->from = MIN (from, G_MAXUINT);
  self->count = MIN (count, G_MAXUINT);
  return TRUE;
}

/* The window ends every list's command with its page, also one that ends in a text. */
static char *
take_trailing_page (UsRequest *self, const char *text)
{
  char *rest = g_strchomp (g_strconcat (" ", text, NULL));
  char *last;

  while ((last = g_strrstr (rest, " --")) != NULL
         && g_regex_match_simple ("^ --(from|count)=[0-9]+$", last, 0, 0))
    {
      add_option (self, "", last + 1, NULL);
      *last = '\0';
    }
  return g_strstrip (rest);
}

/* Those of the command itself may come before the options of `open`. */
static gboolean
starts_with_own_option (const char *usage, const char *text)
{
  gsize length = strcspn (text, "= \t");
  g_autofree char *listed =
      g_strdup_printf ("[%.*s%c", (int)length, text, text[length] == '=' ? '=' : ']');

  return g_str_has_prefix (text, "--") && strstr (usage, listed) != NULL;
}

/* Reads words and options, and leaves @cursor at what follows them. */
static gboolean
read_arguments (UsRequest *self, const char *usage, const Shape *shape, const char **cursor,
                GError **error)
{
  gboolean options_ended = FALSE;

  while (**cursor != '\0' && (!shape->text_has_options || starts_with_own_option (usage, *cursor)))
    {
      gboolean dashed = !options_ended && g_str_has_prefix (*cursor, "--");
      gboolean is_option = dashed && g_ascii_isalpha ((*cursor)[2]);
      g_autofree char *word = NULL;

      if (dashed && ((*cursor)[2] == ' ' || (*cursor)[2] == '\0'))
        {
          options_ended = TRUE;
          *cursor += (*cursor)[2] == ' ' ? 3 : 2;
          continue;
        }
      if (!is_option && self->words->len == shape->allowed)
        break;
      if ((word = read_word (cursor, error)) == NULL)
        return FALSE;
      if (!is_option)
        g_ptr_array_add (self->words, g_steal_pointer (&word));
      else if (!add_option (self, usage, word, error))
        return FALSE;
    }
  return TRUE;
}

const char *
us_command_skip_name (const char *line, const char *name)
{
  line += strspn (line, " \t");
  for (; *name != '\0'; name++)
    if (*name == ' ' && g_ascii_isspace (*line))
      line += strspn (line, " \t");
    else if (*line++ != *name)
      return NULL;
  return *line == '\0' || g_ascii_isspace (*line) ? line : NULL;
}

gboolean
us_request_parse (UsRequest *self, const char *name, const char *usage, const char *arguments,
                  GError **error)
{
  Shape shape = read_usage (usage);
  const char *cursor = skip_spaces (arguments);

  self->name = name;
  if (!read_arguments (self, usage, &shape, &cursor, error))
    return FALSE;
  self->text = shape.text_is_exact ? g_strdup (cursor) : take_trailing_page (self, cursor);
  if (self->words->len < shape.required
      || (*self->text == '\0' ? shape.needs_text : !shape.has_text))
    return us_refuse (error, _ ("Usage: %s %s"), name, usage);
  return read_page (self, error);
}

const char *
us_request_get_word (UsRequest *self, guint position)
{
  return position < self->words->len ? g_ptr_array_index (self->words, position) : NULL;
}

const char *
us_request_get_option (UsRequest *self, const char *name)
{
  return g_hash_table_lookup (self->options, name);
}

gboolean
us_parse_number (const char *text, guint64 *number, GError **error)
{
  if (text == NULL || g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, number, NULL))
    return TRUE;
  return us_refuse (error, _ ("“%s” is not a whole number from 0 up."), text);
}

gboolean
us_parse_seconds (const char *text, gint64 *microseconds, GError **error)
{
  char *end = NULL;
  double seconds;

  if (text == NULL)
    return TRUE;
  seconds = g_ascii_strtod (text, &end);
  if (end == text || *end != '\0' || !(seconds > 0 && seconds <= MAX_SECONDS))
    return us_refuse (error, _ ("“%s” is not a number of seconds, such as 2.5."), text);
  *microseconds = MAX ((gint64)(seconds * G_USEC_PER_SEC), 1);
  return TRUE;
}

gboolean
us_request_get_number (UsRequest *self, guint position, guint64 *number, GError **error)
{
  return us_parse_number (us_request_get_word (self, position), number, error);
}

gboolean
us_request_get_number_option (UsRequest *self, const char *name, guint64 *number, GError **error)
{
  return us_parse_number (us_request_get_option (self, name), number, error);
}

gboolean
us_request_get_switch (UsRequest *self, guint position, gboolean *setting, GError **error)
{
  const char *word = us_request_get_word (self, position);

  if (!g_str_equal (word, "on") && !g_str_equal (word, "off"))
    return us_refuse (error, _ ("Say “on” or “off”, not “%s”."), word);
  *setting = g_str_equal (word, "on");
  return TRUE;
}

gboolean
us_request_is_paged (UsRequest *self)
{
  return self->count != G_MAXUINT;
}

void
us_request_set_value (UsRequest *self, JsonObject *object, const char *name, UsTerm term)
{
  GString *out = g_string_new (NULL);

  us_term_print (
      out, term, self->inspects && us_current_inspector != NULL ? US_PRINT_SHOWN : US_PRINT_EXACT,
      us_request_is_paged (self) ? US_TEXT_LIMIT : MAX (self->text_budget, US_TEXT_LIMIT));
  self->text_budget -= MIN (self->text_budget, out->len);
  us_json_take (object, name, g_string_free (out, FALSE));
}

UsPage
us_request_add_page (UsRequest *self, const char *name, guint total)
{
  guint first = MIN (self->from, total);
  UsPage page = { json_array_new (), first, first + MIN (self->count, total - first) };

  json_object_set_int_member (self->reply, "total", total);
  json_object_set_int_member (self->reply, "from", first);
  json_object_set_array_member (self->reply, name, page.items);
  return page;
}

void
us_request_add_notice (UsRequest *self, const char *sentence)
{
  const char *before = json_object_get_string_member_with_default (self->reply, "notice", NULL);

  if (sentence != NULL)
    us_json_take (self->reply, "notice",
                  before != NULL ? g_strjoin (" ", before, sentence, NULL) : g_strdup (sentence));
}
