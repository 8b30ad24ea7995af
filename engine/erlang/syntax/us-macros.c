#include "us-macros.h"

#include "us-compare.h"
#include "us-source.h"
#include "us-text.h"

#include <glib/gi18n.h>

#define NO_PARENTHESES (-1)
#define DATA_KEY "us-macros"

typedef struct _Macro Macro;
struct _Macro
{
  int arity;
  GArray *parameters; /* of atoms */
  GArray *body;
  Macro *overload; /* the same name with another arity */
};

/* One use of a macro. The chain of those whose bodies it is written in shows a circle. */
typedef struct
{
  const Macro *macro;
  guint32 within;
} Expansion;

typedef struct
{
  const UsToken *start, *end;
} Slice;

struct _UsMacros
{
  UsForms *forms;
  GHashTable *by_name;
  GArray *strings; /* keeps those made by ??Parameter */
  GArray *values;  /* (nullable) */
  gsize n_tokens;
  gboolean miscounts;

  /* Of the form being expanded. */
  GArray *output;
  GArray *expansions;
  guint depth;
};

static Macro *
macro_new (void)
{
  Macro *macro = g_new (Macro, 1);

  *macro = (Macro){ NO_PARENTHESES, g_array_new (FALSE, FALSE, sizeof (UsTerm)),
                    g_array_new (FALSE, FALSE, sizeof (UsToken)) };
  return macro;
}

static void
macro_free (Macro *macro)
{
  while (macro != NULL)
    {
      g_autofree Macro *spent = macro;

      macro = spent->overload;
      g_array_unref (spent->parameters);
      g_array_unref (spent->body);
    }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Macro, macro_free)

UsMacros *
us_macros_new (UsForms *forms, gboolean miscounts)
{
  UsMacros *self = g_new0 (UsMacros, 1);

  self->forms = forms;
  self->miscounts = miscounts;
  self->by_name = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)macro_free);
  self->strings = us_term_array_new ();
  self->output = g_array_new (FALSE, FALSE, sizeof (UsToken));
  self->expansions = g_array_new (FALSE, TRUE, sizeof (Expansion));
  return self;
}

void
us_macros_free (UsMacros *self)
{
  g_hash_table_unref (self->by_name);
  g_array_unref (self->strings);
  g_clear_pointer (&self->values, g_array_unref);
  g_array_unref (self->output);
  g_array_unref (self->expansions);
  g_free (self);
}

static Macro *
find_overloads (UsMacros *self, UsTerm name)
{
  return g_hash_table_lookup (self->by_name, US_TERM_TO_POINTER (name));
}

static const Macro *
find_arity (const Macro *macro, int arity)
{
  while (macro != NULL && macro->arity != arity)
    macro = macro->overload;
  return macro;
}

void
us_macros_set (UsMacros *self, UsTerm name, UsTokenKind kind, UsTerm value)
{
  Macro *macro = macro_new ();

  g_array_append_vals (macro->body, &(UsToken){ value, kind }, 1);
  g_hash_table_replace (self->by_name, US_TERM_TO_POINTER (name), macro);
}

void
us_macros_undefine (UsMacros *self, UsTerm name)
{
  g_hash_table_remove (self->by_name, US_TERM_TO_POINTER (name));
}

gboolean
us_macros_is_defined (UsMacros *self, UsTerm name)
{
  return name == US_ATOM ("LINE") || find_overloads (self, name) != NULL;
}

#define FAIL(self, token, error, ...)                                                              \
  us_forms_report ((self)->forms, &(token)->place, US_ERROR_SYNTAX, (error), __VA_ARGS__)

static gboolean
is_name (const UsToken *token)
{
  return token->kind == US_TOKEN_ATOM || token->kind == US_TOKEN_VARIABLE;
}

static int
find_parameter (const Macro *macro, const UsToken *token)
{
  for (guint i = 0; token->kind == US_TOKEN_VARIABLE && i < macro->parameters->len; i++)
    if (g_array_index (macro->parameters, UsTerm, i) == token->value)
      return (int)i;
  return -1;
}

/* At the opening parenthesis. Returns: the token after the closing one, or NULL. */
static const UsToken *
read_parameters (Macro *macro, const UsToken *token)
{
  macro->arity = 0;
  if (token[1].kind == US_TOKEN_CLOSE_PAREN)
    return token + 2;
  do
    {
      token++;
      if (token->kind != US_TOKEN_VARIABLE || find_parameter (macro, token) >= 0
          || macro->arity++ == G_MAXUINT8)
        return NULL;
      g_array_append_vals (macro->parameters, &token->value, 1);
    }
  while ((++token)->kind == US_TOKEN_COMMA);
  return token->kind == US_TOKEN_CLOSE_PAREN ? token + 1 : NULL;
}

gboolean
us_macros_define (UsMacros *self, const UsToken *tokens, GError **error)
{
  g_autoptr (Macro) macro = macro_new ();
  const UsToken *comma = is_name (tokens) ? tokens + 1 : NULL;
  const UsToken *end = tokens;

  if (comma != NULL && comma->kind == US_TOKEN_OPEN_PAREN)
    comma = read_parameters (macro, comma);
  while (!us_token_ends_form (end))
    end++;
  if (comma == NULL || comma->kind != US_TOKEN_COMMA || end[-1].kind != US_TOKEN_CLOSE_PAREN)
    return FAIL (self, tokens, error,
                 _ ("expected -define(Name, Body), or -define(Name(Variables), Body) with no "
                    "variable twice"));
  if (tokens->value == US_ATOM ("LINE")
      || find_arity (find_overloads (self, tokens->value), macro->arity) != NULL)
    return FAIL (self, tokens, error, _ ("the macro %s is already defined"),
                 us_atom_name (tokens->value));

  g_array_append_vals (macro->body, comma + 1, end - comma - 2);
  macro->overload = find_overloads (self, tokens->value);
  g_hash_table_steal (self->by_name, US_TERM_TO_POINTER (tokens->value));
  g_hash_table_insert (self->by_name, US_TERM_TO_POINTER (tokens->value), g_steal_pointer (&macro));
  return TRUE;
}

static gboolean
count_tokens (UsMacros *self, gsize n_tokens, const UsToken *where, GError **error)
{
  self->n_tokens += n_tokens;
  return self->n_tokens <= US_MAX_MODULE_TOKENS
         || us_forms_report (self->forms, &where->place, US_ERROR_LIMIT, error,
                             _ ("with its macros expanded, the module has more than %d tokens"),
                             US_MAX_MODULE_TOKENS);
}

gboolean
us_macros_count (UsMacros *self, const GArray *form, GError **error)
{
  return count_tokens (self, form->len, &g_array_index (form, UsToken, 0), error);
}

/* Returns: 1 for a token that opens a bracket or a block, -1 for one that closes it, else 0. */
static int
nesting_change (const UsToken *token, const UsToken *end)
{
  const UsToken *next = token + 1;

  switch (token->kind)
    {
    case US_TOKEN_OPEN_PAREN:
    case US_TOKEN_OPEN_BRACKET:
    case US_TOKEN_OPEN_BRACE:
    case US_TOKEN_OPEN_BITS:
    case US_TOKEN_BEGIN:
    case US_TOKEN_IF:
    case US_TOKEN_CASE:
    case US_TOKEN_RECEIVE:
    case US_TOKEN_TRY:
      return 1;
    case US_TOKEN_CLOSE_PAREN:
    case US_TOKEN_CLOSE_BRACKET:
    case US_TOKEN_CLOSE_BRACE:
    case US_TOKEN_CLOSE_BITS:
    case US_TOKEN_END:
      return -1;
    case US_TOKEN_FUN:
      next += next < end && next->kind == US_TOKEN_VARIABLE;
      return next < end && next->kind == US_TOKEN_OPEN_PAREN;
    default:
      return next < end && us_token_opens_maybe (token);
    }
}

/* At an opening parenthesis. Returns: the closing one, or NULL. */
static const UsToken *
split_arguments (const UsToken *opening, const UsToken *end, GArray *arguments)
{
  Slice argument = { opening + 1, opening + 1 };

  for (int depth = 0; argument.end < end && depth >= 0; argument.end++)
    {
      gboolean closes = argument.end->kind == US_TOKEN_CLOSE_PAREN;

      if (depth > 0 || (!closes && argument.end->kind != US_TOKEN_COMMA))
        {
          depth += nesting_change (argument.end, end);
          continue;
        }
      if (argument.start == argument.end)
        return closes && arguments->len == 0 ? argument.end : NULL;
      g_array_append_val (arguments, argument);
      if (closes)
        return argument.end;
      argument.start = argument.end + 1;
    }
  return NULL;
}

static UsTerm
stringify (UsMacros *self, Slice argument)
{
  g_autoptr (GString) text = g_string_new (NULL);
  UsTerm string;

  for (const UsToken *token = argument.start; token < argument.end; token++)
    {
      if (token > argument.start)
        g_string_append_c (text, ' ');
      us_token_print (text, token);
    }
  string = us_string_new (text->str, (gssize)text->len);
  us_term_array_add (self->strings, string);
  self->n_tokens += text->len / 8;
  return string;
}

/* Appends the macro's body to @out. @use: has the place and expansion that the body's tokens get.
 */
static gboolean
substitute (UsMacros *self, const Macro *macro, const GArray *arguments, UsToken use, GArray *out,
            GError **error)
{
  const UsToken *body = (const UsToken *)macro->body->data;

  for (guint i = 0; i < macro->body->len; i++)
    {
      gboolean quoted = i + 2 < macro->body->len && body[i].kind == US_TOKEN_QUESTION
                        && body[i + 1].kind == US_TOKEN_QUESTION
                        && find_parameter (macro, &body[i + 2]) >= 0;
      int parameter = find_parameter (macro, &body[i += quoted ? 2 : 0]);
      Slice tokens = { &use, &use + 1 };

      use.kind = quoted ? US_TOKEN_STRING : body[i].kind;
      use.value = body[i].value;
      if (quoted)
        use.value = stringify (self, g_array_index (arguments, Slice, parameter));
      else if (parameter >= 0)
        tokens = g_array_index (arguments, Slice, parameter);

      if (!count_tokens (self, tokens.end - tokens.start, &use, error))
        return FALSE;
      g_array_append_vals (out, tokens.start, tokens.end - tokens.start);
      /* As in erlc, what follows an argument is on its line. */
      use.place.line = tokens.end[-1].place.line;
      use.place.column = tokens.end[-1].place.column;
    }
  return TRUE;
}

static gboolean
enter_macro (UsMacros *self, const Macro *macro, UsToken *use, GError **error)
{
  Expansion expansion = { macro, use->expansion };

  for (guint32 i = use->expansion; i != 0;
       i = g_array_index (self->expansions, Expansion, i).within)
    if (g_array_index (self->expansions, Expansion, i).macro == macro)
      return FAIL (self, use, error, _ ("the macro %s is defined in a circle"),
                   us_atom_name (use->value));
  if (self->depth >= US_MAX_MACRO_DEPTH)
    return us_forms_report (self->forms, &use->place, US_ERROR_LIMIT, error,
                            _ ("macros are nested more than %d deep"), US_MAX_MACRO_DEPTH);

  use->expansion = self->expansions->len;
  g_array_append_val (self->expansions, expansion);
  return TRUE;
}

static guint
count_parameters (const UsMacros *self, const GArray *parameters)
{
  const Slice *first = (const Slice *)parameters->data;

  if (!self->miscounts || parameters->len == 0)
    return parameters->len;
  for (const UsToken *token = first->start; token < first->end; token++)
    if (token->kind != US_TOKEN_COMMA && nesting_change (token, first->end) == 0)
      return parameters->len;
  return parameters->len - 1;
}

/* ?FUNCTION_NAME and ?FUNCTION_ARITY are read off the head that the output starts with. */
static gboolean
expand_function_macro (UsMacros *self, UsToken use, GError **error)
{
  g_autoptr (GArray) parameters = g_array_new (FALSE, FALSE, sizeof (Slice));
  const UsToken *head = (const UsToken *)self->output->data;
  gboolean wants_name = use.value == US_ATOM ("FUNCTION_NAME");

  if (self->output->len < 2 || head[0].kind != US_TOKEN_ATOM || head[1].kind != US_TOKEN_OPEN_PAREN
      || (!wants_name && split_arguments (head + 1, head + self->output->len, parameters) == NULL))
    return FAIL (self, &use, error, _ ("?%s can be used only inside a function"),
                 us_atom_name (use.value));

  use.kind = wants_name ? US_TOKEN_ATOM : US_TOKEN_INTEGER;
  use.value = wants_name ? head[0].value : us_small (count_parameters (self, parameters));
  g_array_append_val (self->output, use);
  return TRUE;
}

static gboolean
expand_predefined (UsMacros *self, UsToken use, GError **error)
{
  if (use.value == US_ATOM ("FUNCTION_NAME") || use.value == US_ATOM ("FUNCTION_ARITY"))
    return expand_function_macro (self, use, error);
  if (use.value != US_ATOM ("LINE"))
    return FAIL (self, &use, error, _ ("the macro %s is undefined"), us_atom_name (use.value));

  use.kind = US_TOKEN_INTEGER;
  use.value = us_small (use.place.line);
  g_array_append_val (self->output, use);
  return TRUE;
}

/* Returns: the overload that @name and what follows it call for. @last: gets the use's last token.
 */
static const Macro *
choose_overload (UsMacros *self, const UsToken *name, const UsToken *end, GArray *arguments,
                 const UsToken **last, GError **error)
{
  const Macro *overloads = find_overloads (self, name->value);
  const Macro *macro = find_arity (overloads, NO_PARENTHESES);

  *last = name;
  if (name + 1 < end && name[1].kind == US_TOKEN_OPEN_PAREN
      && (macro == NULL || overloads->overload != NULL))
    {
      const UsToken *closing = split_arguments (name + 1, end, arguments);
      const Macro *called = closing != NULL ? find_arity (overloads, (int)arguments->len) : NULL;

      if (called != NULL)
        {
          *last = closing;
          return called;
        }
    }
  if (macro == NULL)
    FAIL (self, name, error, _ ("these arguments do not fit the definition of the macro %s"),
          us_atom_name (name->value));
  return macro;
}

static gboolean expand_slice (UsMacros *self, Slice tokens, GError **error);

/* At the question mark. Returns: the last token of the use, or NULL. */
static const UsToken *
expand_use (UsMacros *self, const UsToken *mark, const UsToken *end, GError **error)
{
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (Slice));
  g_autoptr (GArray) body = g_array_new (FALSE, FALSE, sizeof (UsToken));
  UsToken use = mark[1];
  const UsToken *last;
  const Macro *macro;
  gboolean expanded;

  us_place_widen (&use.place, &mark->place);
  if (find_overloads (self, use.value) == NULL)
    return expand_predefined (self, use, error) ? mark + 1 : NULL;

  macro = choose_overload (self, mark + 1, end, arguments, &last, error);
  us_place_widen (&use.place, &last->place);
  if (macro == NULL || !enter_macro (self, macro, &use, error)
      || !substitute (self, macro, arguments, use, body, error))
    return NULL;
  if (body->len == 0)
    return last;

  self->depth++;
  expanded = expand_slice (
      self, (Slice){ (UsToken *)body->data, (UsToken *)body->data + body->len }, error);
  self->depth--;
  return expanded ? last : NULL;
}

static gboolean
expand_slice (UsMacros *self, Slice tokens, GError **error)
{
  for (const UsToken *token = tokens.start; token < tokens.end; token++)
    if (token->kind != US_TOKEN_QUESTION)
      g_array_append_vals (self->output, token, 1);
    else if (token + 1 == tokens.end || !is_name (token + 1))
      return FAIL (self, token, error, _ ("expected the name of a macro after “?”"));
    else if ((token = expand_use (self, token, tokens.end, error)) == NULL)
      return FALSE;
  return TRUE;
}

const GArray *
us_macros_expand (UsMacros *self, const GArray *form, GError **error)
{
  Slice tokens = { (UsToken *)form->data, (UsToken *)form->data + form->len };
  const UsToken *mark = tokens.start;

  while (mark < tokens.end && mark->kind != US_TOKEN_QUESTION)
    mark++;
  if (mark == tokens.end)
    return form;

  g_array_set_size (self->output, 0);
  g_array_set_size (self->expansions, 1);
  return expand_slice (self, tokens, error) ? self->output : NULL;
}

const GArray *
us_macros_expand_typed (UsMacros *self, UsForms *typed, const GArray *form, GError **error)
{
  self->forms = typed;
  self->n_tokens = 0;
  return us_macros_expand (self, form, error);
}

void
us_macros_keep (UsMacros *self, GArray *values)
{
  self->values = g_array_ref (values);
  g_dataset_set_data_full (self->forms, DATA_KEY, self, (GDestroyNotify)us_macros_free);
}

UsMacros *
us_macros_for_forms (const UsForms *forms)
{
  return g_dataset_get_data (forms, DATA_KEY);
}
