#include "us-printable.h"

#include <stdio.h>
#include <string.h>

/* These have a letter of their own. */
static const char named_codes[] = "\b\t\n\v\f\r\033\177";
static const char code_letters[] = "btnvfred";

/* Control codes, overrides of the direction, and the two characters that XML forbids. */
static gboolean
needs_escape (gunichar c)
{
  return g_unichar_iscntrl (c) || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)
         || c == 0xfffe || c == 0xffff;
}

/* @kept: the control codes that stay as they are */
static char *
escape (const char *text, const char *kept)
{
  GString *out = g_string_new (NULL);

  while (*text != '\0')
    {
      gunichar c = g_utf8_get_char_validated (text, -1);
      gboolean is_valid = g_unichar_validate (c);
      const char *next = is_valid ? g_utf8_next_char (text) : text + 1;
      const char *named = strchr (named_codes, *text);

      if (is_valid && (strchr (kept, *text) != NULL || !needs_escape (c)))
        g_string_append_len (out, text, next - text);
      else if (named != NULL)
        g_string_append_printf (out, "\\%c", code_letters[named - named_codes]);
      else
        g_string_append_printf (out, "\\x{%X}", is_valid ? c : (guchar)*text);
      text = next;
    }
  return g_string_free (out, FALSE);
}

char *
us_printable (const char *text)
{
  return escape (text, "\n\t");
}

char *
us_printable_line (const char *text)
{
  return escape (text, "");
}

void
us_print_error (const char *text)
{
  g_autofree char *shown = text != NULL ? us_printable (text) : NULL;

  if (shown != NULL)
    (void)fprintf (stderr, "%s\n", shown);
}
