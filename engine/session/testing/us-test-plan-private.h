#pragma once
#include "us-program-tests.h"
#include "us-test-plan.h"
#include "us-test-pool.h"

/* What the files of a plan share. */

typedef struct
{
  UsSession *session;
  const UsTestRequest *wanted;
  UsRequest *request;
  UsTestPool *pool;
  GPtrArray *units;
  GHashTable *notices;
  GStrv chosen;  /* (nullable): by --test */
  GError *error; /* the project does not open */
  guint n_done;
  guint n_total;
  gboolean is_exploring;
} UsTestPlan;

typedef struct
{
  UsTestPlan *plan;
  const UsFramework *framework;
  char *name;
  JsonArray *listed;          /* those that are wanted */
  GHashTable *listed_by_name; /* the same, once the listing is over; it borrows them */
  JsonArray *rows;
  GHashTable *by_name; /* the same rows */
  char *at;            /* (nullable): the test or the fixture that began last */
  guint n_earlier;     /* rows, when its present job began */
} UsTestUnit;

const char *us_test_rows_get_name (JsonArray *rows, guint index);

JsonObject *us_test_plan_create_job (const UsTestPlan *self, const char *kind,
                                     const UsFramework *framework, const char *unit);

/* Returns: whether @news is a job's reply. */
gboolean us_test_plan_take_reply (UsTestPlan *self, JsonObject *news);

gboolean us_test_plan_is_paused (const UsTestPlan *self);

/* Does the jobs that were added, and those that they add. */
gboolean us_test_plan_work (UsTestPlan *self, GError **error);

/* Tells the client of a result. */
void us_test_plan_report (UsTestPlan *self, JsonObject *row);

void us_test_unit_add_row (UsTestUnit *unit, JsonObject *row);

void us_test_unit_add_problem (UsTestUnit *unit, const char *name, JsonObject *reply);

/* A JsonObjectForeach. */
void us_json_copy_member (JsonObject *from, const char *name, JsonNode *value, gpointer to);

UsTestPlan us_test_plan_new (UsSession *session, const UsTestRequest *wanted, UsRequest *request);

void us_test_plan_clear (UsTestPlan *self);

/* Fills the units, and what is listed of each. */
gboolean us_test_plan_list (UsTestPlan *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsTestPlan, us_test_plan_clear)
