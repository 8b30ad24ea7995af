#include "us-fault-text.h"

#include "us-events.h"
#include "us-faults.h"
#include "us-labels.h"
#include "us-print.h"

#include <glib/gi18n-lib.h>

#define MAX_TERM_TEXT 80

static char *
describe_subject (UsWorld *world, UsTerm subject)
{
  const UsProcess *process =
      us_is_pid (subject) ? us_world_find_process (world, us_pid_number (subject)) : NULL;

  if (process != NULL)
    return us_process_label (world, process);
  return us_is_atom (subject) ? g_strdup (us_atom_name (subject))
                              : us_term_describe (subject, MAX_TERM_TEXT);
}

void
us_fault_append (GString *out, UsWorld *world, UsTerm fault)
{
  static const char *const nouns[] = {
    [US_FAULT_PARTITION] = N_ ("a partition between %s and %s"),
    [US_FAULT_HEAL] = N_ ("the healing of the partition between %s and %s"),
    [US_FAULT_CRASH] = N_ ("a crash of the node %s"),
    [US_FAULT_KILL] = N_ ("a kill of %s"),
    [US_FAULT_RESET] = N_ ("a reset of the connection from port %s to port %s"),
    [US_FAULT_WRITE] = N_ ("a write that fails on %s"),
  };
  UsTerm subjects = us_fault_get_kind (fault) == US_FAULT_RESET ? us_tuple_get (fault, 1) : fault;
  UsTerm other = us_tuple_get (subjects, us_tuple_size (subjects) - 1);
  g_autofree char *first = describe_subject (world, us_tuple_get (subjects, 1));
  g_autofree char *second =
      other == US_ATOM ("all") ? g_strdup (_ ("all other nodes")) : describe_subject (world, other);

  g_string_append_printf (out, _ (nouns[us_fault_get_kind (fault)]), first, second);
}

char *
us_fault_describe (UsWorld *world, UsTerm fault)
{
  GString *out = g_string_new (NULL);

  us_fault_append (out, world, fault);
  return g_string_free (out, FALSE);
}

UsEventId
us_process_get_fault (UsWorld *world, const UsProcess *process)
{
  UsEventId spawn = process->track.spawn;

  return spawn != US_NO_EVENT && us_event_get (world, spawn)->kind == US_KIND_FAULT ? spawn
                                                                                    : US_NO_EVENT;
}
