#include "us-events.h"
#include "us-disk-text.h"
#include "us-failure.h"
#include "us-output.h"
#include "us-while.h"

UsProcess *
us_event_get_target (UsWorld *world, const UsEvent *event)
{
  gboolean aimed = event->kind == US_KIND_SPAWN || event->kind == US_KIND_SEND
                   || event->kind == US_KIND_DELIVER || event->kind == US_KIND_FIRE;

  if (!aimed || (event->flags & US_EVENT_DETAILED) || event->target == US_NO_TRACK)
    return NULL;
  return us_world_get_process (world, event->target);
}

UsProcess *
us_event_get_process (UsWorld *world, const UsEvent *event)
{
  if (event->track == US_NO_TRACK)
    return us_event_get_target (world, event);
  return us_world_get_process (world, event->track);
}

gboolean
us_process_is_hidden (const UsProcess *process)
{
  return us_process_is_system (process)
         || (process->track.spawn == US_NO_EVENT
             && us_is_record (process->start, US_ATOM ("unsend_test"), 3));
}

gboolean
us_event_is_system (UsWorld *world, const UsEvent *event)
{
  const UsProcess *process = us_event_get_process (world, event);

  return process != NULL && us_process_is_hidden (process);
}

gboolean
us_event_has_message (const UsEvent *event)
{
  return event->kind == US_KIND_SEND || (event->flags & (US_EVENT_POSTS | US_EVENT_TAKES)) != 0;
}

gboolean
us_event_is_crash (const UsEvent *event)
{
  return event->kind == US_KIND_EXIT && us_reason_is_abnormal (event->value);
}

UsEventId
us_event_get_partner (UsWorld *world, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);
  UsEventId posting;

  if (event->flags & US_EVENT_TAKES)
    return us_world_get_sending (world, event->peer);
  if (!us_event_has_message (event))
    return US_NO_EVENT;
  posting = event->flags & US_EVENT_POSTS ? id : us_world_get_posting (world, id);
  return posting == US_NO_EVENT ? US_NO_EVENT : us_event_get (world, posting)->peer;
}

UsTerm
us_event_get_argument (const UsEvent *event, guint position)
{
  if (!(event->flags & US_EVENT_DETAILED) || event->kind == US_KIND_EXIT
      || !us_is_tuple (event->detail) || position + 2 >= us_tuple_size (event->detail))
    return US_NONE;
  return us_tuple_get (event->detail, position + 2);
}

UsTerm
us_event_get_name (UsWorld *world, UsEventId id)
{
  const UsEvent *event = us_event_get (world, id);
  UsTerm name;

  switch (event->kind)
    {
    case US_KIND_SEND:
      name = us_world_get_sent_name (world, id);
      break;
    case US_KIND_REGISTER:
    case US_KIND_UNREGISTER:
    case US_KIND_WHEREIS:
    case US_KIND_START:
    case US_KIND_STOP:
      name = us_event_get_argument (event, 0);
      break;
    default:
      return US_NONE;
    }
  return us_is_atom (name) ? name : US_NONE;
}

UsTerm
us_event_get_term (const UsEvent *event)
{
  if (event->kind == US_KIND_OUTPUT)
    return us_output_get_text (event->detail);
  if (us_disk_call_get_bytes (event) != US_NONE)
    return us_disk_call_get_bytes (event);
  if (event->kind == US_KIND_WRITE && us_event_get_argument (event, 1) != US_NONE
      && us_tuple_get (event->detail, 0) != US_ATOM (US_WHILE_BIFS))
    return us_event_get_argument (event, 1);
  return event->value;
}

const UsSite *
us_event_get_site (UsWorld *world, const UsEvent *event)
{
  UsCode *code = us_world_get_code (world);

  if (event->track == US_NO_TRACK || event->site >= us_code_count_sites (code))
    return NULL;
  return us_code_get_site (code, event->site);
}

typedef struct
{
  UsWorld *world;
  UsEventId found;
} WriterSearch;

static void
note_writer (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
             gpointer data)
{
  WriterSearch *search = data;

  if (mode == US_ACCESS_WRITE && us_event_is_done (us_event_get (search->world, id)))
    search->found = id;
}

UsEventId
us_cell_find_writer (UsWorld *world, const UsCell *cell)
{
  WriterSearch search = { world, US_NO_EVENT };

  us_history_foreach_access_to (us_world_get_history (world), cell, note_writer, &search);
  return search.found;
}

UsEventId
us_send_get_receive (UsWorld *world, UsEventId send)
{
  UsEventId posting = us_world_get_posting (world, send);
  const UsEvent *event = posting != US_NO_EVENT ? us_event_get (world, posting) : NULL;

  return event != NULL && (event->flags & US_EVENT_POSTS) ? event->peer : US_NO_EVENT;
}
