#include "us-lesson-script.h"

#include "us-dispatch.h"
#include "us-lesson-store.h"
#include "us-saved-json.h"

#include <glib/gi18n-lib.h>

/* A lesson comes from someone else, so it gets the moves and these, and nothing that opens, writes
 * or starts anything. */
static const char *const harmless_commands[] = {
  "break line", "break function", "break message", "break crash", "break name",
  "break key",  "break variable", "delete",        "input",       "eof",
  "set seed",   "take race",      "why",           "why open",    NULL,
};

static gboolean
vet_commands (const UsLesson *lesson, const GPtrArray *commands, GError **error)
{
  for (guint i = 0; commands != NULL && i < commands->len; i++)
    {
      const UsExcerpt *line = commands->pdata[i];
      const UsCommand *command;
      g_auto (UsRequest) request;

      us_request_init (&request, line->text);
      if ((command = us_dispatch_parse (&request, error)) == NULL)
        return us_lesson_blame (lesson, line, error);
      if (command->answer != NULL && !g_strv_contains (harmless_commands, command->name))
        {
          us_refuse (error, _ ("expected a move or a breakpoint: a lesson cannot use “%s”"),
                     command->name);
          return us_lesson_blame (lesson, line, error);
        }
    }
  return TRUE;
}

static gboolean
vet_lesson (const UsLesson *lesson, GError **error)
{
  for (guint i = 0; i < lesson->pages->len; i++)
    {
      const UsLessonPage *page = lesson->pages->pdata[i];

      if (!vet_commands (lesson, page->start, error))
        return FALSE;
      for (guint k = 0; k < page->goals->len; k++)
        if (!vet_commands (lesson, ((UsGoal *)page->goals->pdata[k])->solution, error))
          return FALSE;
    }
  return TRUE;
}

gboolean
us_session_perform_lesson (UsSession *session, UsRequest *request, const GPtrArray *commands)
{
  for (guint i = 0; commands != NULL && i < commands->len; i++)
    {
      const UsExcerpt *line = commands->pdata[i];
      g_autoptr (JsonObject) reply = us_dispatch (session, line->text);
      const char *cause = us_saved_get_string (reply, "error");
      g_autoptr (GError) error = NULL;

      if (json_object_has_member (reply, "process"))
        json_object_set_int_member (request->reply, "process",
                                    us_saved_get_int (reply, "process", 0));
      if (cause == NULL)
        continue;
      us_refuse (&error, "%s", cause);
      us_lesson_blame (session->lesson_state->lesson, line, &error);
      us_request_add_notice (request, error->message);
      return FALSE;
    }
  return TRUE;
}

static void
start_page (UsSession *session, UsRequest *request)
{
  const UsLessonState *state = session->lesson_state;
  const UsLessonPage *page = state->lesson->pages->pdata[state->page];

  us_session_perform_lesson (session, request, page->start);
}

gboolean
us_session_open_lesson (UsSession *session, UsRequest *request, const UsOptions *options,
                        GError **error)
{
  g_autoptr (UsLesson) lesson = us_lesson_read (options->paths[0], error);
  UsLessonState *state;
  guint page = 0;

  if (lesson == NULL || !vet_lesson (lesson, error))
    return FALSE;
  state = us_lesson_state_new (g_steal_pointer (&lesson), options, error);
  us_program_make_current (session->program);
  if (state == NULL || !us_lesson_state_begin (state, session, request, error))
    return FALSE;
  if (session->lesson_state->is_at_work)
    return TRUE;
  if (session->keeps_lessons)
    page = us_lesson_store_resume (session, request);
  if (!session->keeps_lessons || !us_session_turn_lesson (session, request, page, NULL))
    start_page (session, request);
  return TRUE;
}

gboolean
us_session_turn_lesson (UsSession *session, UsRequest *request, guint page, GError **error)
{
  if (!us_lesson_state_turn (session, request, page, error))
    return FALSE;
  start_page (session, request);
  return TRUE;
}
