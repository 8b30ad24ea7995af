/* Random numbers that the program did not seed. unsend_patch_rand.erl says when they are asked for.
 */
#include "us-effects.h"
#include "us-variants.h"

static guint64
get_place (UsAction *action)
{
  const UsProcess *process = action->process;
  gboolean is_event = !us_action_is_outside (action) && action->machine == process->machine;

  return is_event ? process->track.n_done : ~us_machine_get_steps (action->machine);
}

guint64
us_action_draw_seed (UsAction *self)
{
  return us_small_value (
      us_random_get (self->world, self->process, get_place (self), US_ATOM ("seed"), 0));
}

static UsTerm
draw (UsAction *action, const UsTerm *args)
{
  if (!us_is_small_in (args[0], 1, US_SMALL_MAX) && args[0] != US_ATOM ("float")
      && args[0] != US_ATOM ("seed"))
    return us_action_badarg (action);
  return us_random_get (action->world, action->process, get_place (action), args[0],
                        us_action_choose_variant (action, us_random_count_variants (args[0])));
}

static UsTerm
is_recorded (UsCall *call, const UsTerm *args)
{
  return us_boolean (us_code_has_interceptions (us_machine_get_code (call->machine)));
}

static const UsBif bifs[] = {
  { "unsend", "random", 1, .effect = US_EFFECT (INPUT, draw) },
  { "unsend", "is_recorded", 0, is_recorded },
};

void
us_random_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
