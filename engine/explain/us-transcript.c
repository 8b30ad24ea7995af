#include "us-transcript.h"

#include "us-bits.h"
#include "us-crash.h"
#include "us-events.h"
#include "us-labels.h"
#include "us-list.h"
#include "us-output.h"
#include "us-phrase.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_LINE_BYTES 4000
#define MAX_REPORTED_FRAMES 8

/* An index has two numbers for each line: an event, and the byte of its text, or the line of its
 * report, at which that line starts. US_NO_EVENT stands for what was printed before the run. */

static UsTerm
get_text (const UsEvent *output)
{
  return us_output_get_text (output->detail);
}

void
us_transcript_append_event (UsWorld *world, UsEventId id, GString *out)
{
  const UsEvent *event = us_event_get (world, id);

  if (us_event_is_done (event) && event->kind == US_KIND_OUTPUT)
    g_string_append_len (out, (const char *)us_binary_data (get_text (event)),
                         (gssize)us_binary_size (get_text (event)));
}

/* JSON and GTK take C strings, so a NUL that the program printed becomes U+FFFD. */
static char *
finish_text (GString *out)
{
  g_autoptr (GString) owned = out;

  return g_utf8_make_valid (owned->str, (gssize)owned->len);
}

char *
us_transcript_get_text (UsWorld *world)
{
  const UsIds *outputs = us_world_list_outputs (world);
  GString *out = g_string_new (us_world_get_prelude (world));

  for (guint32 i = 0; i < outputs->length; i++)
    us_transcript_append_event (world, outputs->items[i], out);
  return finish_text (out);
}

char *
us_transcript_get_prompt (UsWorld *world)
{
  const UsIds *outputs = us_world_list_outputs (world);
  g_autoptr (GString) last = g_string_new (NULL);
  const char *end;

  for (guint32 i = outputs->length; i > 0 && last->len == 0; i--)
    us_transcript_append_event (world, outputs->items[i - 1], last);
  end = strrchr (last->str, '\n');
  return us_phrase_finish (g_string_new (end != NULL ? end + 1 : last->str));
}

static gboolean
is_reported (const UsEvent *exit)
{
  UsTerm how = us_tuple_get (exit->detail, 0);

  return how == US_ATOM ("error") || how == US_ATOM ("throw");
}

static guint
count_report_lines (const UsEvent *exit)
{
  return 1 + CLAMP (us_list_length (us_exit_get_stack (exit)), 0, MAX_REPORTED_FRAMES);
}

static char *
get_report_line (UsWorld *world, const UsEvent *exit, guint line)
{
  UsTerm stack = us_exit_get_stack (exit);
  g_autofree char *what = NULL;
  g_autofree char *who = NULL;

  if (line > 0)
    {
      for (; line > 1; line--)
        stack = us_tail (stack);
      what = us_stack_entry_describe (us_head (stack));
      return g_strconcat ("    ", what, NULL);
    }
  who = us_process_label (world, us_event_get_process (world, exit));
  what = us_exit_describe_error (exit)
             ?: us_phrase_term (us_tuple_get (exit->detail, 1), US_TEXT_LIMIT);
  return g_strdup_printf (_ ("%s crashed: %s %s"), who,
                          us_atom_name (us_tuple_get (exit->detail, 0)), what);
}

char *
us_transcript_report (UsWorld *world, UsEventId exit)
{
  const UsEvent *event = us_event_get (world, exit);
  GString *out;

  if (event->kind != US_KIND_EXIT || !is_reported (event))
    return NULL;
  out = g_string_new (NULL);
  for (guint line = 0; line < count_report_lines (event); line++)
    {
      g_autofree char *text = get_report_line (world, event, line);

      g_string_append_printf (out, "%s\n", text);
    }
  return g_string_free (out, FALSE);
}

static void
add_line (UsIds *index, UsEventId id, guint32 start)
{
  us_ids_append (index, id);
  us_ids_append (index, start);
}

/* @mid_line: whether the output before this one left its line open; updated. */
static void
index_output (UsIds *index, UsEventId id, const guint8 *bytes, gsize size, gboolean *mid_line)
{
  for (gsize start = 0; start < size;)
    {
      const guint8 *end = memchr (bytes + start, '\n', size - start);

      if (!*mid_line)
        add_line (index, id, start);
      *mid_line = end == NULL;
      start = end != NULL ? (gsize)(end - bytes) + 1 : size;
    }
}

static void
list_reported_exits (UsWorld *world, UsIds *exits)
{
  for (guint32 i = 0; i < us_world_get_n_processes (world); i++)
    {
      UsEventId id = us_process_get_exit (world, us_world_get_process (world, i));

      if (id != US_NO_EVENT && is_reported (us_event_get (world, id)))
        us_ids_append (exits, id);
    }
  us_ids_sort (exits);
}

void
us_transcript_index (UsWorld *world, UsIds *index)
{
  const UsHistory *history = us_world_get_history (world);
  const UsIds *outputs = us_world_list_outputs (world);
  const char *prelude = us_world_get_prelude (world);
  g_auto (UsIds) exits = { 0 };
  gboolean mid_line = FALSE;
  guint32 n_reported = 0;

  index_output (index, US_NO_EVENT, (const guint8 *)prelude, strlen (prelude),
                &(gboolean){ FALSE });
  list_reported_exits (world, &exits);
  for (guint32 i = 0; i <= outputs->length; i++)
    {
      UsEventId id = i < outputs->length ? outputs->items[i] : US_NO_EVENT;

      for (; n_reported < exits.length && exits.items[n_reported] < id; n_reported++)
        {
          UsEventId exit = exits.items[n_reported];

          for (guint line = 0; line < count_report_lines (us_history_event (history, exit)); line++)
            add_line (index, exit, line);
        }
      if (id != US_NO_EVENT && us_event_is_done (us_history_event (history, id)))
        {
          UsTerm text = get_text (us_history_event (history, id));

          index_output (index, id, us_binary_data (text), us_binary_size (text), &mid_line);
        }
    }
}

void
us_transcript_reduce_index (UsIds *index, const UsCausalPast *only)
{
  guint32 length = index->length;

  index->length = 0;
  for (guint32 i = 0; i < length; i += 2)
    if (index->items[i] != US_NO_EVENT && us_causal_past_shows (only, index->items[i]))
      add_line (index, index->items[i], index->items[i + 1]);
}

guint
us_transcript_count_lines (const UsIds *index)
{
  return index->length / 2;
}

static char *
get_output_line (UsWorld *world, UsEventId first, gsize start)
{
  const UsIds *outputs = us_world_list_outputs (world);
  GString *out = g_string_new (NULL);
  const char *end = NULL;

  for (guint32 i = us_ids_count_below (outputs, first);
       i < outputs->length && end == NULL && out->len < MAX_LINE_BYTES; i++, start = 0)
    {
      const UsEvent *event = us_event_get (world, outputs->items[i]);
      const char *text;
      gsize size;

      if (!us_event_is_done (event))
        continue;
      text = (const char *)us_binary_data (get_text (event)) + start;
      size = MIN (us_binary_size (get_text (event)) - start, MAX_LINE_BYTES);
      end = memchr (text, '\n', size);
      g_string_append_len (out, text, end != NULL ? end - text : (gssize)size);
    }
  if (end == NULL && out->len >= MAX_LINE_BYTES)
    {
      g_string_truncate (out, g_utf8_find_prev_char (out->str, out->str + out->len) - out->str);
      g_string_append (out, "…");
    }
  return finish_text (out);
}

char *
us_transcript_get_line (UsWorld *world, const UsIds *index, guint line, UsEventId *event)
{
  const guint32 *entry = &index->items[(gsize)2 * line];

  *event = entry[0];
  if (*event == US_NO_EVENT)
    {
      const char *text = us_world_get_prelude (world) + entry[1];

      return g_strndup (text, strcspn (text, "\n"));
    }
  if (us_event_get (world, *event)->kind == US_KIND_EXIT)
    return get_report_line (world, us_event_get (world, *event), entry[1]);
  return get_output_line (world, *event, entry[1]);
}
