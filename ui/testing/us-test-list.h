#pragma once

#include "us-list-pane.h"

/* The rows of a UsTestTable. Their buttons activate tests.run and tests.explore with a name. */
#define US_TYPE_TEST_LIST (us_test_list_get_type ())
G_DECLARE_FINAL_TYPE (UsTestList, us_test_list, US, TEST_LIST, UsListPane)
