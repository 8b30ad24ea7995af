#include "us-describe.h"
#include "us-panes.h"

#include <glib/gi18n-lib.h>

#define MAX_DEPTH 12

/* A while-program, as its name says: "annotated" or "inverted". */
struct _UsProgramPane
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsProgramPane, us_program_pane, US_TYPE_LIST_PANE)

static gboolean
is_inverted (UsListPane *self)
{
  return g_str_equal (gtk_widget_get_name (GTK_WIDGET (self)), "inverted");
}

static void
load (UsListPane *self)
{
  us_list_pane_load (self, is_inverted (self) ? us_command_show_inverted ()
                                              : us_command_show_annotated ());
  us_list_pane_find (self, us_debugger_get_process (us_pane_get_debugger (self)));
}

/* Returns: (transfer full): the @texts, between commas. */
static char *
join (const UsTexts *texts)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < texts->length; i++)
    g_string_append_printf (out, "%s%s", i > 0 ? ", " : "", texts->items[i]);
  return g_string_free (out, FALSE);
}

static void
describe_branches (UsListPane *self, UsRow *row, UsStatementItem *statement)
{
  g_autofree char *next = join (&statement->next);
  g_autofree char *open = join (&statement->open);

  if (*next != '\0')
    {
      us_row_add_flags (row, US_ROW_SELECTED);
      /* Translators: %s is the number of a process, or several. */
      us_row_add_text (row, US_TEXT_STRONG,
                       is_inverted (self) ? _ ("← %s undoes") : _ ("← %s next"), next);
    }
  if (*open != '\0')
    /* Translators: an if, a loop or a call that the processes %s have entered and not left. */
    us_row_add_text (row, US_TEXT_ASIDE, _ ("open in %s"), open);
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsStatementItem *statement = US_REPLY_AS (UsStatementItem, place->item);
  g_autofree char *path = join (&statement->path);
  g_autofree char *stack = join (&statement->identifiers);
  gboolean is_cut = statement->height > statement->identifiers.length;

  us_row_set_depth (row, MIN (statement->depth, MAX_DEPTH));
  us_row_add_text (row, US_TEXT_TERM, "%s", statement->text);
  describe_branches (self, row, statement);
  if (*stack != '\0')
    us_row_add_text (row, US_TEXT_DIM, "[%s%s]", stack, is_cut ? ", …" : "");
  us_row_set_note (row, "%s", path);
  if (*path != '\0')
    us_row_add_detail (row, _ ("Path: %s"), path);
  us_describe_rollback (row, statement->event, _ ("step %.*s"), (int)strcspn (stack, ","), stack);
}

static void
us_program_pane_class_init (UsProgramPaneClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->depends_on = US_CHANGE_PROCESS;
  list_class->placeholder = N_ ("No statements");
  list_class->load = load;
  list_class->item_type = us_statement_item_get_type ();
  list_class->describe = describe;
}

static void
us_program_pane_init (UsProgramPane *self)
{
}
