#include "us-fold.h"

#include "us-event-text.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-frameworks.h"
#include "us-socket-text.h"
#include "us-test-report.h"

#include <glib/gi18n-lib.h>

/* The events that a row may hold: those before @end. */
typedef struct
{
  UsWorld *world;
  const UsTrack *track;
  guint32 end;
} Stretch;

static gboolean
is_framework (const UsModule *module)
{
  static const char *const prefixes[] = { "gen",        "logger", "error_logger",      "proc_lib",
                                          "supervisor", "sys",    "application_master" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes) && module->library; i++)
    if (g_str_has_prefix (us_atom_name (module->name), prefixes[i]))
      return TRUE;
  return FALSE;
}

/* A receive that only empties the mailbox of a late reply or 'DOWN'. */
static gboolean
is_flush (const UsEvent *event)
{
  return event->kind == US_KIND_TIMEOUT && event->value == us_small (0);
}

/* The logger looks up OTP's own settings for each report. */
static gboolean
reads_otp_setting (const UsEvent *event)
{
  UsTerm key = us_event_get_argument (event, 0) == US_ATOM ("ac_tab")
                   ? us_event_get_argument (event, 1)
                   : US_NONE;
  UsTerm application =
      key != US_NONE && us_is_record (key, US_ATOM ("env"), 3) ? us_tuple_get (key, 1) : US_NONE;

  return application == US_ATOM ("kernel") || application == US_ATOM ("stdlib")
         || application == US_ATOM ("sasl");
}

static gboolean
is_logger_read (UsWorld *world, const UsIds *events, guint32 position)
{
  const UsEvent *event =
      position < events->length ? us_event_get (world, events->items[position]) : NULL;

  return event != NULL && (event->kind == US_KIND_READ || event->kind == US_KIND_INSPECT)
         && g_str_has_prefix (
             us_atom_name (us_event_get_site (world, event)->function->module->name), "logger");
}

/* What a test's process tells Unsend's runner, and its waits for that. */
static gboolean
is_runners_talk (UsWorld *world, const UsEvent *event)
{
  const UsSite *site;

  if (event->kind == US_KIND_TEST)
    return !us_event_fails_test (event);
  return (event->kind == US_KIND_SEND || event->kind == US_KIND_RECEIVE
          || event->kind == US_KIND_TIMEOUT)
         && (site = us_event_get_site (world, event)) != NULL && site->function->module->library
         && us_is_runner_module (us_atom_name (site->function->module->name));
}

gboolean
us_event_is_internal (UsWorld *world, const UsEvent *event)
{
  return us_socket_is_chore (world, event) || is_runners_talk (world, event);
}

/* How much of an event a reader needs, from most to least. */
typedef enum
{
  ROLE_MAIN,
  ROLE_ROUTINE, /* if OTP's code made it, it shares a row with those around it */
  ROLE_CHORE,   /* that too, and the diagram leaves it out */
} Role;

static gboolean
is_frameworks (UsWorld *world, const UsEvent *event)
{
  return is_framework (us_event_get_site (world, event)->function->module);
}

static Role
get_role (UsWorld *world, const UsEvent *event)
{
  const UsIds *events;

  if (us_event_is_internal (world, event))
    return ROLE_CHORE;
  switch (event->kind)
    {
    case US_KIND_SEND:
    case US_KIND_RECEIVE:
      return event->number >= US_SYSTEM_BASE ? ROLE_ROUTINE : ROLE_MAIN;
    case US_KIND_SPAWN:
      return us_process_is_system (us_event_get_target (world, event)) ? ROLE_ROUTINE : ROLE_MAIN;
    case US_KIND_INSPECTED:
      return ROLE_CHORE;
    case US_KIND_TIMEOUT:
      return is_flush (event) && us_site_is_library (us_event_get_site (world, event)) ? ROLE_CHORE
                                                                                       : ROLE_MAIN;
    case US_KIND_READ:
      return reads_otp_setting (event) || is_frameworks (world, event) ? ROLE_CHORE : ROLE_ROUTINE;
    case US_KIND_INPUT:
      /* A report's time stamp is read inside module erlang, between two reads by the logger. */
      events = &us_event_get_process (world, event)->track.events;
      return is_frameworks (world, event)
                     || (is_logger_read (world, events, event->position - 1)
                         && is_logger_read (world, events, event->position + 1))
                 ? ROLE_CHORE
                 : ROLE_ROUTINE;
    case US_KIND_DEMONITOR:
      /* It is made inside module erlang, so it goes by the event before it. */
      events = &us_event_get_process (world, event)->track.events;
      if (event->position > 0)
        event = us_event_get (world, events->items[event->position - 1]);
      G_GNUC_FALLTHROUGH;
    case US_KIND_MONITOR:
    case US_KIND_FLAG:
    case US_KIND_INSPECT:
    case US_KIND_WHEREIS:
      return is_frameworks (world, event) ? ROLE_CHORE : ROLE_ROUTINE;
    case US_KIND_UNLINK:
    case US_KIND_LOOKUP:
      return is_frameworks (world, event) ? ROLE_CHORE : ROLE_MAIN;
    case US_KIND_WRITE:
    case US_KIND_ALIAS:
    case US_KIND_UNALIAS:
    case US_KIND_FAILED:
      return ROLE_ROUTINE;
    default:
      return ROLE_MAIN;
    }
}

gboolean
us_event_is_chore (UsWorld *world, const UsEvent *event)
{
  return get_role (world, event) == ROLE_CHORE;
}

static Stretch
get_stretch (UsWorld *world, const UsTrack *track, guint32 first)
{
  return (Stretch){ world, track, first < track->n_done ? track->n_done : track->events.length };
}

/* Returns: the event at @position, if OTP's code made it. */
static const UsEvent *
get_part (const Stretch *self, guint32 position)
{
  const UsEvent *event =
      position < self->end ? us_event_get (self->world, self->track->events.items[position]) : NULL;
  const UsSite *site = event != NULL ? us_event_get_site (self->world, event) : NULL;

  return site != NULL && us_site_is_library (site) ? event : NULL;
}

static gboolean
is_kind (const Stretch *self, guint32 position, UsEventKind kind)
{
  const UsEvent *event = get_part (self, position);

  return event != NULL && event->kind == kind;
}

static gboolean
is_in_module (UsWorld *world, const UsEvent *event, UsTerm module)
{
  return us_event_get_site (world, event)->function->module->name == module;
}

static gboolean
is_bookkeeping (const Stretch *self, guint32 position)
{
  const UsEvent *event = get_part (self, position);

  return event != NULL && get_role (self->world, event) != ROLE_MAIN;
}

/* Returns: how many events the call that starts at @position has, or 0. */
static guint32
measure_call (const Stretch *self, guint32 position)
{
  guint32 send = position + (is_kind (self, position, US_KIND_WHEREIS) ? 2 : 1);

  return is_kind (self, send - 1, US_KIND_MONITOR) && is_kind (self, send, US_KIND_SEND)
                 && g_strcmp0 (us_message_name_request (get_part (self, send)->value), "call") == 0
                 && !is_bookkeeping (self, send)
             ? send + 1 - position
             : 0;
}

static gboolean
starts_reply (const Stretch *self, guint32 position)
{
  return is_kind (self, position, US_KIND_RECEIVE) && !is_bookkeeping (self, position)
         && (is_in_module (self->world, get_part (self, position), US_ATOM ("gen"))
             || is_in_module (self->world, get_part (self, position), US_ATOM ("Elixir.Task")))
         && us_is_tuple_of (get_part (self, position)->value, 2)
         && is_kind (self, position + 1, US_KIND_DEMONITOR);
}

UsFold
us_fold_at (UsWorld *world, const UsTrack *track, guint32 position)
{
  const Stretch stretch = get_stretch (world, track, position);
  const UsEventId *ids = track->events.items + position;
  const UsEvent *last;
  guint32 length;

  if (get_part (&stretch, position) == NULL)
    return (UsFold){ NULL, position, 1, ids[0] };
  if ((length = measure_call (&stretch, position)) > 0)
    return (UsFold){ "call", position, length, ids[length - 1] };
  if (starts_reply (&stretch, position))
    return (UsFold){ "reply", position, 2, ids[0] };
  while (is_bookkeeping (&stretch, position + length)
         && measure_call (&stretch, position + length) == 0)
    length++;
  if (length > 0 && (last = get_part (&stretch, position + length)) != NULL
      && us_socket_ends_call (last))
    return (UsFold){ us_event_kind_name (last->kind), position, length + 1, ids[length] };
  return (UsFold){ length > 1 ? "otp" : NULL, position, MAX (length, 1), ids[0] };
}

/* An earlier event that is not book-keeping starts a row or ends one, so rows count on from it. */
UsFold
us_fold_around (UsWorld *world, const UsTrack *track, guint32 position)
{
  const Stretch all = { world, track, track->events.length };
  guint32 first = position > 0 ? position - 1 : 0;
  UsFold fold;

  while (first > 0 && is_bookkeeping (&all, first))
    first--;
  for (fold = us_fold_at (world, track, first); fold.first + fold.length <= position;)
    fold = us_fold_at (world, track, fold.first + fold.length);
  return fold;
}

char *
us_fold_describe (UsWorld *world, const UsFold *fold)
{
  if (g_strcmp0 (fold->kind, "otp") != 0)
    return NULL;
  return g_strdup_printf (ngettext ("%u event inside OTP", "%u events inside OTP", fold->length),
                          fold->length);
}
