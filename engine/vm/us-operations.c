/* The instructions that build compound terms, and those that read bitstrings and native records. */

#include "us-bits.h"
#include "us-bytecode.h"
#include "us-list.h"
#include "us-map-order.h"
#include "us-number.h"

/* Operands up to this many are gathered without allocating. */
#define FEW_OPERANDS 16

static UsTerm
raise_with (UsCall *call, UsTerm tag, UsTerm value)
{
  return us_call_raise (call, US_TUPLE (tag, us_term_ref (value)));
}

static const UsTerm *
ref_all (guint count, const UsTerm *terms)
{
  for (guint i = 0; i < count; i++)
    us_term_ref (terms[i]);
  return terms;
}

static UsTerm
make_list (guint count, const UsTerm *args)
{
  UsTerm list = us_term_ref (args[count - 1]);

  for (guint i = count - 1; i-- > 0;)
    list = us_cons (us_term_ref (args[i]), list);
  return list;
}

static UsTerm
update_map (UsCall *call, guint count, const UsTerm *args)
{
  if (!us_is_map (args[0]))
    return raise_with (call, US_ATOM ("badmap"), args[0]);

  g_auto (UsTerm) map = us_term_ref (args[0]);

  for (const UsTerm *entry = args + 1; entry < args + count; entry += 3)
    {
      if (entry[0] == US_TRUE && us_map_get (map, entry[1]) == US_NONE)
        return raise_with (call, US_ATOM ("badkey"), entry[1]);
      us_term_replace (&map, us_map_put (map, entry[1], entry[2]));
    }
  return us_term_steal (&map);
}

static UsTerm
update_record (UsCall *call, UsTerm tag, guint count, const UsTerm *args)
{
  guint size = us_small_value (args[1]);

  if (!us_is_record (args[0], tag, size))
    return raise_with (call, US_ATOM ("badrecord"), args[0]);

  UsTerm record = us_tuple_new (size, ref_all (size, us_tuple_items (args[0])));

  for (const UsTerm *field = args + 2; field < args + count; field += 2)
    us_term_replace (&us_tuple_items (record)[us_small_value (field[0])], us_term_ref (field[1]));
  return record;
}

gboolean
us_instruction_split_native (const UsInstruction *self, UsTerm *slots)
{
  UsTerm record = us_operand_read (slots, self->operands[0]);

  if (!us_native_access_allows (self->detail.term, record))
    return FALSE;
  for (guint i = 1; i < self->n_operands; i++)
    if ((slots[self->result + i - 1] = us_native_record_get (record, self->operands[i])) == US_NONE)
      return FALSE;
  return TRUE;
}

/* NATIVE_FIELD or UPDATE_NATIVE. */
static UsTerm
use_native_record (const UsInstruction *self, const UsTerm *args, UsCall *call)
{
  UsTerm record = args[0];
  UsTerm field = args[1];

  if (!us_native_access_allows (self->detail.term, record))
    return raise_with (call, US_ATOM ("badrecord"), record);

  UsTerm value = self->op == US_OP_NATIVE_FIELD
                     ? us_term_ref (us_native_record_get (record, field))
                     : us_native_record_update (record, self->n_operands / 2, args + 1, &field);

  if (value != US_NONE)
    return value;
  return us_call_raise (call, us_native_record_badfield (us_native_record_module (record),
                                                         us_native_record_name (record), field));
}

static UsSegment
unpack_segment (UsTerm operand)
{
  return (UsSegment){ .packed = us_small_value (operand) };
}

/* Returns: US_NONE, or why @size does not suit. */
static UsTerm
count_bits (UsSegment segment, UsTerm size, gsize *n_bits)
{
  if (G_LIKELY (us_is_small_in (size, 0, (gint64)US_MAX_BITS)))
    {
      *n_bits = (gsize)us_small_value (size) * segment.unit;
      return US_NONE;
    }
  return us_is_integer (size) && us_integer_sign (size) > 0 ? US_ATOM ("system_limit")
                                                            : US_ATOM ("badarg");
}

static gboolean
add_segment (UsBitsBuilder *builder, UsSegment segment, UsTerm value, UsTerm size)
{
  gsize n_bits = 0;
  UsTerm failure = count_bits (segment, size, &n_bits);

  if (failure != US_NONE)
    {
      builder->failure = failure;
      return FALSE;
    }
  switch (segment.kind)
    {
    case US_SEGMENT_INTEGER:
      return us_bits_builder_add_integer (builder, value, n_bits, segment.flags);
    case US_SEGMENT_FLOAT:
      return us_bits_builder_add_float (builder, value, n_bits, segment.flags);
    case US_SEGMENT_BITS:
      return us_bits_builder_add_bits (builder, value, n_bits);
    case US_SEGMENT_REST:
      return us_bits_builder_add_all (builder, value, segment.unit);
    default:
      return us_bits_builder_add_utf (builder, value, segment.unit, segment.flags);
    }
}

static UsTerm
make_bits (UsCall *call, guint count, const UsTerm *args)
{
  g_auto (UsBitsBuilder) builder = { 0 };
  gsize first_size = 0;

  for (guint i = 0; i < count; i += 3)
    {
      UsSegment segment = unpack_segment (args[i]);

      if (!add_segment (&builder, segment, args[i + 1], args[i + 2]))
        return us_call_raise (call, builder.failure);

      /* A first segment is usually extended in place, which is no work. */
      if (i == 0 && segment.kind == US_SEGMENT_REST)
        first_size = builder.end - builder.start;
    }
  us_meter.work += (builder.end - builder.start - first_size) / 128;
  return us_bits_builder_end (&builder);
}

static UsTerm
make_closure (const UsFunction *function, guint count, const UsTerm *captured)
{
  return us_closure_new (function, function->module->name, function->name, function->arity,
                         function->index, count, ref_all (count, captured));
}

static UsTerm
value_of_catch (UsTerm class, UsTerm reason, UsTerm stack)
{
  us_term_ref (reason);
  if (class == US_ATOM ("throw"))
    return reason;
  if (class == US_ATOM ("error"))
    reason = US_TUPLE (reason, us_term_ref (stack));
  return US_TUPLE (US_ATOM ("EXIT"), reason);
}

static UsTerm
operate (const UsInstruction *self, const UsTerm *args, UsCall *call)
{
  guint count = self->n_operands;

  switch (self->op)
    {
    case US_OP_CONS:
    case US_OP_LIST:
      return make_list (count, args);
    case US_OP_TUPLE:
      return us_tuple_new (count, ref_all (count, args));
    case US_OP_REVERSE:
      return us_list_reverse (args[0], US_NIL);
    case US_OP_MAP:
      return us_map_new (count / 2, ref_all (count, args));
    case US_OP_UPDATE_MAP:
      return update_map (call, count, args);
    case US_OP_MAP_PAIRS:
      us_meter.work += us_map_size (args[0]);
      return us_map_list_pairs (args[0], US_MAP_ORDER_ITERATOR);
    case US_OP_UPDATE_RECORD:
      return update_record (call, self->detail.term, count, args);
    case US_OP_NATIVE_FIELD:
    case US_OP_UPDATE_NATIVE:
      return use_native_record (self, args, call);
    case US_OP_BITS:
      return make_bits (call, count, args);
    case US_OP_CLOSURE:
      return make_closure (self->detail.function, count, args);
    case US_OP_CAUGHT:
      return value_of_catch (args[0], args[1], args[2]);
    default:
      g_assert_not_reached ();
    }
}

UsTerm
us_instruction_operate (const UsInstruction *self, const UsTerm *slots, UsCall *call)
{
  UsTerm few[FEW_OPERANDS] = { US_NONE };
  UsTerm *args = self->n_operands > FEW_OPERANDS ? g_new0 (UsTerm, self->n_operands) : few;

  us_instruction_read (self, slots, args);

  UsTerm value = operate (self, args, call);

  if (args != few)
    g_free (args);
  return value;
}

static UsTerm
read_segment (UsTerm bits, gsize *position, UsSegment segment, gsize n_bits)
{
  gsize n_left = us_bits_size (bits) - *position;

  switch (segment.kind)
    {
    case US_SEGMENT_INTEGER:
      return us_bits_read_integer (bits, position, n_bits, segment.flags);
    case US_SEGMENT_FLOAT:
      return us_bits_read_float (bits, position, n_bits, segment.flags);
    case US_SEGMENT_BITS:
      return us_bits_read_bits (bits, position, n_bits);
    case US_SEGMENT_REST:
      return n_left % segment.unit == 0 ? us_bits_read_bits (bits, position, n_left) : US_NONE;
    default:
      return us_bits_read_utf (bits, position, segment.unit, segment.flags);
    }
}

UsTerm
us_instruction_read_bits (const UsInstruction *self, UsTerm *slots)
{
  UsTerm *place = &slots[us_operand_slot (self->operands[1])];
  UsSegment segment = unpack_segment (self->operands[2]);
  gsize position = us_small_value (*place);
  gsize n_bits = 0;

  if (count_bits (segment, us_operand_read (slots, self->operands[3]), &n_bits) != US_NONE)
    return US_NONE;

  UsTerm value =
      read_segment (us_operand_read (slots, self->operands[0]), &position, segment, n_bits);

  *place = us_small ((gint64)position);
  return value;
}
