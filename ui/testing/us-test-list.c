#include "us-test-list.h"

#include "us-test-table.h"

#include <glib/gi18n-lib.h>

struct _UsTestList
{
  UsListPane parent_instance;
};

G_DEFINE_FINAL_TYPE (UsTestList, us_test_list, US_TYPE_LIST_PANE)

static void
describe_result (UsRow *row, UsTestItem *test)
{
  if (us_test_item_has_failed (test))
    {
      us_row_set_icon (row, "dialog-warning-symbolic", _ ("Failed"));
      us_row_add_flags (row, US_ROW_FAILED);
      us_row_set_note (row, "%s", test->flaky ? _ ("flaky") : _ ("failed"));
    }
  else if (g_str_equal (test->result, "passed"))
    {
      us_row_set_icon (row, "object-select-symbolic", _ ("Passed"));
      if (test->complete)
        us_row_set_note (row, "%s", _ ("passed in every schedule"));
      else if (test->runs > 0)
        us_row_set_note (row, ngettext ("passed in %'u run", "passed in %'u runs", test->runs),
                         test->runs);
      else
        us_row_set_note (row, "%s", _ ("passed"));
    }
  else
    {
      us_row_set_icon (row, "action-unavailable-symbolic", _ ("Not Run"));
      us_row_set_note (row, "%s",
                       g_str_equal (test->result, "skipped") ? _ ("skipped") : _ ("unsupported"));
      us_row_add_text (row, US_TEXT_ASIDE, "%s", test->reason);
    }
}

static void
describe (UsListPane *self, UsRow *row, const UsRowPlace *place)
{
  UsTestItem *test = US_REPLY_AS (UsTestItem, place->item);
  gboolean is_unit = g_str_equal (test->name, test->unit);
  gboolean has_prefix = !is_unit && g_str_has_prefix (test->name, test->unit);
  /* Translators: in these, %s names a test. */
  g_autofree char *run = g_strdup_printf (_ ("Run %s"), test->name);
  g_autofree char *explore = g_strdup_printf (_ ("Explore %s"), test->name);
  g_autofree char *debug = g_strdup_printf (_ ("Debug %s"), test->name);

  us_row_set_depth (row, is_unit ? 0 : 1);
  us_row_add_text (row, is_unit ? US_TEXT_STRONG : US_TEXT_PLAIN, "%s",
                   has_prefix ? test->name + strlen (test->unit) + 1 : test->name);
  us_row_add_text (row, US_TEXT_DIM, "%s", test->title);
  if (*test->result != '\0')
    describe_result (row, test);
  us_row_add_target (row, US_ROW_RUN_TEST, run, "%s", test->name);
  us_row_add_target (row, US_ROW_EXPLORE_TEST, explore, "%s", test->name);
  if (!is_unit)
    us_row_add_target (row, US_ROW_DEBUG_TEST, debug, "%s", test->name);
}

/* The page gives it its rows. */
static void
load (UsListPane *self)
{
}

static void
us_test_list_class_init (UsTestListClass *klass)
{
  UsListPaneClass *list_class = US_LIST_PANE_CLASS (klass);

  list_class->load = load;
  list_class->placeholder = N_ ("No tests");
  list_class->item_type = us_test_item_get_type ();
  list_class->describe = describe;
}

static void
us_test_list_init (UsTestList *self)
{
  us_list_pane_set_placeholder (self, _ ("Nothing matches"));
}
