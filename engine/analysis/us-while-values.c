#include "us-while-values.h"

#include "us-events.h"
#include "us-map.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-while-expression.h"

#include <glib/gi18n-lib.h>

UsPoint
us_step_get_point (const UsEvent *step)
{
  return us_small_value (us_event_get_argument (step, 0));
}

static UsTerm
or_zero (UsTerm value)
{
  return value != US_NONE ? value : US_SMALL (0);
}

static void
note_overwritten (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
                  gpointer value)
{
  if (mode == US_ACCESS_WRITE)
    *(UsTerm *)value = or_zero (before);
}

UsTerm
us_step_get_delta (UsWorld *world, UsEventId step)
{
  const UsEvent *event = us_event_get (world, step);
  UsPoint point = us_step_get_point (event);
  UsStatementKind kind = us_while_get_statement (us_world_get_while (world), point)->kind;
  UsTerm overwritten = US_NONE;

  if (event->kind == US_KIND_FAILED)
    return US_NONE;
  if (kind == US_STATEMENT_REMOVE_VAR || kind == US_STATEMENT_WHILE
      || (kind == US_STATEMENT_IF && us_point_is_closing (point)))
    return event->value;
  if (kind == US_STATEMENT_ASSIGN)
    us_history_foreach_access (us_world_get_history (world), step, note_overwritten, &overwritten);
  return overwritten;
}

static char *
describe_step (const UsStatement *statement, gboolean closing, const char *value)
{
  const char *name = statement->name != US_NONE ? us_atom_name (statement->name) : NULL;

  switch (statement->kind)
    {
    case US_STATEMENT_ASSIGN:
      return g_strdup_printf ("%s = %s", name, value);
    case US_STATEMENT_VAR:
      return g_strdup_printf ("var %s = %s", name, value);
    case US_STATEMENT_REMOVE_VAR:
      return g_strdup_printf ("remove var %s", name);
    case US_STATEMENT_PROC:
      return g_strdup_printf ("proc %s", name);
    case US_STATEMENT_REMOVE_PROC:
      return g_strdup_printf ("remove proc %s", name);
    case US_STATEMENT_CALL:
      return g_strdup_printf (closing ? "end call %s" : "call %s", name);
    case US_STATEMENT_IF:
      return closing ? g_strdup_printf ("end if %s", statement->text)
                     : g_strdup_printf ("if %s: %s", statement->text, value);
    default:
      return g_strdup_printf ("while %s: %s", statement->text, value);
    }
}

static char *
describe (UsWorld *world, const UsEvent *event, UsEventId id)
{
  g_autofree char *value = us_term_describe (or_zero (event->value), US_MESSAGE_LIMIT);
  const UsStatement *statement;

  if (event->kind == US_KIND_SPAWN)
    return g_strdup_printf (_ ("start branch %u"), us_event_get_target (world, event)->number);
  if (event->kind == US_KIND_DELIVER)
    return g_strdup_printf (_ ("branch %u has ended"), us_world_get_sender (world, id)->number);
  if (event->kind == US_KIND_RECEIVE)
    return g_strdup_printf (_ ("join branch %u"), us_world_get_sender (world, event->peer)->number);
  if (event->kind == US_KIND_INSPECT)
    return g_strdup (_ ("read the globals"));
  if (!us_event_is_while_step (event))
    return NULL;

  statement = us_while_get_statement (us_world_get_while (world), us_step_get_point (event));
  if (event->kind == US_KIND_FAILED)
    return g_strdup_printf ("%s %s %s", statement->text, _ ("fails with"), value);
  return describe_step (statement, us_point_is_closing (us_step_get_point (event)), value);
}

char *
us_while_describe_event (UsWorld *world, UsEventId id)
{
  g_autofree char *text = describe (world, us_event_get (world, id), id);

  return text != NULL ? us_phrase_finish (g_string_new (text)) : NULL;
}

UsTerm
us_while_read_globals (UsWorld *world)
{
  UsTerm globals = us_term_ref (us_world_get_while (world)->globals);
  UsMapIter iter = { us_world_get_while (world)->globals };

  for (const UsPair *global; (global = us_map_iter_next (&iter)) != NULL;)
    us_term_replace (&globals, us_map_put (globals, global->key,
                                           or_zero (us_table_peek (us_world_get_variables (world),
                                                                   global->key))));
  return globals;
}

/* Where a typed expression is evaluated. */
typedef struct
{
  UsWorld *world;
  const UsStatement *block;
  UsTerm environment;
  UsScanner scanner;
} Scope;

static UsTerm
peek_variable (const Scope *scope, UsTerm name, const UsStatement *declaration)
{
  g_auto (UsTerm) key = us_variable_key (name, declaration, scope->environment);

  return key != US_NONE ? us_table_peek (us_world_get_variables (scope->world), key) : US_NONE;
}

static UsTerm
read_variable (UsTerm name, const UsStatement *declaration, gpointer scope)
{
  return or_zero (peek_variable (scope, name, declaration));
}

/* A local hides what is outside only while it has a value. */
static const UsStatement *
resolve_variable (UsTerm name, gpointer data)
{
  Scope *scope = data;

  for (const UsStatement *block = scope->block; block != NULL; block = block->block)
    for (guint i = 0; i < us_statement_body (block, 0)->len; i++)
      {
        const UsStatement *statement = g_ptr_array_index (us_statement_body (block, 0), i);

        if (statement->kind == US_STATEMENT_VAR && statement->name == name
            && peek_variable (scope, name, statement) != US_NONE)
          return statement;
      }
  if (us_map_get (us_world_get_while (scope->world)->globals, name) == US_NONE)
    us_scanner_fail (&scope->scanner, scope->scanner.passed, _ ("there is no variable %s here"),
                     us_atom_name (name));
  return NULL;
}

UsTerm
us_while_evaluate (UsWorld *world, UsProcess *process, const char *text, GError **error)
{
  const UsWhile *program = us_world_get_while (world);
  UsFrame frame = us_machine_get_top_frame (us_world_get_machine (world, process));
  UsPoint point = us_while_find_point (program, frame.site->id);
  Scope scope = { world,
                  point != US_NO_POINT ? us_while_get_statement (program, point)->block : NULL,
                  frame.slots[0] };
  g_autoptr (UsForms) forms = us_forms_new ("expression", FALSE);
  g_autoptr (UsExpression) expression = NULL;
  g_auto (UsTerm) failure = US_NONE;
  g_autofree char *reason = NULL;
  UsTerm value;

  us_scanner_init (&scope.scanner, forms, text);
  expression = us_expression_parse (&scope.scanner, resolve_variable, &scope);
  if (scope.scanner.kind != US_WORD_END_OF_TEXT)
    us_scanner_unexpected (&scope.scanner, _ ("an operator"));
  if (scope.scanner.error != NULL)
    {
      g_propagate_error (error, scope.scanner.error);
      return US_NONE;
    }

  value = us_expression_evaluate (expression, read_variable, &scope, &failure);
  if (value != US_NONE)
    return value;
  reason = us_term_describe (failure, US_TEXT_LIMIT);
  g_set_error (error, US_ERROR, US_ERROR_REFUSED, _ ("The expression fails with %s"), reason);
  return US_NONE;
}
