/* Following a schedule, which may be damaged, or come from a program that has changed since. */
#include "us-error.h"
#include "us-fingerprint.h"
#include "us-labels.h"
#include "us-linkage.h"
#include "us-position.h"
#include "us-reads.h"
#include "us-real-disk.h"
#include "us-recorded.h"
#include "us-run.h"
#include "us-saved-json.h"
#include "us-schedule-reader.h"

#include <glib/gi18n-lib.h>

#define MAX_DIGITS 18

static guint64
read_count (UsScheduleReader *self)
{
  guint64 count = 0;
  guint n_digits = 0;

  for (; g_ascii_isdigit (*self->rest) && n_digits < MAX_DIGITS; n_digits++)
    count = count * 10 + (*self->rest++ - '0');
  return n_digits > 0 ? count : US_NO_COUNT;
}

static void
pass_time (UsScheduleReader *self, guint64 interval)
{
  self->time = (gint64)MIN (self->time + MIN (interval, US_SMALL_MAX), US_SMALL_MAX / 4);
  us_world_pass_time (self->world, self->time);
}

/* Reads up to the next letter that stands for an event. */
static void
read_decision (UsScheduleReader *self)
{
  UsDecided *decision = &self->decision;

  *decision = (UsDecided){ .number = US_NO_COUNT };
  for (;;)
    {
      decision->count = read_count (self);
      decision->letter = (UsDecisionLetter)*self->rest;
      self->rest += *self->rest != '\0';

      if (decision->letter == US_SET_PROCESS)
        self->process_number = decision->count;
      else if (decision->letter == US_SET_TIME)
        pass_time (self, decision->count);
      else if (decision->letter == US_SET_NUMBER)
        decision->number = decision->count;
      else if (decision->letter == US_SET_SIGNAL)
        decision->signal = decision->count;
      else if (decision->letter == US_SET_VARIANT)
        decision->variant = MIN (decision->count, G_MAXUINT32);
      else if (decision->letter == US_SET_POSITION)
        decision->positioned = TRUE;
      else if (decision->letter == US_SET_FAILS)
        decision->fails = TRUE;
      else if (decision->letter == US_SET_PRINTS)
        decision->prints = TRUE;
      else
        return;
    }
}

/* A program that has changed since it was recorded makes its own output. */
static void
print_afresh (UsScheduleReader *self)
{
  self->decision.letter = US_DECIDE_OUTPUT;
  self->n_terms += 2;
}

static void
follow_decisions (UsScheduleReader *self, guint32 length)
{
  while (self->made.length < length && self->error == NULL)
    {
      read_decision (self);
      if (self->decision.letter == US_DECIDE_RECORDED_CALL && self->decision.prints
          && !self->recorded)
        print_afresh (self);
      us_ids_append (&self->made, us_schedule_step (self));
    }
  if (self->error == NULL && *self->rest != '\0')
    us_saved_damaged (&self->error, "length");
}

/* Returns: US_NONE if there is no such name. */
static UsTerm
read_name (JsonArray *names, guint index)
{
  const char *name = us_saved_string_at (names, index);

  return name != NULL ? us_atom_try (name, strlen (name)) : US_NONE;
}

static void
share_modules (UsScheduleReader *self, JsonArray *names)
{
  for (guint i = 0; i < us_saved_count (names); i++)
    if (read_name (names, i) != US_NONE)
      us_code_share (us_world_get_code (self->world), read_name (names, i));
}

static void
load_libraries (UsScheduleReader *self, JsonArray *names)
{
  for (guint i = 0; i < us_saved_count (names); i++)
    {
      UsTerm module = read_name (names, i);

      /* One that fails says so if the run comes to need it. */
      if (module != US_NONE)
        us_world_ensure_loaded (self->world, module, NULL);
    }
}

static void
reach_ends (UsScheduleReader *self, JsonArray *ends)
{
  for (guint i = 0; i < us_saved_count (ends) && self->error == NULL; i++)
    {
      JsonObject *end = us_saved_object_at (ends, i);
      UsProcess *process = us_position_get_process (end, self->world);

      if (process != NULL)
        us_position_reach (end, &self->follower, process, &self->error);
    }
}

static void
stall (UsScheduleReader *self, JsonArray *numbers)
{
  for (guint i = 0; i < us_saved_count (numbers) && self->error == NULL; i++)
    {
      gint64 number = CLAMP (us_saved_int_at (numbers, i, 0), 0, G_MAXINT32);
      UsProcess *process = us_world_find_process (self->world, number);

      if (process != NULL
          && us_world_advance (self->world, process, process->track.step, NULL) == US_NEXT_ACTION
          && us_follower_get_stop (&self->follower, process)->bif->intercepted)
        us_world_stall (self->world, process);
    }
}

static void
check_order (UsScheduleReader *self)
{
  guint32 number;
  g_autofree char *place = us_follower_keep_possible (&self->follower, &number);
  g_autofree char *who = NULL;

  if (place == NULL)
    return;
  who = us_process_label (self->world, us_world_find_process (self->world, number));
  g_clear_error (&self->error);
  g_set_error (&self->error, US_ERROR, US_ERROR_MISMATCH,
               _ ("At event %u %s would now have to take an earlier message, at %s."),
               self->history->n_events + 1, who, place);
}

/* A term that differs comes before the decision that no longer fits because of it. */
static void
check_fingerprint (UsScheduleReader *self, const char *fingerprint)
{
  GError *difference = NULL;

  if (fingerprint == NULL || (self->error != NULL && self->error->code != US_ERROR_MISMATCH)
      || us_fingerprint_check (fingerprint, self->world, self->error == NULL, &difference))
    return;
  g_clear_error (&self->error);
  self->error = difference;
}

static guint32
get_next_number (JsonObject *json, const char *name)
{
  return CLAMP (us_saved_get_int (json, name, 0), 0, US_SYSTEM_BASE / 2);
}

gboolean
us_schedule_follow (const UsSchedule *self, UsWorld *world, const UsProgress *progress,
                    GError **error)
{
  UsScheduleReader reader = {
    .follower = { world, progress },
    .world = world,
    .history = us_world_get_history (world),
    .rest = json_object_get_string_member (self->json, "decisions"),
    .terms = us_saved_get_array (self->json, "terms"),
    .positions = us_saved_get_array (self->json, "positions"),
    .recorded = us_code_has_interceptions (us_world_get_code (world)),
    .process_number = US_NO_COUNT,
    .next_process = self->first_process + 1,
  };
  g_auto (UsTerm) disk = us_saved_term_read (json_object_get_member (self->json, "disk"), NULL);
  gsize budget = us_world_get_memory_budget (world);

  g_assert (us_world_get_entry (world) != NULL);
  /* The run may have been saved just past its budget, and the one that it replaces is still there.
   */
  us_world_set_memory_budget (world, us_term_live_bytes () + 2 * budget);
  us_real_disk_restore_answers (world, disk);
  load_libraries (&reader, us_saved_get_array (self->json, "libraries"));
  share_modules (&reader, us_saved_get_array (self->json, "shared"));
  us_world_set_intercepting (world, TRUE);
  follow_decisions (&reader, self->length);
  reach_ends (&reader, us_saved_get_array (self->json, "ends"));
  stall (&reader, us_saved_get_array (self->json, "stalled"));
  us_world_set_intercepting (world, FALSE);
  us_world_set_memory_budget (world, budget);
  check_order (&reader);
  us_world_hold_reads (world);
  us_world_reserve_numbers (world, get_next_number (self->json, "next_process"),
                            get_next_number (self->json, "next_message"));
  us_ids_clear (&reader.made);
  check_fingerprint (&reader, us_schedule_get_fingerprint (self));

  if (reader.error == NULL)
    return TRUE;
  if (g_error_matches (reader.error, US_ERROR, US_ERROR_UNSUPPORTED))
    reader.error->code = US_ERROR_MISMATCH;
  g_propagate_error (error, reader.error);
  return FALSE;
}
