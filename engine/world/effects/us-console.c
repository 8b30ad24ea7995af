/* The console. Output goes straight to it, as an event of the writer alone. */
#include "us-effects.h"
#include "us-interventions.h"
#include "us-output.h"
#include "us-text.h"

static UsCell *
get_encoding_cell (UsAction *action, UsTerm device)
{
  return us_table_cell (us_world_get_table (action->world, US_ATOM ("encodings")),
                        device == US_ATOM ("standard_error") ? device : US_ATOM ("standard_io"));
}

static UsTerm
set_encoding (UsAction *action, const UsTerm *args)
{
  us_action_write (action, get_encoding_cell (action, args[0]), us_term_ref (args[1]));
  return US_ATOM ("ok");
}

/* Only text that is not ASCII depends on the encoding, and so on the call that set it. */
static UsTerm
make_output (UsAction *action, UsTerm device, UsTerm text, UsTerm first_encoding)
{
  UsTerm encoding = us_output_is_ascii (text)
                        ? US_NONE
                        : us_action_read (action, get_encoding_cell (action, device));

  return us_output_new (device == US_ATOM ("standard_error") ? US_ATOM ("stderr")
                                                             : US_ATOM ("stdout"),
                        encoding != US_NONE ? encoding : first_encoding, text);
}

/* Returns: the process of the program's that has taken the name, or else the name. */
static UsTerm
find_standard_error (UsAction *action)
{
  UsTerm name = US_ATOM ("standard_error");
  UsTerm pid = us_process_is_system (action->process)
                   ? US_NONE
                   : us_action_read_name (action, action->process->node, name);

  return pid != US_NONE && !us_process_is_system (us_world_find_pid (action->world, pid)) ? pid
                                                                                          : name;
}

/* The modules of 0.2 call it with two arguments, and have one device, which is always unicode. */
static UsTerm
write_text (UsAction *action, const UsTerm *args)
{
  UsTerm device = args[0];
  g_auto (UsTerm) output = US_NONE;

  if (!us_is_binary (args[1]))
    return us_action_badarg (action);
  if (device == US_ATOM ("standard_io"))
    device = us_action_read (action, &action->process->group_leader);
  else if (device == US_ATOM ("user") && action->bif->arity == 3)
    device = us_action_read_name (action, action->process->node, device) ?: US_ATOM ("undefined");
  else if (device == US_ATOM ("standard_error") && action->bif->arity == 3)
    device = find_standard_error (action);
  if (device != action->world->console->pid && device != US_ATOM ("user")
      && device != US_ATOM ("standard_error"))
    {
      us_action_set_kind (action, US_KIND_INSPECT);
      return US_TUPLE (US_ATOM ("forward"), us_term_ref (device));
    }
  output = action->bif->arity == 3
               ? make_output (action, device, args[1], args[2])
               : us_output_new (US_ATOM ("stdout"), US_ATOM ("unicode"), args[1]);
  if (output == US_NONE)
    {
      us_action_set_kind (action, US_KIND_INSPECT);
      return US_TUPLE (US_ATOM ("error"), US_ATOM ("put_chars"));
    }
  us_action_print (action, output);
  return US_ATOM ("ok");
}

static void
use_up_line (UsAction *action, UsEventId id)
{
  g_array_remove_index (action->world->effects.input, 0);
}

static UsTerm
read_line (UsAction *action, const UsTerm *args)
{
  GArray *input = action->world->effects.input;

  if (us_action_is_outside (action))
    return US_ATOM ("eof");
  action->wants_input = input->len == 0;
  action->finish = use_up_line;
  return input->len > 0 ? us_term_ref (g_array_index (input, UsTerm, 0)) : US_NONE;
}

gboolean
us_world_wants_input (UsWorld *self)
{
  return self->effects.wants_input;
}

void
us_world_give_input (UsWorld *self, UsTerm line)
{
  us_term_array_add (self->effects.input, line);
  self->effects.wants_input = FALSE;
}

static const UsBif bifs[] = {
  { "unsend", "write", 2, .effect = US_EFFECT (OUTPUT, write_text) },
  { "unsend", "write", 3, .effect = US_EFFECT (OUTPUT, write_text) },
  { "unsend", "set_encoding", 2, .effect = US_EFFECT (WRITE, set_encoding) },
  { "unsend", "read_line", 0, .effect = US_EFFECT (INPUT, read_line) },
};

void
us_console_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
