#pragma once

#include "us-replies.h"

/* A project's tests as they were listed, and the latest result of each. One listed test may have
 * many results, as a generator has. */
typedef struct _UsTestTable UsTestTable;

UsTestTable *us_test_table_new (UsTestsReply *listed);
void us_test_table_free (UsTestTable *self);

/* Before they are run again. @name: (nullable): a test or a unit; NULL for all. */
void us_test_table_forget (UsTestTable *self, const char *name);
void us_test_table_add (UsTestTable *self, UsTestItem *result);

/* Returns: (transfer container): of UsTestItem. A unit has a row before its tests, whose name is
 * the unit's. */
GPtrArray *us_test_table_list_rows (UsTestTable *self, gboolean only_failed, const char *text);

/* Returns: (transfer container): first those that fail in a plain run, and then the flaky ones by
 * their rank. */
GPtrArray *us_test_table_list_failures (UsTestTable *self);

gboolean us_test_item_has_failed (UsTestItem *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsTestTable, us_test_table_free)
