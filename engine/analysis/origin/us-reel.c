#include "us-reel.h"

#include "us-rebuild.h"

/* In steps. A stretch is short at first, and doubles as the reading goes on. */
#define FIRST_STRETCH 256
#define LONGEST_STRETCH 65536

/* Shots keep terms alive that the run had let go. Past this a shorter stretch is tried. */
#define MAX_KEPT_BYTES (64 << 20)

struct _UsReel
{
  UsTracer tracer; /* first */
  UsWorld *world;
  UsProcess *process;
  GArray *shots;
  guint position;
  guint64 first_step;
  guint64 stretch;
  gsize byte_limit;
  gboolean is_too_big;
};

static UsShot *
get_shot (UsReel *self, guint position)
{
  return &g_array_index (self->shots, UsShot, position);
}

static gboolean
is_call (UsOp op)
{
  return op >= US_OP_CALL_LOCAL && op <= US_OP_CALL_FUN;
}

static gboolean
needs_values (UsOp op)
{
  return (op >= US_OP_BIF && op <= US_OP_EFFECT) || (op >= US_OP_REVERSE && op <= US_OP_MAP_PAIRS)
         || (op >= US_OP_CALL_REMOTE && op <= US_OP_CALL_FUN) || op == US_OP_FIND_KEY
         || op == US_OP_CAUGHT;
}

static UsTerm
read_operands (const UsInstruction *instruction, const UsTerm *slots)
{
  UsTerm values = us_tuple_alloc (instruction->n_operands);

  for (guint i = 0; i < instruction->n_operands; i++)
    us_tuple_items (values)[i] = us_term_ref (us_operand_read (slots, instruction->operands[i]));
  return values;
}

static void
finish_shot (UsShot *shot, const UsInstruction *next, const UsTerm *slots, guint depth)
{
  if (shot->sequel == US_SEQUEL_CATCH)
    return;
  if (depth == shot->depth && next == us_instruction_next (shot->instruction))
    shot->sequel = US_SEQUEL_NEXT;
  else if (is_call (shot->instruction->op))
    shot->sequel = depth > shot->depth ? US_SEQUEL_CALL : US_SEQUEL_TAIL_CALL;
  if (shot->sequel == US_SEQUEL_NEXT && shot->operands != US_NONE)
    shot->result = us_term_ref (slots[shot->instruction->result]);
}

static void
arrive (UsTracer *tracer, const UsInstruction *instruction, const UsTerm *slots, guint depth,
        guint64 step)
{
  UsReel *self = (UsReel *)tracer;
  UsShot *last = self->shots->len > 0 ? get_shot (self, self->shots->len - 1) : NULL;
  UsShot shot = { instruction, step, .depth = depth };

  self->is_too_big |= us_term_live_bytes () > self->byte_limit;
  if (self->is_too_big || (last != NULL && last->instruction == instruction && last->step == step))
    return;
  if (last != NULL)
    finish_shot (last, instruction, slots, depth);
  if (needs_values (instruction->op))
    shot.operands = read_operands (instruction, slots);
  g_array_append_val (self->shots, shot);
}

static void
catch_exception (UsTracer *tracer, guint depth, guint32 slot)
{
  UsReel *self = (UsReel *)tracer;
  UsShot *shot;

  if (self->is_too_big)
    return;
  shot = get_shot (self, self->shots->len - 1);
  shot->sequel = US_SEQUEL_CATCH;
  shot->catch_depth = depth;
  shot->catch_slot = slot;
}

static void
clear_shot (gpointer data)
{
  UsShot *shot = data;

  us_term_unref (shot->operands);
  us_term_unref (shot->result);
}

UsReel *
us_reel_new (UsWorld *world)
{
  UsReel *self = g_new (UsReel, 1);

  *self = (UsReel){ { arrive, catch_exception },
                    world,
                    .shots = g_array_new (FALSE, FALSE, sizeof (UsShot)) };
  g_array_set_clear_func (self->shots, clear_shot);
  return self;
}

void
us_reel_free (UsReel *self)
{
  g_array_unref (self->shots);
  g_free (self);
}

static void
film (UsReel *self, guint64 end)
{
  g_auto (UsCursor) cursor = { 0 };
  guint64 start = self->process->track.first_step;

  self->first_step = end - MIN (self->stretch, end - start);
  g_array_set_size (self->shots, 0);
  if (self->first_step == 0)
    us_cursor_init_unstarted (&cursor, self->world, self->process);
  else
    us_cursor_init (&cursor, self->world, self->process, self->first_step);
  self->is_too_big = FALSE;
  self->byte_limit = self->stretch > 1 ? us_term_live_bytes () + MAX_KEPT_BYTES : G_MAXSIZE;
  us_machine_set_tracer (cursor.machine, &self->tracer);
  us_cursor_advance (&cursor, end);
  us_machine_set_tracer (cursor.machine, NULL);
}

/* The last shot is that of the step @end, which has not run. */
static const UsShot *
load (UsReel *self, guint64 end)
{
  for (film (self, end); self->is_too_big; film (self, end))
    self->stretch = MAX (self->stretch / 8, 1);
  self->position = self->shots->len - 1;
  return get_shot (self, self->position);
}

const UsShot *
us_reel_seek (UsReel *self, UsProcess *process, guint64 step)
{
  self->process = process;
  self->stretch = FIRST_STRETCH;
  return load (self, step);
}

const UsShot *
us_reel_return_to (UsReel *self, guint64 step, const UsInstruction *instruction)
{
  while (self->position + 1 < self->shots->len && get_shot (self, self->position)->step <= step)
    self->position++;
  if (get_shot (self, self->position)->step <= step)
    us_reel_seek (self, self->process, step + 1);
  while (get_shot (self, self->position)->step > step
         || get_shot (self, self->position)->instruction != instruction)
    self->position--;
  return get_shot (self, self->position);
}

const UsShot *
us_reel_back (UsReel *self)
{
  if (self->position == 0)
    {
      if (self->first_step <= self->process->track.first_step)
        return NULL;
      self->stretch = MIN (self->stretch * 2, LONGEST_STRETCH);
      load (self, self->first_step);
    }
  return get_shot (self, --self->position);
}
