#include "us-while-expression.h"

#include "us-compare.h"
#include "us-number.h"

#include <glib/gi18n.h>

typedef enum
{
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_COMPARISON,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_PREFIX,
} Level;

typedef enum
{
  LESS = 1 << 0,
  EQUAL = 1 << 1,
  GREATER = 1 << 2,
} Order;

typedef struct
{
  const char *symbol;
  Level level;
  Order holds_if;
  UsTerm (*calculate) (UsTerm a, UsTerm b);
} Operator;

static const Operator operators[] = {
  { "||", LEVEL_OR },
  { "&&", LEVEL_AND },
  { "==", LEVEL_COMPARISON, EQUAL },
  { "!=", LEVEL_COMPARISON, LESS | GREATER },
  { "<", LEVEL_COMPARISON, LESS },
  { "<=", LEVEL_COMPARISON, LESS | EQUAL },
  { ">", LEVEL_COMPARISON, GREATER },
  { ">=", LEVEL_COMPARISON, GREATER | EQUAL },
  { "+", LEVEL_SUM, .calculate = us_add },
  { "-", LEVEL_SUM, .calculate = us_subtract },
  { "*", LEVEL_PRODUCT, .calculate = us_multiply },
  { "/", LEVEL_PRODUCT, .calculate = us_div },
  { "%", LEVEL_PRODUCT, .calculate = us_rem },
  { "-", LEVEL_PREFIX, .calculate = us_subtract },
  { "!", LEVEL_PREFIX },
};

/* An operation if it has an operator; else a variable if it has a name; else a constant. */
struct _UsExpression
{
  const Operator *operation;
  UsExpression *left; /* for a prefix, 0 */
  UsExpression *right;
  guint height;
  UsTerm name;
  const UsStatement *declaration;
  UsTerm constant;
};

typedef struct
{
  UsScanner *scanner;
  UsResolveFunc resolve;
  gpointer data;
} Parser;

void
us_expression_free (UsExpression *self)
{
  g_clear_pointer (&self->left, us_expression_free);
  g_clear_pointer (&self->right, us_expression_free);
  us_term_unref (self->constant);
  g_free (self);
}

static UsExpression *
new_expression (UsExpression expression)
{
  return g_memdup2 (&expression, sizeof expression);
}

static UsExpression *
new_operation (Parser *self, const Operator *operation, UsExpression *left, UsExpression *right)
{
  guint height = MAX (left->height, right->height) + 1;

  us_scanner_check_depth (self->scanner, height);
  return new_expression ((UsExpression){ operation, left, right, height });
}

static const Operator *
accept_operator (Parser *self, Level level)
{
  for (gsize i = 0; i < G_N_ELEMENTS (operators); i++)
    if (operators[i].level == level && us_scanner_accept (self->scanner, operators[i].symbol))
      return &operators[i];
  return NULL;
}

static UsExpression *parse_level (Parser *self, Level level);

static UsExpression *
parse_deeper (Parser *self, Level level)
{
  UsExpression *expression;

  us_scanner_check_depth (self->scanner, ++self->scanner->depth);
  expression = parse_level (self, level);
  self->scanner->depth--;
  return expression;
}

static UsTerm
parse_constant (UsScanner *scanner)
{
  UsTerm number;

  if (us_scanner_accept (scanner, "true"))
    return US_TRUE;
  if (us_scanner_accept (scanner, "false"))
    return US_FALSE;
  if (scanner->kind != US_WORD_NUMBER)
    {
      us_scanner_unexpected (scanner, _ ("an expression"));
      return US_FALSE;
    }
  number = us_integer_parse (scanner->start, scanner->end - scanner->start, 10);
  if (!us_is_integer (number))
    us_scanner_fail (scanner, scanner->place, _ ("this integer is too large"));
  us_scanner_advance (scanner);
  return number;
}

static UsExpression *
parse_operand (Parser *self)
{
  const Operator *prefix = accept_operator (self, LEVEL_PREFIX);
  UsExpression *expression;

  if (prefix != NULL)
    return new_operation (self, prefix, new_expression ((UsExpression){ .constant = US_SMALL (0) }),
                          parse_deeper (self, LEVEL_PREFIX));
  if (us_scanner_accept (self->scanner, "("))
    {
      expression = parse_deeper (self, LEVEL_OR);
      us_scanner_expect (self->scanner, ")");
      return expression;
    }
  if (self->scanner->kind != US_WORD_NAME)
    return new_expression ((UsExpression){ .constant = parse_constant (self->scanner) });

  expression = new_expression ((UsExpression){ .name = us_scanner_name (self->scanner) });
  expression->declaration = self->resolve (expression->name, self->data);
  return expression;
}

static UsExpression *
parse_level (Parser *self, Level level)
{
  UsExpression *left;
  const Operator *infix;

  if (level == LEVEL_PREFIX)
    return parse_operand (self);
  left = parse_level (self, level + 1);
  while ((infix = accept_operator (self, level)) != NULL)
    {
      left = new_operation (self, infix, left, parse_level (self, level + 1));
      if (level == LEVEL_COMPARISON)
        break;
    }
  return left;
}

UsExpression *
us_expression_parse (UsScanner *scanner, UsResolveFunc resolve, gpointer data)
{
  return parse_level (&(Parser){ scanner, resolve, data }, LEVEL_OR);
}

static UsTerm
fail (UsTerm *failure, UsTerm reason)
{
  *failure = reason;
  return US_NONE;
}

static UsTerm
apply (const Operator *operation, UsTerm a, UsTerm b, UsTerm *failure)
{
  gboolean is_equality = operation->holds_if == EQUAL || operation->holds_if == (LESS | GREATER);
  UsTerm result;

  if (us_is_boolean (a) != us_is_boolean (b) || (us_is_boolean (a) && !is_equality))
    return fail (failure, US_TUPLE (US_ATOM ("not_an_integer"), us_is_boolean (a) ? a : b));
  if (operation->calculate == NULL)
    {
      int order = us_compare (a, b);

      return us_boolean ((operation->holds_if
                          & (order < 0   ? LESS
                             : order > 0 ? GREATER
                                         : EQUAL))
                         != 0);
    }

  result = operation->calculate (a, b);
  if (result == US_ATOM ("badarith"))
    return fail (failure, US_ATOM ("division_by_zero"));
  return us_is_atom (result) ? fail (failure, result) : result;
}

UsTerm
us_expression_evaluate (const UsExpression *self, UsReadFunc read, gpointer data, UsTerm *failure)
{
  g_auto (UsTerm) left = US_NONE;
  g_auto (UsTerm) right = US_NONE;

  if (self->operation == NULL)
    return us_term_ref (self->name != US_NONE ? read (self->name, self->declaration, data)
                                              : self->constant);
  if (self->operation->level <= LEVEL_AND)
    {
      left = us_expression_test (self->left, read, data, failure);
      return left == us_boolean (self->operation->level == LEVEL_AND)
                 ? us_expression_test (self->right, read, data, failure)
                 : left;
    }
  if (self->operation->level == LEVEL_PREFIX && self->operation->calculate == NULL)
    {
      right = us_expression_test (self->right, read, data, failure);
      return right != US_NONE ? us_boolean (right == US_FALSE) : US_NONE;
    }

  left = us_expression_evaluate (self->left, read, data, failure);
  right = left != US_NONE ? us_expression_evaluate (self->right, read, data, failure) : US_NONE;
  return right != US_NONE ? apply (self->operation, left, right, failure) : US_NONE;
}

UsTerm
us_expression_test (const UsExpression *self, UsReadFunc read, gpointer data, UsTerm *failure)
{
  UsTerm value = us_expression_evaluate (self, read, data, failure);

  if (value == US_NONE || us_is_boolean (value))
    return value;
  return fail (failure, US_TUPLE (US_ATOM ("not_a_boolean"), value));
}
