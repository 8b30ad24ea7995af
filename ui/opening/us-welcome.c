#include "us-welcome.h"

#include "us-examples.h"
#include "us-lesson.h"
#include "us-open-command.h"
#include "us-settings.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

struct _UsWelcome
{
  AdwBin parent_instance;
  GtkListBox *lessons, *examples, *recent;
  GtkWidget *recent_section;
};

G_DEFINE_FINAL_TYPE (UsWelcome, us_welcome, ADW_TYPE_BIN)

typedef void (*AddChoice) (gpointer list, const char *title, const char *detail,
                           const char *command);

static void
add_examples (gpointer list, AddChoice add)
{
  guint n_examples;
  const UsExample *examples = us_examples_get (&n_examples);

  for (guint i = 0; i < n_examples; i++)
    {
      g_autofree char *source = us_example_get_source (&examples[i]);
      g_autofree char *log = us_example_get_log (&examples[i]);
      g_autofree char *command = us_open_command_for_path (source, log);

      add (list, _ (examples[i].title), _ (examples[i].summary), command);
    }
}

static void
add_lessons (gpointer list, AddChoice add)
{
  g_autoptr (GPtrArray) lessons = us_lesson_list_installed ();

  for (guint i = 0; i < lessons->len; i++)
    {
      const UsLesson *lesson = lessons->pdata[i];
      g_autofree char *command = us_open_command_for_path (lesson->path, NULL);

      add (list, lesson->title, lesson->summary != NULL ? lesson->summary : "", command);
    }
}

static void
add_recent (gpointer list, AddChoice add)
{
  g_auto (GStrv) commands = g_settings_get_strv (us_settings_get (), "recent");

  for (guint i = 0; commands[i] != NULL; i++)
    {
      g_autofree char *path = us_open_command_get_path (commands[i]);
      g_autofree char *name = NULL;
      g_autofree char *folder = NULL;

      if (path == NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
        continue;
      name = g_path_get_basename (path);
      folder = g_path_get_dirname (path);
      add (list, name, folder, commands[i]);
    }
}

static void
add_row (gpointer list, const char *title, const char *detail, const char *command)
{
  GtkWidget *row = us_choice_row_new (title, detail);

  us_actionable_set (row, "open.command", g_variant_new_string (command));
  gtk_list_box_append (list, row);
}

static void
add_menu_item (gpointer menu, const char *title, const char *detail, const char *command)
{
  us_menu_append (menu, title, "open.command", command);
}

GMenuModel *
us_welcome_build_menu (void)
{
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) lessons = g_menu_new ();
  g_autoptr (GMenu) examples = g_menu_new ();
  g_autoptr (GMenu) recent = g_menu_new ();

  add_lessons (lessons, add_menu_item);
  add_examples (examples, add_menu_item);
  add_recent (recent, add_menu_item);
  g_menu_append_section (menu, NULL, us_menu_get ("open"));
  g_menu_append_submenu (menu, _ ("Le_ssons"), G_MENU_MODEL (lessons));
  g_menu_append_submenu (menu, _ ("_Examples"), G_MENU_MODEL (examples));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (recent));
  return G_MENU_MODEL (menu);
}

/* The lists are filled only if the page is ever seen. */
static void
us_welcome_realize (GtkWidget *widget)
{
  UsWelcome *self = US_WELCOME (widget);

  if (gtk_list_box_get_row_at_index (self->examples, 0) == NULL)
    {
      add_lessons (self->lessons, add_row);
      add_examples (self->examples, add_row);
      add_recent (self->recent, add_row);
      gtk_widget_set_visible (self->recent_section,
                              gtk_list_box_get_row_at_index (self->recent, 0) != NULL);
    }
  GTK_WIDGET_CLASS (us_welcome_parent_class)->realize (widget);
}

static void
us_welcome_class_init (UsWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->realize = us_welcome_realize;
  gtk_widget_class_set_template_from_resource (widget_class, US_RESOURCES "us-welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, UsWelcome, lessons);
  gtk_widget_class_bind_template_child (widget_class, UsWelcome, examples);
  gtk_widget_class_bind_template_child (widget_class, UsWelcome, recent);
  gtk_widget_class_bind_template_child (widget_class, UsWelcome, recent_section);
}

static void
us_welcome_init (UsWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
