#include "us-code-pane.h"

#include "us-branch-gutter.h"
#include "us-code-search.h"
#include "us-editor.h"
#include "us-finder.h"
#include "us-process-chip.h"
#include "us-run-banner.h"
#include "us-source-view.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define MAX_FILES_IN_MENU 25

/* Counting makes the run again, so it waits for a rest. */
#define COUNT_DELAY_MS 400

struct _UsCodePane
{
  UsPane parent_instance;
  UsSourceView *view;
  UsBranchGutter *branches;
  UsEditor *editor;
  UsCodeSearch *search;
  UsBanner *outcome;
  GtkMenuButton *file_button;
  GtkLabel *file_label, *chip, *state, *expression;

  char *file;
  guint n_sources_awaited;
  int cursor_line; /* for the cursor when the source has come, or 0 */
  int asked_line;  /* of the place whose file is being looked up */
  guint count_source;
  GPtrArray *files; /* (nullable): the first few of the program's, loaded or not */
  guint n_files;
  int wanted_line; /* to point at once the source is there, or 0 */
  UsCodeReply *code;
  UsVariablesReply *variables;
  UsBreakpointsReply *breakpoints; /* the latest replies */
};

G_DEFINE_FINAL_TYPE (UsCodePane, us_code_pane, US_TYPE_PANE)

static const char *
get_file (UsCodePane *self)
{
  return self->file != NULL ? self->file : "";
}

/* Returns: (nullable): @place, if it is in the file on show. */
static UsReply *
if_shown (UsCodePane *self, UsReply *place)
{
  return place != NULL && g_strcmp0 (place->file, self->file) == 0 ? place : NULL;
}

static guint
count_breakpoints (UsCodePane *self)
{
  return self->breakpoints != NULL ? self->breakpoints->breakpoints.length : 0;
}

static UsBreakpointItem *
get_shown_breakpoint (UsCodePane *self, guint index)
{
  return US_REPLY_AS (UsBreakpointItem,
                      if_shown (self, &self->breakpoints->breakpoints.items[index]->reply));
}

static void
show_breakpoints (UsCodePane *self)
{
  us_source_view_clear_breakpoints (self->view);
  for (guint i = 0; i < count_breakpoints (self); i++)
    {
      UsBreakpointItem *breakpoint = get_shown_breakpoint (self, i);

      if (breakpoint != NULL)
        us_source_view_add_breakpoint (self->view, breakpoint);
    }
}

static void
show_marks (UsCodePane *self)
{
  UsReply *event =
      if_shown (self, US_REPLY (us_debugger_get_event_fields (us_pane_get_debugger (self))));
  UsReply *code = if_shown (self, US_REPLY (self->code));
  UsReply *goal = event != NULL ? event : code;
  gboolean has_exited = code != NULL && g_str_equal (self->code->status, "exited");

  us_source_view_set_mark (self->view, US_MARK_NEXT, has_exited ? NULL : code);
  us_source_view_set_mark (self->view, US_MARK_ERROR,
                           has_exited && self->code->crashed && !self->code->idle ? code : NULL);
  us_source_view_set_mark (self->view, US_MARK_EVENT, event);
  if (self->cursor_line > 0)
    us_source_view_go_to (self->view, self->cursor_line);
  else if (goal != NULL)
    us_source_view_go_to (self->view, (int)us_count (goal->line));
  self->cursor_line = 0;
}

static void
counts_shown (gpointer pane, UsCountsReply *reply)
{
  UsCodePane *self = pane;

  if (self->count_source == 0 && self->n_sources_awaited == 0)
    us_source_view_set_counts (self->view, reply);
}

static void
ask_counts (gpointer pane)
{
  UsCodePane *self = pane;

  self->count_source = 0;
  us_debugger_ask (us_pane_get_debugger (self), self, counts_shown,
                   us_command_show_counts (get_file (self)));
}

static void
queue_counts (UsCodePane *self)
{
  g_clear_handle_id (&self->count_source, g_source_remove);
  self->count_source = g_timeout_add_once (COUNT_DELAY_MS, ask_counts, self);
}

static void
files_shown (gpointer pane, UsPageReply *reply)
{
  UsCodePane *self = pane;

  g_clear_pointer (&self->files, g_ptr_array_unref);
  self->files = us_reply_read_page (&reply->reply, US_TYPE_REPLY);
  self->n_files = reply->total;
}

static void
show_wanted_line (UsCodePane *self)
{
  if (self->wanted_line == 0 || self->n_sources_awaited > 0)
    return;
  us_source_view_select_line (self->view, self->wanted_line);
  self->wanted_line = 0;
}

static void
source_shown (gpointer pane, UsReply *reply)
{
  UsCodePane *self = pane;

  if (--self->n_sources_awaited > 0)
    return;
  us_source_view_set_language (self->view, self->file != NULL ? self->file : "");
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view)),
                            reply->ok ? reply->text : reply->error, -1);
  us_source_view_go_to (self->view, 1);
  us_source_view_set_counts (self->view, NULL);
  queue_counts (self);
  show_breakpoints (self);
  show_marks (self);
  show_wanted_line (self);
}

static void
show_file (UsCodePane *self, const char *file)
{
  g_autofree char *name = g_filename_display_basename (file);

  if (g_strcmp0 (file, self->file) != 0)
    {
      g_free (self->file);
      self->file = g_strdup (file);
      gtk_label_set_text (self->file_label, name);
      self->n_sources_awaited++;
      us_debugger_ask (us_pane_get_debugger (self), self, source_shown,
                       us_command_show_source (file));
    }
  else if (self->n_sources_awaited == 0)
    show_marks (self);
}

/* A server that ends between its callbacks is in no function of the user's. */
static gboolean
has_ended_idle (UsCodeReply *code)
{
  return code->idle && g_str_equal (code->status, "exited");
}

static const char *
describe_state (UsCodeReply *code)
{
  gboolean is_blocked = g_str_equal (code->status, "blocked");

  if (!code->ok)
    return _ ("not spawned yet");
  if (has_ended_idle (code))
    return _ ("ended with");
  if (g_str_equal (code->status, "exited"))
    return code->crashed ? _ ("crashed in") : _ ("exited from");
  if (code->idle && is_blocked)
    return _ ("waiting, in");
  /* Translators: "next:" and "waiting:" come before an expression, the others before a function. */
  if (*code->next != '\0')
    return is_blocked ? _ ("waiting:") : _ ("next:");
  return is_blocked ? _ ("waiting in a call from") : _ ("in a call from");
}

/* Such as a server that has shut down: proc_lib's last line would tell the user nothing. */
static gboolean
has_ended_in_library (UsCodeReply *code)
{
  return g_str_equal (code->status, "exited") && code->library;
}

static void
code_shown (gpointer pane, UsCodeReply *code)
{
  UsCodePane *self = pane;
  UsDebugger *debugger = us_pane_get_debugger (self);
  UsStatusReply *status = us_debugger_get_status (debugger);
  UsEventItem *event = us_debugger_get_event_fields (debugger);
  const char *subject = has_ended_idle (code) ? code->reason
                        : *code->next != '\0' ? code->next
                                              : code->function;

  g_set_object (&self->code, code);
  us_process_chip_set_named (
      self->chip, us_debugger_get_process (debugger),
      us_label_table_get (us_debugger_get_labels (debugger), us_debugger_get_process (debugger)));
  gtk_label_set_text (self->state, describe_state (code));
  gtk_label_set_text (self->expression, subject);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->expression), subject);

  if (event != NULL && *event->file != '\0')
    show_file (self, event->file);
  else if (*code->file != '\0' && !has_ended_in_library (code))
    show_file (self, code->file);
  else if (self->file != NULL)
    show_marks (self);
  else if (status->files.length > 0)
    show_file (self, status->files.items[0]);
}

static void
variables_shown (gpointer pane, UsVariablesReply *reply)
{
  g_set_object (&US_CODE_PANE (pane)->variables, reply);
}

static void
breakpoints_shown (gpointer pane, UsBreakpointsReply *reply)
{
  g_set_object (&US_CODE_PANE (pane)->breakpoints, reply);
  show_breakpoints (pane);
}

static void
places_shown (gpointer pane, UsBranchPlacesReply *reply)
{
  us_branch_gutter_show (US_CODE_PANE (pane)->branches, reply);
}

static void
us_code_pane_refresh (UsPane *pane, UsChange changes)
{
  UsCodePane *self = US_CODE_PANE (pane);
  UsDebugger *debugger = us_pane_get_debugger (self);
  UsFrameChoice frame = us_debugger_get_frame (debugger);

  if (changes & US_CHANGE_PROGRAM)
    {
      g_clear_pointer (&self->file, g_free);
      us_branch_gutter_show (self->branches, NULL);
    }
  if ((changes & US_CHANGE_RUN)
      && g_str_equal (us_debugger_get_status (debugger)->language, "while"))
    us_debugger_ask (debugger, self, places_shown,
                     us_command_add_page (us_command_show_annotated (), 0, 1000));
  if (changes & US_CHANGE_POSITION)
    us_run_banner_show (self->outcome, us_debugger_get_status (debugger),
                        us_debugger_get_labels (us_pane_get_debugger (self)));
  if (changes & US_CHANGE_RUN)
    us_debugger_ask (debugger, self, breakpoints_shown, us_command_show_breakpoints ());
  if (changes & (US_CHANGE_FRAME | US_CHANGE_EVENT))
    {
      us_debugger_ask (debugger, self, code_shown, us_command_show_code (frame));
      us_debugger_ask (debugger, self, variables_shown,
                       us_command_add_page (us_command_show_variables (frame), 0, 500));
    }
  if (changes & US_CHANGE_RUN)
    queue_counts (self);
  if (changes & US_CHANGE_PROGRAM)
    us_debugger_ask (
        debugger, self, files_shown,
        us_command_add_page (us_command_show_definitions (NULL, ""), 0, MAX_FILES_IN_MENU));
}

static gboolean
show_value (UsCodePane *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *word = us_source_view_get_word_at (self->view, x, y);

  if (word == NULL || self->variables == NULL || if_shown (self, US_REPLY (self->code)) == NULL)
    return FALSE;
  for (guint i = 0; i < self->variables->variables.length; i++)
    {
      UsReply *variable = self->variables->variables.items[i];
      g_autofree char *text = g_strconcat (word, " = ", variable->text, NULL);

      if (g_str_equal (variable->name, word))
        {
          gtk_tooltip_set_text (tooltip, text);
          return TRUE;
        }
    }
  return FALSE;
}

static void
toggle_breakpoint (UsCodePane *self, int line)
{
  for (guint i = 0; i < count_breakpoints (self); i++)
    {
      UsBreakpointItem *breakpoint = get_shown_breakpoint (self, i);

      if (breakpoint != NULL && breakpoint->line == line)
        {
          us_debugger_move (us_pane_get_debugger (self), us_command_delete (breakpoint->id));
          return;
        }
    }
  us_debugger_move (us_pane_get_debugger (self), us_command_break_line (get_file (self), line));
}

static void
toggle_breakpoint_action (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  toggle_breakpoint (pane, us_source_view_get_cursor_line (US_CODE_PANE (pane)->view));
}

static void
condition_action (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  int line = us_source_view_get_cursor_line (US_CODE_PANE (pane)->view);
  g_autofree char *command = us_command_to_string (us_command_break_line (get_file (pane), line));

  gtk_widget_activate_action (pane, "run.prompt", "(ss)", command, "");
}

static void
go_to_cursor_action (GSimpleAction *action, GVariant *verb, gpointer pane)
{
  int line = us_source_view_get_cursor_line (US_CODE_PANE (pane)->view);
  UsCommandLine command = us_command_as_given (g_variant_get_string (verb, NULL));

  command = us_command_add_number (us_command_add_word (command, get_file (pane)), line);
  gtk_widget_activate_action_variant (pane, "run.move", us_command_to_variant (command));
}

static void
show_file_action (GSimpleAction *action, GVariant *file, gpointer pane)
{
  show_file (pane, g_variant_get_string (file, NULL));
}

/* The file is named by the end of its path. */
static void
show_line_action (GSimpleAction *action, GVariant *place, gpointer pane)
{
  UsCodePane *self = pane;
  UsStatusReply *status = us_debugger_get_status (us_pane_get_debugger (self));
  g_autofree char *ending = NULL;
  const char *file;

  g_variant_get (place, "(&si)", &file, &self->wanted_line);
  ending = g_strconcat ("/", file, NULL);
  for (guint i = 0; i < status->files.length; i++)
    if (g_str_has_suffix (status->files.items[i], ending))
      file = status->files.items[i];
  show_file (self, file);
  show_wanted_line (self);
}

static void
notify (UsCodePane *self, const char *text)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.notify", "s", text);
}

static void
show_place (UsCodePane *self, UsReply *reply, int line)
{
  const char *edited = us_editor_get_path (self->editor);
  UsSourceView *view = edited != NULL ? us_editor_get_view (self->editor) : self->view;

  if (!reply->ok)
    notify (self, reply->error);
  else if (edited == NULL)
    {
      self->cursor_line = line;
      show_file (self, reply->file);
    }
  else if (g_str_equal (edited, reply->file))
    us_source_view_go_to (view, line);
  else
    notify (self, _ ("That is in another file. Close the editor first."));
  gtk_widget_grab_focus (GTK_WIDGET (view));
}

static void
place_found (gpointer pane, UsReply *source)
{
  show_place (pane, source, US_CODE_PANE (pane)->asked_line);
}

static void
show_place_action (GSimpleAction *action, GVariant *place, gpointer pane)
{
  g_autofree char *file = g_variant_dup_string (place, NULL);
  char *colon = strrchr (file, ':');

  if (colon == NULL)
    return;
  *colon = '\0';
  US_CODE_PANE (pane)->asked_line = (int)g_ascii_strtoll (colon + 1, NULL, 10);
  us_debugger_ask (us_pane_get_debugger (pane), pane, place_found, us_command_show_source (file));
}

static void
definition_found (gpointer pane, UsReply *definition)
{
  show_place (pane, definition, (int)us_count (definition->line));
}

static void
go_to_definition (UsCodePane *self)
{
  us_debugger_ask (us_pane_get_debugger (self), self, definition_found,
                   us_command_show_definition (get_file (self),
                                               us_source_view_get_cursor_line (self->view),
                                               us_source_view_get_cursor_column (self->view)));
}

static void
definition_action (GSimpleAction *action, GVariant *unused, gpointer pane)
{
  if (us_editor_get_path (US_CODE_PANE (pane)->editor) == NULL)
    go_to_definition (pane);
}

static void
list_visits (UsCodePane *self, int line)
{
  us_finder_present (GTK_WIDGET (self), us_pane_get_debugger (self), US_FIND_VISIT, self->file,
                     line);
}

static void
look_for_action (GSimpleAction *action, GVariant *what, gpointer pane)
{
  static const char *const kinds[] = { [US_FIND_DEFINITION] = "definition",
                                       [US_FIND_IN_OUTLINE] = "outline",
                                       [US_FIND_TEXT] = "text",
                                       [US_FIND_LINE] = "line",
                                       [US_FIND_VISIT] = "visit" };
  UsCodePane *self = pane;

  for (guint kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    if (g_str_equal (kinds[kind], g_variant_get_string (what, NULL)))
      us_finder_present (pane, us_pane_get_debugger (self), kind, self->file,
                         us_source_view_get_cursor_line (self->view));
}

static void
find_action (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  UsCodePane *self = pane;
  gboolean is_editing = gtk_widget_get_visible (GTK_WIDGET (self->editor));

  us_code_search_start (
      self->search, GTK_SOURCE_VIEW (is_editing ? us_editor_get_view (self->editor) : self->view));
}

static void
edit_action (GSimpleAction *action, GVariant *parameter, gpointer pane)
{
  UsCodePane *self = pane;

  us_editor_start (self->editor, us_pane_get_debugger (self), self->file,
                   us_source_view_get_cursor_line (self->view));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = g_filename_display_basename (*(const char *const *)a);
  g_autofree char *second = g_filename_display_basename (*(const char *const *)b);

  return strcmp (first, second);
}

/* Of a program with many files, the menu has those that the run has read, and a way to the rest. */
static void
list_files (GtkMenuButton *button, gpointer pane)
{
  UsCodePane *self = pane;
  const UsTexts *loaded = &us_debugger_get_status (us_pane_get_debugger (self))->files;
  gboolean has_many = self->n_files > MAX_FILES_IN_MENU;
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autofree char *all =
      g_strdup_printf (ngettext ("All %'u File…", "All %'u Files…", self->n_files), self->n_files);

  for (guint i = 0; has_many && i < MIN (loaded->length, MAX_FILES_IN_MENU); i++)
    g_ptr_array_add (files, (gpointer)loaded->items[i]);
  for (guint i = 0; !has_many && self->files != NULL && i < self->files->len; i++)
    g_ptr_array_add (files, (gpointer)US_REPLY (self->files->pdata[i])->file);
  g_ptr_array_sort (files, compare_names);
  g_menu_append_section (menu, NULL, us_menu_get ("find"));
  if (has_many)
    us_menu_append (menu, all, "win.look-for", "definition");
  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *name = g_filename_display_basename (files->pdata[i]);

      us_menu_append (menu, name, "code.show-file", files->pdata[i]);
    }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

/* The actions exist while the pane is in view, and so only while a program is open. */
static void
us_code_pane_map (GtkWidget *widget)
{
  static const GActionEntry entries[] = {
    { "toggle-breakpoint", toggle_breakpoint_action },
    { "condition", condition_action },
    { "go-to-cursor", go_to_cursor_action, "s" },
    { "show-file", show_file_action, "s" },
    { "show-line", show_line_action, "(si)" },
    { "show-place", show_place_action, "s" },
    { "look-for", look_for_action, "s" },
    { "definition", definition_action },
    { "find", find_action },
    { "edit", edit_action },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), widget);
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "code",
                                  G_ACTION_GROUP (actions));
  GTK_WIDGET_CLASS (us_code_pane_parent_class)->map (widget);
}

static void
us_code_pane_unmap (GtkWidget *widget)
{
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "code", NULL);
  GTK_WIDGET_CLASS (us_code_pane_parent_class)->unmap (widget);
}

static void
us_code_pane_dispose (GObject *object)
{
  g_clear_handle_id (&US_CODE_PANE (object)->count_source, g_source_remove);
  G_OBJECT_CLASS (us_code_pane_parent_class)->dispose (object);
}

static void
us_code_pane_finalize (GObject *object)
{
  UsCodePane *self = US_CODE_PANE (object);

  g_free (self->file);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_clear_object (&self->code);
  g_clear_object (&self->variables);
  g_clear_object (&self->breakpoints);
  G_OBJECT_CLASS (us_code_pane_parent_class)->finalize (object);
}

static void
us_code_pane_class_init (UsCodePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_code_pane_finalize;
  G_OBJECT_CLASS (klass)->dispose = us_code_pane_dispose;
  widget_class->map = us_code_pane_map;
  widget_class->unmap = us_code_pane_unmap;
  US_PANE_CLASS (klass)->refresh = us_code_pane_refresh;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-code-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, view);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, editor);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, search);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, outcome);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, file_button);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, file_label);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, chip);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, state);
  gtk_widget_class_bind_template_child (widget_class, UsCodePane, expression);
  gtk_widget_class_bind_template_callback (widget_class, toggle_breakpoint);
  gtk_widget_class_bind_template_callback (widget_class, show_value);
  gtk_widget_class_bind_template_callback (widget_class, list_visits);
  gtk_widget_class_bind_template_callback (widget_class, go_to_definition);
}

static void
us_code_pane_init (UsCodePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->branches = us_branch_gutter_add (GTK_SOURCE_VIEW (self->view));
  gtk_menu_button_set_create_popup_func (self->file_button, list_files, self, NULL);
  gtk_text_view_set_extra_menu (GTK_TEXT_VIEW (self->view), us_menu_get ("code"));
}
