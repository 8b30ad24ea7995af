/* From bytes to a lesson, a line at a time. */
#include "us-error.h"
#include "us-faults.h"
#include "us-file-name.h"
#include "us-lesson.h"
#include "us-source.h"
#include "us-translation.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define DEFAULT_MAX_RUNS 10000
#define MAX_POINTS 1000
#define BLANKS " \t"
#define CODE_INDENT "    "

typedef struct
{
  UsLesson *lesson;
  char **lines; /* without blanks at their ends */
  guint number; /* of the line being read, from 1 */
  const char *at;
  UsLessonPage *page;
  UsGoal *goal;
  GHashTable *goal_titles;
  gboolean is_translation;
  GError **error;
} Parser;

static void
excerpt_free (gpointer excerpt)
{
  g_free (((UsExcerpt *)excerpt)->text);
  g_free (excerpt);
}

static void
paragraph_free (gpointer paragraph)
{
  g_free (((UsParagraph *)paragraph)->text);
  g_free (paragraph);
}

static void
check_free (gpointer data)
{
  UsCheck *check = data;

  g_free (check->subject.text);
  g_free (check->wording);
  g_free (check);
}

static void
goal_free (gpointer data)
{
  UsGoal *goal = data;

  g_free (goal->title.text);
  g_free (goal->text);
  g_free (goal->hint);
  g_free (goal->fix);
  g_ptr_array_unref (goal->checks);
  g_ptr_array_unref (goal->solution);
  g_free (goal);
}

static void
page_free (gpointer data)
{
  UsLessonPage *page = data;

  g_free (page->title);
  g_ptr_array_unref (page->paragraphs);
  g_clear_pointer (&page->start, g_ptr_array_unref);
  g_ptr_array_unref (page->goals);
  g_free (page);
}

/* Lines and words */

static const char *
get_line (Parser *self)
{
  return self->lines[self->number - 1];
}

static UsExcerpt
get_place (Parser *self)
{
  return (UsExcerpt){ NULL, self->number,
                      g_utf8_pointer_to_offset (get_line (self), self->at) + 1 };
}

static gboolean
expected_at (Parser *self, UsExcerpt place, const char *what)
{
  g_set_error (self->error, US_ERROR, US_ERROR_SYNTAX, _ ("expected %s"), what);
  return us_lesson_blame (self->lesson, &place, self->error);
}

static gboolean
expected (Parser *self, const char *what)
{
  return expected_at (self, get_place (self), what);
}

static gboolean
accept (Parser *self, const char *word)
{
  gsize length = strcspn (self->at, BLANKS);

  if (length != strlen (word) || strncmp (self->at, word, length) != 0)
    return FALSE;
  self->at += length + strspn (self->at + length, BLANKS);
  return TRUE;
}

static gboolean
accept_number (Parser *self, gint64 least, gint64 *number)
{
  g_autofree char *word = g_strndup (self->at, strcspn (self->at, BLANKS));

  return g_ascii_string_to_signed (word, 10, least, G_MAXINT32, number, NULL)
         && accept (self, word);
}

static gboolean
expect_end (Parser *self)
{
  return *self->at == '\0' || expected (self, _ ("the end of the line"));
}

static gboolean
read_rest (Parser *self, UsExcerpt *excerpt, const char *what)
{
  if (*self->at == '\0')
    return expected (self, what);
  *excerpt = get_place (self);
  excerpt->text = g_strdup (self->at);
  return TRUE;
}

/* Text */

static gboolean
is_comment (const char *line)
{
  return *line == '%';
}

static gboolean
is_keyword (const char *line)
{
  return *line == '@';
}

static gboolean
is_code (const char *line)
{
  return g_str_has_prefix (line, CODE_INDENT) || *line == '\t';
}

static gboolean
is_change (const char *line)
{
  return *line == '-' || *line == '+';
}

static gboolean
continues_prose (const char *line)
{
  return *line != '\0' && !is_keyword (line) && !is_comment (line) && !is_code (line)
         && !g_str_has_prefix (line, "- ");
}

static const char *
trim_prose (const char *line)
{
  return line + strspn (line, BLANKS);
}

static const char *
trim_code (const char *line)
{
  return line + (*line == '\t' ? 1 : strlen (CODE_INDENT));
}

/* Returns: (transfer full): @first, and the following lines for as long as they @belong. */
static char *
gather (Parser *self, const char *first, gboolean (*belongs) (const char *line),
        const char *separator, const char *(*trim) (const char *line))
{
  GString *text = g_string_new (first);

  while (self->lines[self->number] != NULL && belongs (self->lines[self->number]))
    {
      g_string_append (text, separator);
      g_string_append (text, trim (self->lines[self->number++]));
    }
  self->at = get_line (self);
  return g_string_free (text, FALSE);
}

static char *
gather_prose (Parser *self)
{
  return gather (self, trim_prose (self->at), continues_prose, " ", trim_prose);
}

static gboolean
read_prose (Parser *self, char **text)
{
  if (*self->at == '\0')
    return expected (self, _ ("some text"));
  *text = gather_prose (self);
  return TRUE;
}

static gboolean
read_paragraph (Parser *self)
{
  UsParagraph *paragraph;

  if (self->page == NULL)
    return expected (self, _ ("@page before the text"));
  paragraph = g_new (UsParagraph, 1);
  paragraph->line = self->number;
  paragraph->is_code = is_code (self->at);
  paragraph->text = paragraph->is_code
                        ? gather (self, trim_code (self->at), is_code, "\n", trim_code)
                        : gather_prose (self);
  g_ptr_array_add (self->page->paragraphs, paragraph);
  return TRUE;
}

/* Checks */

#define AS_ROW(name, keyword, fits_always) { keyword, fits_always },
static const struct
{
  const char *keyword;
  gboolean fits_always;
} check_kinds[] = { US_CHECK_KINDS (AS_ROW) };
#undef AS_ROW

static gboolean
read_kind (Parser *self, UsCheck *check)
{
  gboolean is_bare = !check->always && !check->negated;

  for (guint i = 0; i < US_N_CHECK_KINDS; i++)
    if ((check_kinds[i].fits_always || !check->always) && (i != US_CHECK_SAFE || is_bare)
        && check_kinds[i].keyword != NULL && accept (self, check_kinds[i].keyword))
      {
        check->kind = i;
        return TRUE;
      }
  if (check->always)
    return expected (self, _ ("done, printed, returned, crashed or deadlocked"));
  return expected (
      self, is_bare
                ? _ ("done, printed, returned, crashed, deadlocked, holds, at, safe, not or always")
                : _ ("done, printed, returned, crashed, deadlocked, holds or at"));
}

static gboolean
read_process (Parser *self, UsCheck *check)
{
  return accept_number (self, 0, &check->process) || expected (self, _ ("a process’s number"));
}

static void
accept_times (Parser *self, UsCheck *check)
{
  const char *before = self->at;
  gint64 times;

  if (accept_number (self, 0, &times) && (accept (self, "times") || accept (self, "time")))
    check->times = times;
  else
    self->at = before;
}

/* After "at least". */
static gboolean
read_runs_check (Parser *self, UsCheck *check)
{
  check->kind = US_CHECK_RUNS;
  if (check->always || check->negated)
    return expected (self, _ ("“at least N runs” by itself, without “always” or “not”"));
  if (!accept_number (self, 1, &check->times) || !(accept (self, "runs") || accept (self, "run")))
    return expected (self, _ ("a number of runs, as in “at least 2 runs”"));
  if ((guint64)check->times > self->lesson->max_runs)
    return expected (self, _ ("no more runs than @runs allows"));
  return expect_end (self);
}

static gboolean
read_subject (Parser *self, UsCheck *check)
{
  switch (check->kind)
    {
    case US_CHECK_DONE:
      if (accept (self, "by") && !read_process (self, check))
        return FALSE;
      accept_times (self, check);
      return read_rest (self, &check->subject, _ ("an event, as History shows it"));
    case US_CHECK_PRINTED:
      accept_times (self, check);
      return read_rest (self, &check->subject, _ ("some text"));
    case US_CHECK_RETURNED:
      return read_rest (self, &check->subject, _ ("a pattern"));
    case US_CHECK_HOLDS:
      return (!accept (self, "in") || read_process (self, check))
             && read_rest (self, &check->subject, _ ("an expression"));
    case US_CHECK_SAFE:
      if (!accept (self, "under"))
        return expect_end (self);
      return us_fault_kinds_parse (self->at, &check->fault_kinds, NULL)
             || expected (self, _ ("kinds of fault: partition, crash, kill, reset, write or all"));
    case US_CHECK_AT:
      if (accept (self, "least"))
        return read_runs_check (self, check);
      return read_process (self, check)
             && (g_regex_match_simple ("^[^/]+:[0-9]+$", self->at, 0, 0)
                     ? read_rest (self, &check->subject, NULL)
                     : expected (self, _ ("a file’s name and a line, as in shop.erl:12")));
    default:
      return expect_end (self);
    }
}

static gboolean
read_check (Parser *self)
{
  UsCheck *check = g_new (UsCheck, 1);
  UsExcerpt place = get_place (self);
  gboolean is_about_program;

  *check = (UsCheck){ .process = US_CHECK_ANY, .times = US_CHECK_ANY };
  check->wording = g_strdup (self->at);
  g_ptr_array_add (self->goal->checks, check);
  check->always = accept (self, "always");
  check->negated = accept (self, "not");
  if (!read_kind (self, check) || !read_subject (self, check))
    return FALSE;

  is_about_program = check->always || check->kind == US_CHECK_SAFE || check->kind == US_CHECK_RUNS;
  if (self->goal->checks->len > 1 && is_about_program != self->goal->is_about_program)
    return expected_at (
        self, place,
        _ ("a new @goal: “always”, “safe” and “at least” do not mix with the other checks"));
  self->goal->is_about_program = is_about_program;
  return TRUE;
}

/* Keywords */

static gboolean
read_title (Parser *self)
{
  UsExcerpt title = { 0 };

  read_rest (self, &title, _ ("a title"));
  return (self->lesson->title = title.text) != NULL;
}

static gboolean
read_summary (Parser *self)
{
  return read_prose (self, &self->lesson->summary);
}

static gboolean
read_program (Parser *self)
{
  if (us_path_has_suffix (self->at, US_LESSON_SUFFIX))
    return expected (self, _ ("a program, not a lesson"));
  return read_rest (self, &self->lesson->program, _ ("the program’s file or folder"));
}

static gboolean
read_given (Parser *self)
{
  if (*self->at == '\0' || us_path_has_suffix (self->at, US_LESSON_SUFFIX))
    return expected (self, _ ("the name of a module’s file, a header or a file of data"));
  g_ptr_array_add (self->lesson->given, us_lesson_find_file (self->lesson, self->at));
  return TRUE;
}

static gboolean
read_log (Parser *self)
{
  return read_rest (self, &self->lesson->log, _ ("the log’s folder"));
}

static gboolean
read_call (Parser *self)
{
  return read_rest (self, &self->lesson->call, _ ("an expression"));
}

static gboolean
read_seed (Parser *self)
{
  gint64 seed;

  return read_rest (self, &self->lesson->seed, _ ("a number"))
         && (accept_number (self, 0, &seed) ? expect_end (self) : expected (self, _ ("a number")));
}

static gboolean
read_runs (Parser *self)
{
  gint64 runs;

  if (!accept_number (self, 1, &runs))
    return expected (self, _ ("a number from 1 up"));
  self->lesson->max_runs = runs;
  return expect_end (self);
}

static gboolean
read_delayed (Parser *self)
{
  self->lesson->delayed_delivery = TRUE;
  return expect_end (self);
}

static gboolean
read_markdown (Parser *self)
{
  self->lesson->is_markdown = TRUE;
  return expect_end (self);
}

static gboolean
read_next (Parser *self)
{
  return us_path_has_suffix (self->at, US_LESSON_SUFFIX)
             ? read_rest (self, &self->lesson->next, NULL)
             : expected (self, _ ("the name of a .lesson file"));
}

static gboolean
read_edits (Parser *self)
{
  self->lesson->allows_edits = TRUE;
  return expect_end (self);
}

static gboolean
end_goal (Parser *self)
{
  const UsGoal *goal = g_steal_pointer (&self->goal);

  return goal == NULL || goal->checks->len > 0 || self->is_translation
         || expected_at (self, goal->title, _ ("a @check after this goal"));
}

static gboolean
read_page (Parser *self)
{
  UsExcerpt title;

  if (self->lesson->program.text == NULL && !self->is_translation)
    return expected_at (self, (UsExcerpt){ NULL, self->number, 1 },
                        _ ("@program before the first page"));
  if (!end_goal (self) || !read_rest (self, &title, _ ("a title")))
    return FALSE;
  self->page = g_new (UsLessonPage, 1);
  *self->page = (UsLessonPage){ .title = title.text,
                                .line = title.line,
                                .paragraphs = g_ptr_array_new_with_free_func (paragraph_free),
                                .goals = g_ptr_array_new_with_free_func (goal_free) };
  g_ptr_array_add (self->lesson->pages, self->page);
  return TRUE;
}

static gboolean
read_command (Parser *self, GPtrArray *commands)
{
  UsExcerpt command;

  if (!read_rest (self, &command, _ ("a command")))
    return FALSE;
  self->lesson->allows_edits |= accept (self, "edit");
  g_ptr_array_add (commands, g_memdup2 (&command, sizeof command));
  return TRUE;
}

static gboolean
read_start (Parser *self)
{
  if (self->page->start == NULL)
    self->page->start = g_ptr_array_new_with_free_func (excerpt_free);
  return *self->at == '\0' || read_command (self, self->page->start);
}

/* A saved session knows a goal by its words, so that a teacher may add and move pages. */
static gboolean
read_goal (Parser *self)
{
  UsExcerpt title = get_place (self);

  if (!end_goal (self) || !read_prose (self, &title.text))
    return FALSE;
  self->goal = g_new (UsGoal, 1);
  *self->goal = (UsGoal){ .title = title,
                          .text = g_strdup (title.text),
                          .checks = g_ptr_array_new_with_free_func (check_free),
                          .solution = g_ptr_array_new_with_free_func (excerpt_free),
                          .points = 1 };
  g_ptr_array_add (self->page->goals, self->goal);
  return g_hash_table_add (self->goal_titles, title.text)
         || expected_at (self, title, _ ("other words than those of an earlier goal"));
}

static gboolean
read_hint (Parser *self)
{
  return read_prose (self, &self->goal->hint);
}

static gboolean
read_points (Parser *self)
{
  UsExcerpt place = get_place (self);
  gint64 points;

  if (!accept_number (self, 0, &points) || points > MAX_POINTS)
    return expected_at (self, place, _ ("a whole number from 0 to 1000"));
  self->goal->points = points;
  return expect_end (self);
}

static gboolean
read_show (Parser *self)
{
  return read_command (self, self->goal->solution);
}

static gboolean
read_fix (Parser *self)
{
  const char *next = self->lines[self->number];

  if (*self->at == '\0')
    return expected (self, _ ("the name of the file to change"));
  if (next == NULL || !is_change (next))
    return expected_at (self, (UsExcerpt){ NULL, self->number + 1, 1 },
                        _ ("a line that starts with - or +"));
  self->goal->fix = gather (self, self->at, is_change, "\n", trim_prose);
  return TRUE;
}

typedef enum
{
  IN_HEAD,
  ANYWHERE,
  IN_PAGE,
  IN_GOAL,
} Scope;

static const struct
{
  const char *name;
  gboolean (*read) (Parser *self);
  Scope scope;
  gboolean once; /* in the head, or in a goal */
} keywords[] = {
  { "@lesson", read_title, IN_HEAD, TRUE },
  { "@summary", read_summary, IN_HEAD, TRUE },
  { "@program", read_program, IN_HEAD, TRUE },
  { "@log", read_log, IN_HEAD, TRUE },
  { "@call", read_call, IN_HEAD, TRUE },
  { "@given", read_given, IN_HEAD },
  { "@seed", read_seed, IN_HEAD, TRUE },
  { "@runs", read_runs, IN_HEAD, TRUE },
  { "@delayed-delivery", read_delayed, IN_HEAD, TRUE },
  { "@edits", read_edits, IN_HEAD, TRUE },
  { "@markdown", read_markdown, IN_HEAD, TRUE },
  { "@next", read_next, IN_HEAD, TRUE },
  { "@page", read_page, ANYWHERE },
  { "@start", read_start, IN_PAGE },
  { "@goal", read_goal, IN_PAGE },
  { "@check", read_check, IN_GOAL },
  { "@hint", read_hint, IN_GOAL, TRUE },
  { "@points", read_points, IN_GOAL, TRUE },
  { "@show", read_show, IN_GOAL },
  { "@fix", read_fix, IN_GOAL, TRUE },
};

/* A translation has no others. */
static const char *const text_keywords[] = {
  "@lesson", "@summary", "@page", "@goal", "@hint", NULL
};

static gboolean
is_in_scope (Parser *self, Scope scope)
{
  switch (scope)
    {
    case IN_HEAD:
      return self->page == NULL;
    case IN_PAGE:
      return self->page != NULL;
    case IN_GOAL:
      return self->goal != NULL;
    default:
      return TRUE;
    }
}

/* @used: a bit for each keyword that may not come again */
static gboolean
read_keyword (Parser *self, guint *used)
{
  g_autoptr (GString) choices = g_string_new (NULL);
  g_autofree char *what = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (keywords); i++)
    {
      if (!is_in_scope (self, keywords[i].scope) || (*used & (1U << i))
          || (self->is_translation && !g_strv_contains (text_keywords, keywords[i].name)))
        continue;
      if (accept (self, keywords[i].name))
        {
          *used = keywords[i].read == read_goal ? 0 : *used | (keywords[i].once ? 1U << i : 0);
          return keywords[i].read (self);
        }
      g_string_append_printf (choices, "%s%s", choices->len > 0 ? ", " : "", keywords[i].name);
    }
  what = g_strdup_printf (_ ("one of %s"), choices->str);
  return expected (self, what);
}

static gboolean
read_lines (Parser *self)
{
  guint used = 0;

  while (self->lines[self->number] != NULL)
    {
      self->at = self->lines[self->number++];
      if (*self->at == '\0' || is_comment (self->at))
        continue;
      if (self->lesson->title == NULL && !g_str_has_prefix (self->at, "@lesson"))
        return expected (self, _ ("@lesson and a title"));
      if (!(is_keyword (self->at) ? read_keyword (self, &used) : read_paragraph (self)))
        return FALSE;
    }
  return end_goal (self)
         && (self->page != NULL
             || expected_at (self, (UsExcerpt){ NULL, MAX (self->number, 1), 1 },
                             self->lesson->title == NULL ? _ ("@lesson and a title") : "@page"));
}

UsLesson *
us_lesson_parse (const char *path, GBytes *contents, GError **error)
{
  g_autoptr (UsSource) source = us_source_new (path, contents, FALSE, error);
  g_autoptr (GHashTable) goal_titles = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (UsLesson) lesson = NULL;
  g_auto (GStrv) lines = NULL;

  if (source == NULL)
    return NULL;
  lines = g_strsplit_set (source->text, "\r\n", -1);
  for (char **line = lines; *line != NULL; line++)
    g_strchomp (*line);
  lesson = g_new (UsLesson, 1);
  *lesson = (UsLesson){ .path = g_strdup (path),
                        .max_runs = DEFAULT_MAX_RUNS,
                        .given = g_ptr_array_new_with_free_func (g_free),
                        .pages = g_ptr_array_new_with_free_func (page_free) };
  if (!read_lines (&(Parser){ lesson, lines, .goal_titles = goal_titles,
                              .is_translation = g_str_has_suffix (path, US_TRANSLATION_SUFFIX),
                              .error = error }))
    return NULL;
  return g_steal_pointer (&lesson);
}
