#include "us-debugger.h"

#include "us-callbacks.h"
#include "us-engine.h"

struct _UsDebugger
{
  GObject parent_instance;
  UsEngine *engine;
  UsStatusReply *status;
  UsLabelTable *labels;
  UsProgressReply *progress;
  UsPreviewReply *preview;
  UsEventItem *event_fields;
  gint64 process, frame, event;
  guint n_moves;      /* sent and not yet answered */
  guint n_settling;   /* answered, while the new status is on its way */
  UsChange unsettled; /* what those have changed */
  char *next_drag;
  char *interrupted;
  char *previewed;
  GHashTable *preview_ranges; /* by process; borrowed from the preview */
  gboolean is_previewing;
  guint until_recorded; /* the moves that have yet to settle, up to a "record" */
};

typedef struct
{
  UsDebugger *debugger;
  GWeakRef owner;
  UsAnswer answer;
  char *command;
} Question;

G_DEFINE_FINAL_TYPE (UsDebugger, us_debugger, G_TYPE_OBJECT)

static void
emit_changed (UsDebugger *self, UsChange changes)
{
  g_signal_emit_by_name (self, "changed", changes);
}

static void
free_question (gpointer data)
{
  Question *question = data;

  g_weak_ref_clear (&question->owner);
  g_free (question->command);
  g_free (question);
}

static void
post (UsDebugger *self, const char *command, UsReplyFunc handler, gpointer owner, UsAnswer answer)
{
  Question *question = g_new (Question, 1);

  *question = (Question){ .debugger = self, .answer = answer, .command = g_strdup (command) };
  g_weak_ref_init (&question->owner, owner);
  us_engine_post (self->engine, command, NULL, handler, question, free_question);
}

static void
question_answered (JsonObject *json, gpointer data)
{
  Question *question = data;
  g_autoptr (GObject) owner = g_weak_ref_get (&question->owner);

  us_label_table_read (question->debugger->labels, json);
  if (question->debugger->progress != NULL)
    {
      g_clear_object (&question->debugger->progress);
      emit_changed (question->debugger, US_CHANGE_PROGRESS);
    }
  if (owner != NULL)
    {
      g_autoptr (UsReply) reply = us_reply_new (question->answer.type, json);

      question->answer.func (owner, reply);
    }
}

void
us_debugger_send_question (UsDebugger *self, gpointer owner, UsAnswer answer, UsCommandLine line)
{
  g_autofree char *command = us_command_to_string (line);

  post (self, command, question_answered, owner, answer);
}

static void
process_checked (gpointer owner, UsReply *reply)
{
  UsDebugger *self = owner;

  /* The move undid the selected process's spawn. */
  if (!reply->ok && self->n_settling == 1)
    self->process = US_ABSENT;
}

static void
status_shown (gpointer owner, UsStatusReply *reply)
{
  UsDebugger *self = owner;
  UsChange changes = self->unsettled;
  g_autofree char *drag = g_steal_pointer (&self->next_drag);

  if (--self->n_settling == 0)
    self->unsettled = 0;
  if (self->until_recorded > 0)
    self->until_recorded--;
  /* The lists gain or lose rows, so they must find their places again. */
  if (reply->ok && !g_str_equal (reply->only, self->status->only))
    changes |= US_CHANGE_POSITION | US_CHANGE_EVENT;
  if (reply->ok)
    g_set_object (&self->status, reply);
  if (self->process == US_ABSENT)
    {
      self->process = self->status->entry;
      changes |= US_CHANGE_PROCESS;
    }
  emit_changed (self, changes);
  if (drag != NULL)
    us_debugger_drag (self, us_command_as_given (drag));
}

static gboolean
is_listed (UsDebugger *self, gint64 process)
{
  return process != US_ABSENT && (process < US_FIRST_SYSTEM_NUMBER || self->status->system);
}

/* Returns: what the reply to @command changes, besides the run. */
static UsChange
follow_move (UsDebugger *self, const char *command, UsMoveReply *reply)
{
  gboolean opens = g_str_has_prefix (command, "open ") || g_str_has_prefix (command, "record ")
                   || g_str_has_prefix (command, "test open ")
                   || g_str_has_prefix (command, "reload") || reply->opened;
  UsChange changes = US_CHANGE_POSITION | US_CHANGE_FRAME | US_CHANGE_EVENT;
  gboolean switches = reply->switched;

  if (!opens && !switches && reply->count == US_ABSENT)
    return 0;

  if (opens || switches)
    us_label_table_clear (self->labels);
  self->frame = US_ABSENT;
  self->event = US_ABSENT;
  g_clear_object (&self->event_fields);
  g_free (self->interrupted);
  self->interrupted = g_str_equal (reply->stopped, "input") ? g_strdup (command) : NULL;
  if (opens || switches || is_listed (self, reply->process))
    {
      if (!g_str_has_prefix (command, "reload"))
        self->process = reply->process;
      changes |= US_CHANGE_PROCESS;
    }
  return opens ? US_CHANGE_ALL : changes;
}

static void
move_answered (JsonObject *json, gpointer data)
{
  g_autoptr (UsMoveReply) reply = us_reply_new (us_move_reply_get_type (), json);
  Question *question = data;
  UsDebugger *self = question->debugger;

  self->n_moves--;
  self->n_settling++;
  self->unsettled |= US_CHANGE_PROGRESS;
  if (reply->ok)
    {
      self->unsettled |= US_CHANGE_RUN | follow_move (self, question->command, reply);
      g_signal_emit_by_name (self, "moved", reply);
    }
  if (self->process != US_ABSENT)
    us_debugger_ask (self, self, process_checked, us_command_show_process (self->process));
  us_debugger_ask (self, self, status_shown, us_command_show_status ());
  question_answered (json, question);
}

void
us_debugger_send_move (UsDebugger *self, gpointer owner, UsAnswer answer, UsCommandLine line)
{
  g_autofree char *command = us_command_to_string (line);

  us_debugger_preview (self, NULL);
  self->n_moves++;
  post (self, command, move_answered, owner, answer);
  if (g_str_has_prefix (command, "record "))
    {
      self->until_recorded = self->n_moves + self->n_settling;
      emit_changed (self, US_CHANGE_PROGRESS);
    }
}

static void
report_refusal (gpointer owner, UsReply *reply)
{
  if (!reply->ok)
    g_signal_emit_by_name (owner, "refused", reply);
}

void
us_debugger_move (UsDebugger *self, UsCommandLine command)
{
  us_debugger_try (self, self, report_refusal, command);
}

void
us_debugger_drag (UsDebugger *self, UsCommandLine line)
{
  g_autofree char *command = us_command_to_string (line);

  g_clear_pointer (&self->next_drag, g_free);
  if (us_debugger_is_moving (self))
    self->next_drag = g_steal_pointer (&command);
  else
    us_debugger_move (self, us_command_as_given (command));
}

void
us_debugger_resume (UsDebugger *self)
{
  us_debugger_move (self, self->interrupted != NULL ? us_command_as_given (self->interrupted)
                                                    : us_command_continue ());
}

void
us_debugger_pause (UsDebugger *self)
{
  g_clear_pointer (&self->next_drag, g_free);
  us_engine_pause (self->engine);
  g_signal_emit_by_name (self, "paused");
}

gboolean
us_debugger_is_open (UsDebugger *self)
{
  return self->status->ok;
}

gboolean
us_debugger_is_moving (UsDebugger *self)
{
  return self->n_moves + self->n_settling > 0;
}

gboolean
us_debugger_is_recording (UsDebugger *self)
{
  return self->until_recorded > 0;
}

UsStatusReply *
us_debugger_get_status (UsDebugger *self)
{
  return self->status;
}

UsLabelTable *
us_debugger_get_labels (UsDebugger *self)
{
  return self->labels;
}

UsProgressReply *
us_debugger_get_progress (UsDebugger *self)
{
  return self->progress;
}

gint64
us_debugger_get_process (UsDebugger *self)
{
  return self->process;
}

gint64
us_debugger_get_event (UsDebugger *self)
{
  return self->event;
}

UsEventItem *
us_debugger_get_event_fields (UsDebugger *self)
{
  return self->event_fields;
}

UsFrameChoice
us_debugger_get_frame (UsDebugger *self)
{
  return (UsFrameChoice){ self->process, self->frame };
}

static UsChange
set_selection (UsDebugger *self, gint64 process, gint64 frame, UsEventItem *event)
{
  UsChange changes = US_CHANGE_EVENT;

  if (process != self->process)
    changes |= US_CHANGE_PROCESS | US_CHANGE_FRAME;
  if (frame != self->frame)
    changes |= US_CHANGE_FRAME;
  self->process = process;
  self->frame = frame;
  self->event = event != NULL ? event->id : US_ABSENT;
  g_set_object (&self->event_fields, event);
  return changes;
}

void
us_debugger_select_process (UsDebugger *self, gint64 process)
{
  emit_changed (self, set_selection (self, process, US_ABSENT, NULL) | US_CHANGE_FRAME);
}

void
us_debugger_select_frame (UsDebugger *self, guint frame)
{
  emit_changed (self, set_selection (self, self->process, frame, NULL) | US_CHANGE_FRAME);
}

static void
event_shown (gpointer owner, UsEventReply *reply)
{
  UsDebugger *self = owner;
  UsEventItem *event = reply->shown;
  gboolean has_process = event != NULL && event->process != US_ABSENT;
  gint64 process = has_process ? event->process : self->process;

  emit_changed (self, set_selection (self, process, US_ABSENT, event));
}

void
us_debugger_select_event (UsDebugger *self, gint64 event)
{
  if (event == US_ABSENT)
    emit_changed (self, set_selection (self, self->process, self->frame, NULL));
  else
    us_debugger_ask (self, self, event_shown, us_command_show_event (event));
}

static void
set_preview (UsDebugger *self, UsPreviewReply *preview)
{
  g_hash_table_remove_all (self->preview_ranges);
  g_set_object (&self->preview, preview);
  for (guint i = 0; preview != NULL && i < preview->ranges.length; i++)
    {
      UsRangeItem *range = preview->ranges.items[i];

      g_hash_table_insert (self->preview_ranges, GINT_TO_POINTER (range->process), range);
    }
  emit_changed (self, US_CHANGE_PREVIEW);
}

static void ask_preview (UsDebugger *self);

static void
preview_answered (JsonObject *json, gpointer data)
{
  g_autoptr (UsPreviewReply) reply = us_reply_new (us_preview_reply_get_type (), json);
  Question *question = data;
  UsDebugger *self = question->debugger;

  question_answered (json, question);
  self->is_previewing = FALSE;
  if (g_strcmp0 (question->command, self->previewed) != 0)
    ask_preview (self);
  else if (reply->ok)
    set_preview (self, reply);
}

/* One at a time, so that a pointer that sweeps a list leaves no queue behind it. */
static void
ask_preview (UsDebugger *self)
{
  if (self->previewed == NULL || self->is_previewing)
    return;
  self->is_previewing = TRUE;
  post (self, self->previewed, preview_answered, NULL, (UsAnswer){ 0 });
}

void
us_debugger_preview (UsDebugger *self, const char *command)
{
  g_free (self->previewed);
  self->previewed = command != NULL ? g_strconcat ("preview ", command, NULL) : NULL;
  ask_preview (self);
  if (self->preview != NULL)
    set_preview (self, NULL);
}

UsPreviewReply *
us_debugger_get_preview (UsDebugger *self)
{
  return self->preview;
}

gboolean
us_debugger_is_process_previewed (UsDebugger *self, gint64 process)
{
  return g_hash_table_contains (self->preview_ranges, GINT_TO_POINTER (process));
}

gboolean
us_debugger_is_position_previewed (UsDebugger *self, gint64 process, gint64 index)
{
  UsRangeItem *range = g_hash_table_lookup (self->preview_ranges, GINT_TO_POINTER (process));

  return range != NULL && range->first <= index && index <= range->last;
}

gboolean
us_debugger_is_previewed (UsDebugger *self, UsEventItem *event)
{
  return us_debugger_is_position_previewed (self, event->process, event->index);
}

static void
engine_progressed (UsDebugger *self, JsonObject *json)
{
  g_autoptr (UsProgressReply) progress = us_reply_new (us_progress_reply_get_type (), json);

  g_set_object (&self->progress, progress);
  emit_changed (self, US_CHANGE_PROGRESS);
}

static void
us_debugger_finalize (GObject *object)
{
  UsDebugger *self = US_DEBUGGER (object);

  g_object_unref (self->engine);
  g_clear_object (&self->status);
  us_label_table_free (self->labels);
  g_clear_object (&self->progress);
  g_clear_object (&self->preview);
  g_clear_object (&self->event_fields);
  g_hash_table_unref (self->preview_ranges);
  g_free (self->next_drag);
  g_free (self->interrupted);
  g_free (self->previewed);
  G_OBJECT_CLASS (us_debugger_parent_class)->finalize (object);
}

static void
us_debugger_class_init (UsDebuggerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_debugger_finalize;
  US_ADD_SIGNAL (klass, "changed", 1, G_TYPE_UINT);
  US_ADD_SIGNAL (klass, "moved", 1, US_TYPE_REPLY);
  US_ADD_SIGNAL (klass, "refused", 1, US_TYPE_REPLY);
  US_ADD_SIGNAL (klass, "paused", 0);
}

static void
us_debugger_init (UsDebugger *self)
{
  self->engine = us_engine_new ();
  self->status = us_reply_new (us_status_reply_get_type (), NULL);
  self->preview_ranges = g_hash_table_new (NULL, NULL);
  self->process = US_ABSENT;
  self->frame = US_ABSENT;
  self->event = US_ABSENT;
  us_connect (self->engine, "progress", engine_progressed, self);
  self->labels = us_label_table_new ();
  us_debugger_send_question (self, NULL, (UsAnswer){ 0 }, us_command_set ("labels", TRUE));
  us_debugger_send_question (self, NULL, (UsAnswer){ 0 }, us_command_set ("reduce-failures", TRUE));
}
