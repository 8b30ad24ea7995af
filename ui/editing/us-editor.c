#include "us-editor.h"

#include "us-banner.h"
#include "us-callbacks.h"
#include "us-describe.h"
#include "us-intent.h"
#include "us-pane-group.h"
#include "us-question.h"
#include "us-saver.h"
#include "us-text-file.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define WINDOW_KEY "us-editor"

struct _UsEditor
{
  GtkBox parent_instance;
  UsSourceView *view;
  UsBanner *failure;
  GtkLabel *state;
  UsDebugger *debugger;
  UsTextFile file;
  gboolean is_new_copy; /* of an example, and the engine has yet to read it */
  char *unpacked;       /* the file to edit once saved work has been written out */
  int unpacked_line;
};

G_DEFINE_FINAL_TYPE (UsEditor, us_editor, GTK_TYPE_BOX)

static GtkTextBuffer *
get_buffer (UsEditor *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
}

static gboolean
has_unsaved_edits (UsEditor *self)
{
  return self->file.path != NULL && gtk_text_buffer_get_modified (get_buffer (self));
}

static void
notify (UsEditor *self, const char *text)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.notify", "s", text);
}

static void
show_state (UsEditor *self)
{
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;

  if (self->file.path == NULL)
    return;
  name = g_filename_display_basename (self->file.path);
  if (us_text_file_is_example (&self->file))
    text = g_strdup_printf (_ ("Saving makes your own copy of %s"), name);
  else
    text = g_strdup_printf (has_unsaved_edits (self) ? _ ("%s, not saved") : "%s", name);
  gtk_label_set_text (self->state, text);
}

/* The other panes tell of the old text, and a line of code needs their room. */
static void
set_in_use (UsEditor *self, gboolean is_in_use)
{
  GtkWidget *widget = GTK_WIDGET (self);
  UsPaneGroup *group = US_PANE_GROUP (gtk_widget_get_ancestor (widget, US_TYPE_PANE_GROUP));

  if (gtk_widget_get_visible (widget) == is_in_use)
    return;
  gtk_widget_set_visible (widget, is_in_use);
  if (us_pane_group_is_enlarged (group) != is_in_use)
    us_pane_group_set_enlarged (group, is_in_use);
}

static void
stop (UsEditor *self)
{
  us_text_file_clear (&self->file);
  self->is_new_copy = FALSE;
  set_in_use (self, FALSE);
}

/* Saving */

static gboolean
write_file (UsEditor *self, gboolean overwrite, GError **error)
{
  g_autofree char *text = NULL;

  if (us_text_file_is_example (&self->file))
    {
      g_autofree char *path = NULL;
      g_autofree char *message = NULL;

      if (!us_text_file_copy_example (&self->file, error))
        return FALSE;
      self->is_new_copy = TRUE;
      path = g_filename_display_name (self->file.path);
      message = g_strdup_printf (_ ("Your copy is %s"), path);
      notify (self, message);
    }
  g_object_get (get_buffer (self), "text", &text, NULL);
  return us_text_file_save (&self->file, text, overwrite, error);
}

static void
run_again (UsEditor *self)
{
  g_autofree char *folder = g_path_get_dirname (self->file.path);

  if (self->is_new_copy)
    gtk_widget_activate_action (GTK_WIDGET (self), "open.reload-from", "s", folder);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "open.reload", NULL);
}

static void conflict_answered (UsEditor *self, const char *response);

static void
save (UsEditor *self, gboolean overwrite)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GError) error = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->failure), FALSE);
  if (!has_unsaved_edits (self) || write_file (self, overwrite, &error))
    {
      /* First, since the reload may have a question of its own. */
      UsIntent *intent = us_intent_take (widget);

      gtk_text_buffer_set_modified (get_buffer (self), FALSE);
      run_again (self);
      us_intent_resume (intent, self->debugger);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    {
      us_intent_hold (widget);
      us_connect (
          us_question_ask (widget, _ ("Replace the Other Changes?"),
                           _ ("Another program has changed this file since you began to edit it."),
                           _ ("_Replace"), NULL),
          "response", conflict_answered, self);
    }
  else
    {
      us_intent_forget (widget);
      us_banner_show (self->failure, US_BANNER_ERROR, _ ("Not saved. %s"), error->message);
    }
}

static void
conflict_answered (UsEditor *self, const char *response)
{
  if (g_str_equal (response, "discard"))
    save (self, TRUE);
  else
    us_intent_forget (GTK_WIDGET (self));
}

static void
save_action (GtkWidget *self, const char *name, GVariant *unused)
{
  save (US_EDITOR (self), FALSE);
}

gboolean
us_editor_save_current (GtkWidget *widget)
{
  UsEditor *self = g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY);

  if (self == NULL || self->file.path == NULL)
    return FALSE;
  save (self, FALSE);
  return TRUE;
}

gboolean
us_editor_show_error (GtkWidget *widget, UsReply *error)
{
  UsEditor *self = g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY);
  g_autofree char *where = us_format_place (error);

  if (self == NULL || *where == '\0' || g_strcmp0 (self->file.path, error->file) != 0)
    return FALSE;
  us_banner_show (self->failure, US_BANNER_ERROR, "%s: %s", where,
                  *error->cause != '\0' ? error->cause : error->error);
  us_source_view_set_mark (self->view, US_MARK_ERROR, error);
  us_source_view_go_to (self->view, (int)us_count (error->line));
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  return TRUE;
}

static void
clear_mark (UsEditor *self)
{
  us_source_view_set_mark (self->view, US_MARK_ERROR, NULL);
}

const char *
us_editor_get_path (UsEditor *self)
{
  return self->file.path;
}

/* Leaving */

static void
leaving_answered (UsEditor *self, const char *response)
{
  if (g_str_equal (response, "accept"))
    save (self, FALSE);
  else if (g_str_equal (response, "discard"))
    {
      stop (self);
      us_intent_resume (us_intent_take (GTK_WIDGET (self)), NULL);
    }
  else
    us_intent_forget (GTK_WIDGET (self));
}

gboolean
us_editor_allows (GtkWidget *widget, const char *action, GVariant *target)
{
  UsEditor *self = g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY);
  g_autofree char *name = NULL;
  g_autofree char *body = NULL;

  if (us_intent_redirect (widget, action, target))
    return FALSE;
  if (self == NULL || !has_unsaved_edits (self))
    return TRUE;
  us_intent_hold (widget);
  us_intent_redirect (widget, action, target);
  name = g_filename_display_basename (self->file.path);
  body = g_strdup_printf (_ ("Your changes to “%s” are not saved. They will be lost."), name);
  us_connect (us_question_ask (widget, _ ("Save Your Changes?"), body, _ ("_Discard"), _ ("_Save")),
              "response", leaving_answered, self);
  return FALSE;
}

static void
close_action (GtkWidget *self, const char *name, GVariant *unused)
{
  if (us_editor_allows (self, NULL, NULL))
    stop (US_EDITOR (self));
}

/* A text that does not compile leaves the old program open, and so the editor too. */
static void
debugger_changed (UsEditor *self, UsChange changes)
{
  if ((changes & US_CHANGE_PROGRAM) && !has_unsaved_edits (self))
    stop (self);
}

/* Starting */

static gboolean
is_own_file (UsStatusReply *status, const char *path)
{
  for (guint i = 0; i < status->files.length; i++)
    if (g_strcmp0 (status->files.items[i], path) == 0)
      return TRUE;
  return FALSE;
}

static char *
load (UsEditor *self, UsStatusReply *status, const char *path, GError **error)
{
  if (is_own_file (status, path))
    return us_text_file_load (&self->file, path, error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_READ_ONLY,
                       status->sealed ? _ ("The sources in a saved session cannot be edited.")
                                      : _ ("Only the program’s own files can be edited."));
  return NULL;
}

static void
unpacking_followed (gpointer editor, UsStatusReply *status)
{
  UsEditor *self = editor;
  g_autofree char *path = g_filename_display_name (self->unpacked);
  g_autofree char *message = g_strdup_printf (_ ("Your copy is %s"), path);

  notify (self, message);
  if (!status->sealed)
    us_editor_start (self, self->debugger, self->unpacked, self->unpacked_line);
}

static void
work_unpacked (gpointer editor, UsReply *reply)
{
  UsEditor *self = editor;

  if (reply->ok)
    us_debugger_ask (self->debugger, self, unpacking_followed, us_command_show_status ());
  else
    notify (self, reply->error);
}

/* Work on a lesson goes on in a copy of the sources that its file holds. */
static void
unpack_work (UsEditor *self, const char *path, int line)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *folder = us_text_file_make_folder ("work", &error);

  if (folder == NULL)
    {
      notify (self, error->message);
      return;
    }
  g_free (self->unpacked);
  self->unpacked = g_build_filename (folder, name, NULL);
  self->unpacked_line = line;
  us_debugger_try (self->debugger, self, work_unpacked, us_command_lesson_unpack (folder));
}

void
us_editor_start (UsEditor *self, UsDebugger *debugger, const char *path, int line)
{
  UsStatusReply *status = us_debugger_get_status (debugger);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  if (self->file.path != NULL)
    return;
  if (g_set_object (&self->debugger, debugger))
    us_connect (debugger, "changed", debugger_changed, self);
  if (status->sealed && status->in_lesson && path != NULL)
    {
      if (us_saver_allows (GTK_WIDGET (self), TRUE, "code.edit", NULL))
        unpack_work (self, path, line);
      return;
    }
  if ((text = load (self, status, path, &error)) == NULL)
    {
      stop (self);
      notify (self, error->message);
      return;
    }
  us_source_view_set_language (self->view, path);
  gtk_text_buffer_begin_irreversible_action (get_buffer (self));
  gtk_text_buffer_set_text (get_buffer (self), text, -1);
  gtk_text_buffer_end_irreversible_action (get_buffer (self));
  gtk_text_buffer_set_modified (get_buffer (self), FALSE);
  show_state (self);
  gtk_widget_set_visible (GTK_WIDGET (self->failure), FALSE);
  set_in_use (self, TRUE);
  us_source_view_go_to (self->view, line);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

UsSourceView *
us_editor_get_view (UsEditor *self)
{
  return self->view;
}

static void
us_editor_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (us_editor_parent_class)->root (widget);
  g_object_set_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY, widget);
}

static void
us_editor_unroot (GtkWidget *widget)
{
  g_object_set_data (G_OBJECT (gtk_widget_get_root (widget)), WINDOW_KEY, NULL);
  GTK_WIDGET_CLASS (us_editor_parent_class)->unroot (widget);
}

static void
us_editor_finalize (GObject *object)
{
  UsEditor *self = US_EDITOR (object);

  us_text_file_clear (&self->file);
  g_free (self->unpacked);
  g_clear_object (&self->debugger);
  G_OBJECT_CLASS (us_editor_parent_class)->finalize (object);
}

static void
us_editor_class_init (UsEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_editor_finalize;
  widget_class->root = us_editor_root;
  widget_class->unroot = us_editor_unroot;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, UsEditor, view);
  gtk_widget_class_bind_template_child (widget_class, UsEditor, failure);
  gtk_widget_class_bind_template_child (widget_class, UsEditor, state);
  gtk_widget_class_install_action (widget_class, "editor.save", NULL, save_action);
  gtk_widget_class_install_action (widget_class, "editor.close", NULL, close_action);
}

static void
us_editor_init (UsEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* A UsSourceView makes itself read-only as it is constructed, after the template has spoken. */
  g_object_set (self->view, "editable", TRUE, "accepts-tab", TRUE, NULL);
  gtk_text_buffer_set_enable_undo (get_buffer (self), TRUE);
  us_connect (get_buffer (self), "modified-changed", show_state, self);
  us_connect (get_buffer (self), "changed", clear_mark, self);
}
