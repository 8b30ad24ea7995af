/* The console. Output goes straight to it, as an event of the writer alone. */
#include "us-effects.h"
#include "us-text.h"

static void
list_output (UsAction *action, UsEventId id)
{
  UsWorld *world = action->world;

  if (us_action_is_outside (action))
    us_chardata_append (world->prelude, us_world_event (world, id)->detail);
  else
    us_ids_append (&world->outputs, id);
}

void
us_action_print (UsAction *self, UsTerm text)
{
  self->kind = US_KIND_OUTPUT;
  self->detail = us_term_ref (text);
  self->finish = list_output;
}

static UsTerm
write_text (UsAction *action, const UsTerm *args)
{
  UsTerm device = args[0];

  if (!us_is_binary (args[1]))
    return us_action_badarg (action);
  if (device == US_ATOM ("standard_io"))
    device = us_action_read (action, &action->process->group_leader);
  if (device != action->world->console->pid && device != US_ATOM ("user")
      && device != US_ATOM ("standard_error"))
    {
      us_action_set_kind (action, US_KIND_INSPECT);
      return US_TUPLE (US_ATOM ("forward"), us_term_ref (device));
    }
  us_action_print (action, args[1]);
  return US_ATOM ("ok");
}

static void
use_up_line (UsAction *action, UsEventId id)
{
  g_array_remove_index (action->world->input, 0);
}

static UsTerm
read_line (UsAction *action, const UsTerm *args)
{
  GArray *input = action->world->input;

  if (us_action_is_outside (action))
    return US_ATOM ("eof");
  action->wants_input = input->len == 0;
  action->finish = use_up_line;
  return input->len > 0 ? us_term_ref (g_array_index (input, UsTerm, 0)) : US_NONE;
}

gboolean
us_world_wants_input (UsWorld *self)
{
  return self->wants_input;
}

void
us_world_give_input (UsWorld *self, UsTerm line)
{
  us_term_array_add (self->input, line);
  self->wants_input = FALSE;
}

static const UsBif bifs[] = {
  { "unsend", "write", 2, .effect = US_EFFECT (OUTPUT, write_text) },
  { "unsend", "read_line", 0, .effect = US_EFFECT (INPUT, read_line) },
};

void
us_console_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
