/* BIFs that ask whether an atom exists. Atoms outlive a rollback, and loading makes more, so the
 * answer is input. */
#include "us-bifs.h"
#include "us-input.h"

static UsTerm
call_as_input (UsAction *action, const UsTerm *args)
{
  UsCall call = { us_action_get_process (action)->machine };
  UsTerm result = us_bifs_find_pure (us_action_get_bif (action)) (&call, args);

  return result != US_NONE ? result : us_action_raise (action, call.reason);
}

static const UsBif bifs[] = {
  { "erlang", "list_to_existing_atom", 1, NULL, US_EFFECT (INPUT, call_as_input) },
  { "erlang", "binary_to_existing_atom", 2, NULL, US_EFFECT (INPUT, call_as_input) },
  { "erlang", "binary_to_term", 2, NULL, US_EFFECT (INPUT, call_as_input) },
};

void
us_atoms_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
