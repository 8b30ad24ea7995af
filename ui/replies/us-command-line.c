#include "us-command-line.h"

#include "us-format.h"

#include <string.h>

UsCommandLine
us_command_as_given (const char *text)
{
  return (UsCommandLine){ g_string_new (text), strlen (text) };
}

/* @argument: (transfer full) */
static UsCommandLine
insert (UsCommandLine self, char *argument)
{
  g_string_insert_c (self.text, (gssize)self.options_end++, ' ');
  g_string_insert (self.text, (gssize)self.options_end, argument);
  self.options_end += strlen (argument);
  g_free (argument);
  return self;
}

/* A plain word stays bare, as it may be part of the command's name. */
static char *
quote (const char *word)
{
  return *word != '\0' && word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-")] == '\0'
                 && *word != '-'
             ? g_strdup (word)
             : g_shell_quote (word);
}

UsCommandLine
us_command_add_number (UsCommandLine self, gint64 number)
{
  return number != US_ABSENT ? insert (self, g_strdup_printf (US_ID, number)) : self;
}

UsCommandLine
us_command_add_word (UsCommandLine self, const char *word)
{
  return word != NULL ? insert (self, quote (word)) : self;
}

UsCommandLine
us_command_add_flag (UsCommandLine self, const char *name, gboolean is_on)
{
  return is_on ? insert (self, g_strconcat ("--", name, NULL)) : self;
}

UsCommandLine
us_command_add_number_option (UsCommandLine self, const char *name, gint64 number)
{
  return number != US_ABSENT ? insert (self, g_strdup_printf ("--%s=" US_ID, name, number)) : self;
}

UsCommandLine
us_command_add_word_option (UsCommandLine self, const char *name, const char *word)
{
  g_autofree char *quoted = word != NULL ? quote (word) : NULL;

  return word != NULL ? insert (self, g_strdup_printf ("--%s=%s", name, quoted)) : self;
}

UsCommandLine
us_command_add_rest (UsCommandLine self, const char *text)
{
  g_string_append_printf (self.text, " -- %s", text);
  return self;
}

UsCommandLine
us_command_add_page (UsCommandLine self, guint first, guint count)
{
  return us_command_add_number_option (us_command_add_number_option (self, "from", first), "count",
                                       count);
}

UsCommandLine
us_command_copy (const UsCommandLine *self)
{
  return (UsCommandLine){ g_string_new (self->text->str), self->options_end };
}

void
us_command_clear (UsCommandLine *self)
{
  if (self->text != NULL)
    g_string_free (g_steal_pointer (&self->text), TRUE);
}

char *
us_command_to_string (UsCommandLine self)
{
  return g_string_free (self.text, FALSE);
}

GVariant *
us_command_to_variant (UsCommandLine self)
{
  return g_variant_new_take_string (us_command_to_string (self));
}

#define NUMBER(number) self = us_command_add_number (self, number);
#define WORD(word) self = us_command_add_word (self, word);
#define FLAG(name, is_on) self = us_command_add_flag (self, name, is_on);
#define NUMBER_OPTION(name, number) self = us_command_add_number_option (self, name, number);
#define WORD_OPTION(name, word) self = us_command_add_word_option (self, name, word);
#define FRAME(frame) NUMBER ((frame).process) NUMBER_OPTION ("frame", (frame).level)
#define REST(text) self = us_command_add_rest (self, text);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and statements */
#define AS_FUNCTION(name, words, parameters, arguments)                                            \
  UsCommandLine us_command_##name parameters                                                       \
  {                                                                                                \
    UsCommandLine self = us_command_as_given (words);                                              \
                                                                                                   \
    arguments return self;                                                                         \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
US_COMMANDS (AS_FUNCTION)
