#include "us-prompt.h"

#include "us-widgets.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

typedef struct
{
  const char *command;
  const char *title;
  const char *explanation;
  const char *verb;
  const char *example; /* NULL: the answer is prose, not Erlang */
  gboolean is_word;    /* the answer is one argument, not the rest of the line */
} Wording;

static const Wording wordings[] = {
  { "edit ", N_ ("Edit Variable"),
    N_ ("Its new value, as an Erlang expression. The run takes a new future from here."),
    N_ ("_Change"), "{ok, 42}" },
  { "break line ", N_ ("Conditional Breakpoint"),
    N_ ("Stop before this line when this Erlang expression is true."), N_ ("_Add"), "Free =< 1" },
  { "break function", N_ ("Stop in a Function"),
    N_ ("Stop whenever a process enters this function."), N_ ("_Add"), "module:function/2", TRUE },
  { "break message", N_ ("Stop at a Message"),
    N_ ("Stop when a message that matches this Erlang pattern is sent or received."), N_ ("_Add"),
    "{sell, _}" },
  { "break exception", N_ ("Stop at an Exception"),
    N_ ("Stop where an exception is raised, caught or not, if its reason matches this Erlang "
        "pattern. Leave it empty for any."),
    N_ ("_Add"), "{badmatch, _}" },
  { "change ", N_ ("Edit Breakpoint"), N_ ("Its condition, function, name or pattern."),
    N_ ("_Change"), "" },
  { "break name", N_ ("Stop When a Name Changes"),
    N_ ("Stop when this name is registered or unregistered."), N_ ("_Add"), "server", TRUE },
  { "break key", N_ ("Stop When a Key Changes"),
    N_ ("Stop when a table’s key that matches this Erlang pattern is written."), N_ ("_Add"),
    "{user, _}" },
  { "break variable", N_ ("Stop When a Variable Changes"),
    N_ ("Stop when a variable of this name is bound, or in a while-program changes."), N_ ("_Add"),
    "State", TRUE },
  { "roll time", N_ ("Go Back by a Time"),
    N_ ("Undo what happened in this much of the run’s time: a number with ms, s or min."),
    N_ ("_Go Back"), "1500ms", TRUE },
  { "replay time", N_ ("Go Forward by a Time"),
    N_ ("Replay what is known to happen in this much of the run’s time: a number with ms, s or "
        "min."),
    N_ ("_Go Forward"), "1500ms", TRUE },
  { "answer", N_ ("Answer a Command"),
    N_ ("Nothing is run. After “=>”, give what the command prints, and end with “=> exit 1” if it "
        "fails. The run goes back to before its first call."),
    N_ ("_Answer"), "uname -s => Linux" },
  { "bookmark add", N_ ("Add Bookmark"), N_ ("A note on this moment of the run."), N_ ("_Add") },
  { "bookmark note ", N_ ("Edit Bookmark"), N_ ("A note on this moment of the run."),
    N_ ("_Change") },
};

G_DECLARE_FINAL_TYPE (UsPrompt, us_prompt, US, PROMPT, AdwWindow)

struct _UsPrompt
{
  AdwWindow parent_instance;
  GtkLabel *explanation, *error;
  GtkEntry *entry;
  GtkButton *accept;
  UsDebugger *debugger; /* owned */
  const Wording *wording;
  char *command;
};

G_DEFINE_FINAL_TYPE (UsPrompt, us_prompt, ADW_TYPE_WINDOW)

static void
answered (gpointer prompt, UsReply *reply)
{
  UsPrompt *self = prompt;

  if (reply->ok)
    {
      gtk_window_destroy (prompt);
      return;
    }
  gtk_label_set_text (self->error, reply->error);
  gtk_widget_set_visible (GTK_WIDGET (self->error), TRUE);
  gtk_widget_set_sensitive (GTK_WIDGET (self->accept), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
accept_clicked (UsPrompt *self)
{
  g_autofree char *text =
      g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry))));
  UsCommandLine start = us_command_as_given (self->command);

  gtk_widget_set_sensitive (GTK_WIDGET (self->accept), FALSE);
  us_debugger_try (self->debugger, self, answered,
                   self->wording->is_word ? us_command_add_word (start, text)
                                          : us_command_add_rest (start, text));
}

static const Wording *
find_wording (const char *command)
{
  for (guint i = 0; i < G_N_ELEMENTS (wordings); i++)
    if (g_str_has_prefix (command, wordings[i].command))
      return &wordings[i];
  g_assert_not_reached ();
}

void
us_prompt_present (GtkWindow *parent, UsDebugger *debugger, const char *command, const char *text)
{
  const Wording *wording = find_wording (command);
  UsPrompt *self = g_object_new (us_prompt_get_type (), "transient-for", parent, "title",
                                 _ (wording->title), NULL);

  self->debugger = g_object_ref (debugger);
  self->wording = wording;
  self->command = g_strdup (command);
  gtk_label_set_text (self->explanation, _ (wording->explanation));
  gtk_button_set_label (self->accept, _ (wording->verb));
  gtk_entry_set_placeholder_text (self->entry, wording->example);
  us_widget_set_css_class (GTK_WIDGET (self->entry), "monospace", wording->example != NULL);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_window_present (GTK_WINDOW (self));
}

static void
us_prompt_finalize (GObject *object)
{
  g_object_unref (US_PROMPT (object)->debugger);
  g_free (US_PROMPT (object)->command);
  G_OBJECT_CLASS (us_prompt_parent_class)->finalize (object);
}

static void
us_prompt_class_init (UsPromptClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = us_prompt_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-prompt.ui");
  gtk_widget_class_bind_template_child (widget_class, UsPrompt, explanation);
  gtk_widget_class_bind_template_child (widget_class, UsPrompt, error);
  gtk_widget_class_bind_template_child (widget_class, UsPrompt, entry);
  gtk_widget_class_bind_template_child (widget_class, UsPrompt, accept);
  gtk_widget_class_bind_template_callback (widget_class, accept_clicked);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
us_prompt_init (UsPrompt *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
