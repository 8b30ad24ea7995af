#include "us-types.h"

#include "us-answer-pane.h"
#include "us-banner.h"
#include "us-branch-button.h"
#include "us-code-pane.h"
#include "us-code-search.h"
#include "us-diagram-pane.h"
#include "us-editor.h"
#include "us-lesson-pane.h"
#include "us-live-console.h"
#include "us-opener.h"
#include "us-pane-group.h"
#include "us-panes.h"
#include "us-player.h"
#include "us-record-button.h"
#include "us-recording-page.h"
#include "us-search-limits.h"
#include "us-source-view.h"
#include "us-split.h"
#include "us-status-bar.h"
#include "us-tab-strip.h"
#include "us-tests-page.h"
#include "us-welcome.h"
#include "us-workspace.h"

void
us_types_ensure (void)
{
#define ENSURE_PANE(Name, name, NAME) g_type_ensure (name##_get_type ());
  US_LIST_PANES (ENSURE_PANE)
#undef ENSURE_PANE

  g_type_ensure (US_TYPE_BANNER);
  g_type_ensure (US_TYPE_BRANCH_BUTTON);
  g_type_ensure (US_TYPE_CODE_PANE);
  g_type_ensure (US_TYPE_CODE_SEARCH);
  g_type_ensure (US_TYPE_DIAGRAM_PANE);
  g_type_ensure (US_TYPE_EDITOR);
  g_type_ensure (US_TYPE_LESSON_PANE);
  g_type_ensure (US_TYPE_LIVE_CONSOLE);
  g_type_ensure (US_TYPE_OPENER);
  g_type_ensure (US_TYPE_ORIGIN_PANE);
  g_type_ensure (US_TYPE_PANE_GROUP);
  g_type_ensure (US_TYPE_PLAYER);
  g_type_ensure (US_TYPE_RECORD_BUTTON);
  g_type_ensure (US_TYPE_RECORDING_PAGE);
  g_type_ensure (US_TYPE_SEARCH_LIMITS);
  g_type_ensure (US_TYPE_SOURCE_VIEW);
  g_type_ensure (US_TYPE_SPLIT);
  g_type_ensure (US_TYPE_STATUS_BAR);
  g_type_ensure (US_TYPE_TAB_STRIP);
  g_type_ensure (US_TYPE_TESTS_PAGE);
  g_type_ensure (US_TYPE_WELCOME);
  g_type_ensure (US_TYPE_WHY_PANE);
  g_type_ensure (US_TYPE_WORKSPACE);
}
