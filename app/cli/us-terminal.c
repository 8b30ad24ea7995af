#include "us-terminal.h"

#include "us-printable.h"
#include "us-prose.h"
#include "us-saved-json.h"
#include "us-session-file.h"
#include "us-shutdown.h"

#include <glib/gi18n-lib.h>

static void
on_progress (UsEngine *engine, JsonObject *progress, gpointer data)
{
  us_terminal_write_output (progress);
}

void
us_terminal_init (UsTerminal *self)
{
  *self = (UsTerminal){ .engine = us_engine_new () };
  g_signal_connect (self->engine, "progress", G_CALLBACK (on_progress), NULL);
  us_shutdown_set_engine (self->engine);
}

void
us_terminal_clear (UsTerminal *self)
{
  us_shutdown_set_engine (NULL);
  g_object_unref (self->engine);
  us_options_clear (&self->options);
  g_free (self->save);
}

static void
keep_reply (JsonObject *reply, gpointer place)
{
  *(JsonObject **)place = json_object_ref (reply);
}

JsonObject *
us_terminal_ask (UsTerminal *self, const char *command)
{
  JsonObject *reply = NULL;

  us_engine_post (self->engine, command, NULL, keep_reply, (gpointer)&reply, NULL);
  if (us_shutdown_has_begun ())
    us_engine_pause (self->engine);
  while (reply == NULL)
    g_main_context_iteration (NULL, TRUE);
  return reply;
}

void
us_terminal_print_notice (JsonObject *reply)
{
  us_print_error (json_object_get_string_member_with_default (reply, "notice", NULL));
}

JsonObject *
us_terminal_demand (UsTerminal *self, const char *command)
{
  g_autoptr (JsonObject) reply = us_terminal_ask (self, command);

  us_terminal_print_notice (reply);
  if (json_object_get_boolean_member (reply, "ok"))
    return g_steal_pointer (&reply);
  us_print_error (json_object_get_string_member (reply, "error"));
  return NULL;
}

gboolean
us_terminal_open (UsTerminal *self)
{
  g_autofree char *command = us_options_to_command (&self->options);
  g_autoptr (JsonObject) reply = NULL;

  if (!self->json)
    json_object_unref (us_terminal_ask (self, "set inspect on"));
  reply = us_terminal_demand (self, command);
  return reply != NULL;
}

gboolean
us_terminal_can_save (UsTerminal *self)
{
  g_autoptr (GError) error = NULL;

  if (self->save == NULL || us_session_file_check_path (self->save, &error))
    return TRUE;
  us_print_error (error->message);
  return FALSE;
}

gboolean
us_terminal_save (UsTerminal *self, JsonObject *result)
{
  g_autofree char *path = NULL;
  g_autofree char *command = NULL;
  g_autoptr (JsonObject) reply = NULL;

  if (self->save == NULL)
    return TRUE;
  path = g_shell_quote (self->save);
  command = g_strconcat ("save ", path, NULL);
  reply = us_terminal_demand (self, command);
  if (reply != NULL && result != NULL)
    json_object_set_member (result, "holds", json_object_dup_member (reply, "holds"));
  return reply != NULL;
}

void
us_terminal_print (UsTerminal *self, JsonObject *reply)
{
  g_autofree char *text = self->json ? us_json_to_text (reply) : us_prose_from_reply (reply);

  if (self->json)
    {
      us_terminal_write (text);
      us_terminal_write ("\n");
      return;
    }
  us_terminal_write_output (reply);
  us_terminal_say_on_new_line (text);
}

gboolean
us_reply_has (JsonObject *reply, const char *name, const char *value)
{
  return g_str_equal (json_object_get_string_member_with_default (reply, name, ""), value);
}

static gboolean
ended_well (JsonObject *reply)
{
  return !json_object_has_member (reply, "stopped")
         && (us_reply_has (reply, "status", "returned")
             || (us_reply_has (reply, "status", "halted") && us_reply_has (reply, "value", "0")));
}

UsExit
us_terminal_report (UsTerminal *self, JsonObject *reply)
{
  if (us_reply_has (reply, "stopped", "unsupported"))
    return US_EXIT_UNUSABLE;
  if (self->json)
    us_terminal_print (self, reply);
  else
    us_terminal_say_on_new_line (json_object_get_string_member (reply, "summary"));
  return ended_well (reply) ? US_EXIT_OK : US_EXIT_FAILED;
}
