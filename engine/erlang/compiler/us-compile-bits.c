/* The bit syntax, in expressions and patterns. */

#include "us-bits.h"
#include "us-compile.h"
#include "us-number.h"
#include "us-segment-type.h"

#include <glib/gi18n-lib.h>

/* A bin_element, with its defaults filled in. */
typedef struct
{
  UsSegment layout;
  UsTerm value; /* a node */
  UsTerm size;  /* a node, or US_NONE for @default_size */
  guint default_size;
} Element;

static Element
read_element (UsCompiler *self, UsTerm node)
{
  static const UsSegmentKind kinds[] = {
    [US_SEGMENT_TYPE_INTEGER] = US_SEGMENT_INTEGER,
    [US_SEGMENT_TYPE_FLOAT] = US_SEGMENT_FLOAT,
    [US_SEGMENT_TYPE_BITS] = US_SEGMENT_BITS,
    [US_SEGMENT_TYPE_UTF] = US_SEGMENT_UTF,
  };
  UsSegmentType type = { 0 };
  const char *fault = us_segment_type_read (node, &type);
  Element element = { { .kind = kinds[type.base], type.flags, type.unit },
                      us_node_get (node, 2),
                      us_node_get (node, 3) };

  if (fault != NULL)
    us_compile_fail (self, node, "%s", fault);
  if (element.size != US_ATOM ("default"))
    return element;

  element.size = US_NONE;
  if (type.base == US_SEGMENT_TYPE_BITS)
    element.layout.kind = US_SEGMENT_REST;
  else if (type.base == US_SEGMENT_TYPE_UTF)
    element.layout.unit = type.default_size;
  else
    {
      element.layout.unit = 1;
      element.default_size = type.default_size;
    }
  return element;
}

/* Returns: a string as a binary, if each of its characters is to be a plain byte; or US_NONE. */
static UsTerm
pack_string (UsCompiler *self, const Element *element)
{
  g_autoptr (GByteArray) bytes = NULL;

  if (!US_NODE_IS (element->value, "string") || element->size != US_NONE
      || element->layout.kind != US_SEGMENT_INTEGER)
    return US_NONE;
  bytes = g_byte_array_new ();
  US_FOR_EACH (character, us_node_get (element->value, 2))
    {
      if (!us_is_small_in (character, 0, element->layout.flags & US_BITS_SIGNED ? 127 : 255))
        return US_NONE;
      g_byte_array_append (bytes, &(guint8){ us_small_value (character) }, 1);
    }
  return us_code_keep (self->out->code, us_binary_new (bytes->data, bytes->len));
}

static UsOperand
layout_operand (UsSegmentKind kind, guint unit)
{
  return us_small (((UsSegment){ .kind = kind, .unit = unit }).packed);
}

/* Building */

/* Adds a segment's three operands, as nodes. @made keeps those that are made up. */
static void
add_segment (GArray *nodes, UsListBuilder *made, UsTerm model, const UsTerm parts[3])
{
  for (guint i = 0; i < 3; i++)
    {
      UsTerm node = parts[i];

      if (!us_is_tuple (node))
        us_list_builder_add (made, node = US_NODE ("value", model, us_term_ref (node)));
      us_operands_add (nodes, node);
    }
}

UsOperand
us_compile_bits (UsCompiler *self, UsTerm node, gboolean tail)
{
  g_autoptr (GArray) operands = us_operands_new ();
  g_auto (UsListBuilder) made = { 0 };

  US_FOR_EACH (item, us_node_get (node, 2))
    {
      Element element = read_element (self, item);
      UsTerm packed = pack_string (self, &element);
      UsTerm layout = us_small (element.layout.packed);
      UsTerm size = element.size != US_NONE ? element.size : us_small (element.default_size);

      if (packed != US_NONE)
        add_segment (operands, &made, item,
                     (UsTerm[]){ layout_operand (US_SEGMENT_REST, 8), packed, us_small (0) });
      else if (!US_NODE_IS (element.value, "string"))
        add_segment (operands, &made, item, (UsTerm[]){ layout, element.value, size });
      else
        US_FOR_EACH (character, us_node_get (element.value, 2))
          add_segment (operands, &made, item, (UsTerm[]){ layout, character, size });
    }
  us_compile_operands (self, operands->len, (UsOperand *)operands->data);
  return us_emit_value (self->out, &(UsDraft){ US_OP_BITS, US_OPERAND_ARRAY (operands),
                                               .node = node, US_SITE_BUILD });
}

UsOperand
us_compile_concatenation (UsCompiler *self, UsTerm node, UsOperand first, UsOperand second)
{
  UsOperand rest = layout_operand (US_SEGMENT_REST, 1);

  return us_emit_value (
      self->out,
      &(UsDraft){ US_OP_BITS, US_OPERANDS (rest, first, us_small (0), rest, second, us_small (0)),
                  .node = node, US_SITE_OTHER });
}

/* Matching */

typedef struct
{
  UsOperand bits;
  UsOperand position;
  const UsMatch *match;
  const UsVariable *before; /* the variables before the first segment */
} Reader;

/* Returns: the next segment, as a temporary. Consumes @size. */
static UsOperand
read_segment (UsCompiler *self, const Reader *reader, UsOperand layout, UsOperand size)
{
  return us_emitter_add_temporary (
      self->out,
      us_emit_test (
          self->out,
          &(UsDraft){ US_OP_READ_BITS, US_OPERANDS (reader->bits, reader->position, layout, size) },
          reader->match->fail, 1));
}

static UsOperand
read_element_value (UsCompiler *self, const Reader *reader, const Element *element)
{
  UsOperand size = element->size != US_NONE
                       ? us_compile_in_pattern (self, element->size, reader->match, reader->before)
                       : us_small (element->default_size);

  return read_segment (self, reader, us_small (element->layout.packed), size);
}

/* In a segment of type float, an integer stands for the float of its value. */
static void
match_constant (UsCompiler *self, const Reader *reader, const Element *element, UsOperand constant)
{
  double number;

  if (element->layout.kind == US_SEGMENT_FLOAT && us_number_to_double (constant, &number))
    constant = us_code_keep (self->out->code, us_float_new (number));
  us_compile_equality (self, read_element_value (self, reader, element), constant,
                       reader->match->fail);
}

static void
match_element (UsCompiler *self, const Reader *reader, const Element *element)
{
  UsTerm packed = pack_string (self, element);
  UsLabel *fail = reader->match->fail;

  if (packed != US_NONE)
    us_compile_equality (self,
                         read_segment (self, reader, layout_operand (US_SEGMENT_BITS, 1),
                                       us_small ((gint64)us_bits_size (packed))),
                         packed, fail);
  else if (US_NODE_IS (element->value, "string"))
    US_FOR_EACH (character, us_node_get (element->value, 2))
      match_constant (self, reader, element, us_compile_constant (self, character));
  else if (US_NODE_IS (element->value, "var"))
    {
      us_compile_pattern_at (self, element->value, read_element_value (self, reader, element),
                             reader->match);
      self->out->scope.pinned = self->out->scope.top;
    }
  else
    {
      UsOperand constant = us_compile_guarded (self, element->value, fail);

      if (us_operand_is_slot (constant))
        us_compile_fail (self, element->value, _ ("illegal pattern"));
      match_constant (self, reader, element, constant);
    }
}

void
us_compile_bits_pattern (UsCompiler *self, UsTerm node, UsOperand subject, const UsMatch *match)
{
  UsEmitter *out = self->out;
  gboolean took_rest = FALSE;

  us_compile_type_test (self, subject, 1U << US_TYPE_BITS, match->fail);

  Reader reader = { subject, us_emit_lend (out, us_small (0)), match, out->scope.variables };

  US_FOR_EACH (item, us_node_get (node, 2))
    {
      Element element = read_element (self, item);

      match_element (self, &reader, &element);
      took_rest = element.layout.kind == US_SEGMENT_REST;
    }
  if (!took_rest)
    us_emit_test (out, &(UsDraft){ US_OP_END_BITS, US_OPERANDS (subject, reader.position) },
                  match->fail, 0);
}
