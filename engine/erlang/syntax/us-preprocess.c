#include "us-preprocess.h"

#include "us-condition.h"
#include "us-legacy.h"
#include "us-lexer.h"
#include "us-node.h"
#include "us-parser.h"
#include "us-print.h"
#include "us-text.h"

#include <glib/gi18n.h>

#define FIRST_RELEASE_WITH_MAYBE 27
#define FIRST_RELEASE_WITH_ASSIGNMENTS 29
#define MAX_ERROR_CHARS 400

typedef struct
{
  const UsPreprocessOptions *options;
  UsForms *forms;
  UsListBuilder tree;
  UsMacros *macros;
  GArray *values; /* of all tokens */
  GArray *tokens; /* of the form being read */
  gboolean reserves_maybe;
  gboolean allows_assignments; /* in comprehensions */
  guint include_depth;
} Preprocessor;

/* An -ifdef, -ifndef or -if whose -endif is yet to come. */
typedef struct
{
  UsPlace place;
  gboolean reading; /* in the branch that holds */
  gboolean decided; /* no later branch can hold */
  gboolean after_else;
} Conditional;

typedef struct
{
  const UsSource *source;
  UsLexer lexer;
  GArray *conditionals;
  UsTerm name; /* what ?FILE says */
} File;

/* Carries out the directive in self->tokens. */
typedef gboolean (*Directive) (Preprocessor *self, File *file, GError **error);

static gboolean read_file (Preprocessor *self, const UsSource *source, GError **error);

static const UsToken *
token_at (const Preprocessor *self, guint index)
{
  return &g_array_index (self->tokens, UsToken, MIN (index, self->tokens->len - 1));
}

/* Blames the directive's name. */
#define FAIL(self, code, error, ...)                                                               \
  us_forms_report ((self)->forms, &token_at ((self), 1)->place, (code), (error), __VA_ARGS__)

static UsTerm
keep_string (Preprocessor *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  UsTerm string = us_string_new (valid, -1);

  us_term_array_add (self->values, string);
  return string;
}

/* @value: (transfer full) */
static void
add_attribute (Preprocessor *self, UsPlace place, UsTerm name, UsTerm value)
{
  us_list_builder_add (
      &self->tree,
      US_TUPLE (US_ATOM ("attribute"), us_forms_annotate (self->forms, &place), name, value));
}

/* Says that the forms from here on are @file's. */
static void
announce_file (Preprocessor *self, const File *file, guint32 line)
{
  us_macros_set (self->macros, US_ATOM ("FILE"), US_TOKEN_STRING, file->name);
  add_attribute (self, us_lexer_here (&file->lexer), US_ATOM ("file"),
                 US_TUPLE (us_term_ref (file->name), us_small (line)));
}

static void
set_module (Preprocessor *self, UsTerm module)
{
  us_macros_set (self->macros, US_ATOM ("MODULE"), US_TOKEN_ATOM, module);
  us_macros_set (self->macros, US_ATOM ("MODULE_STRING"), US_TOKEN_STRING,
                 keep_string (self, us_atom_name (module)));
}

/* Expands the form's macros, and parses it from token @start. */
static UsTerm
parse_tokens (Preprocessor *self, guint start, UsRule rule, GError **error)
{
  const GArray *tokens = us_macros_expand (self->macros, self->tokens, error);
  UsParser parser;

  if (tokens == NULL)
    return US_NONE;
  us_parser_init (&parser, self->forms, tokens);
  parser.token += start;
  parser.refuses_assignments =
      us_otp_release >= FIRST_RELEASE_WITH_ASSIGNMENTS && !self->allows_assignments;
  return us_parser_finish (&parser, rule (&parser), error);
}

static UsTerm
parse_parenthesized_list (UsParser *parser)
{
  us_parser_expect (parser, US_TOKEN_OPEN_PAREN);
  return us_parser_until (parser, us_parser_expression, US_TOKEN_CLOSE_PAREN);
}

/* @first, @second: the tags that the directive's arguments must have; @second may be US_NONE.
 * Returns: a tuple of their nodes. */
static UsTerm
parse_arguments (Preprocessor *self, UsTerm first, UsTerm second, const char *usage, GError **error)
{
  g_auto (UsTerm) list = parse_tokens (self, 2, parse_parenthesized_list, error);

  if (list == US_NONE)
    return US_NONE;
  if (us_list_length (list) == (second != US_NONE ? 2 : 1) && us_node_tag (us_head (list)) == first
      && (second == US_NONE || us_node_tag (us_head (us_tail (list))) == second))
    return us_list_to_tuple (list);
  FAIL (self, US_ERROR_SYNTAX, error, _ ("expected %s"), usage);
  return US_NONE;
}

static UsTerm
argument_value (UsTerm arguments, guint index)
{
  return us_node_part (us_tuple_get (arguments, index), 0);
}

/* Macros */

static UsTerm
read_macro_name (Preprocessor *self, GError **error)
{
  const UsToken *name = token_at (self, 3);

  if (self->tokens->len == 6 && name[-1].kind == US_TOKEN_OPEN_PAREN
      && (name->kind == US_TOKEN_ATOM || name->kind == US_TOKEN_VARIABLE)
      && name[1].kind == US_TOKEN_CLOSE_PAREN)
    return name->value;
  FAIL (self, US_ERROR_SYNTAX, error, _ ("expected the name of a macro, in parentheses"));
  return US_NONE;
}

static gboolean
do_define (Preprocessor *self, File *file, GError **error)
{
  return us_macros_define (
      self->macros,
      token_at (self, token_at (self, 2)->kind == US_TOKEN_OPEN_PAREN ? 3 : G_MAXUINT), error);
}

static gboolean
do_undef (Preprocessor *self, File *file, GError **error)
{
  UsTerm name = read_macro_name (self, error);

  us_macros_undefine (self->macros, name);
  return name != US_NONE;
}

/* @head: a name, and perhaps parameters */
static gboolean
define_from_text (Preprocessor *self, const char *head, const char *body)
{
  g_autofree char *text = g_strdup_printf ("%s, %s)", head, body);
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (UsToken));
  UsLexer lexer;

  us_lexer_init (&lexer, self->forms, 0, text, self->values);
  return g_utf8_validate (text, -1, NULL) && us_lexer_read_form (&lexer, tokens, NULL)
         && us_macros_define (self->macros, (const UsToken *)tokens->data, NULL);
}

static const char *
write_feature_test (gboolean has_maybe, gboolean has_assignments)
{
  if (has_assignments)
    return has_maybe ? "((X) == maybe_expr orelse (X) == compr_assign)" : "((X) == compr_assign)";
  return has_maybe ? "((X) == maybe_expr)" : "false";
}

/* Returns: FALSE if the release has no such feature. */
static gboolean
set_feature (Preprocessor *self, UsTerm feature, gboolean enabled)
{
  if (feature == US_ATOM ("maybe_expr"))
    self->reserves_maybe = enabled;
  else if (feature == US_ATOM ("compr_assign") && us_otp_release >= FIRST_RELEASE_WITH_ASSIGNMENTS)
    self->allows_assignments = enabled;
  else
    return FALSE;
  us_macros_undefine (self->macros, US_ATOM ("FEATURE_ENABLED"));
  define_from_text (self, "FEATURE_ENABLED(X)",
                    write_feature_test (self->reserves_maybe, self->allows_assignments));
  return TRUE;
}

static gboolean
predefine (Preprocessor *self, GError **error)
{
  us_macros_set (self->macros, US_ATOM ("MACHINE"), US_TOKEN_ATOM, US_ATOM ("BEAM"));
  us_macros_set (self->macros, US_ATOM ("BEAM"), US_TOKEN_ATOM, US_TRUE);
  us_macros_set (self->macros, US_ATOM ("OTP_RELEASE"), US_TOKEN_INTEGER,
                 us_small (us_otp_release));
  define_from_text (self, "FEATURE_AVAILABLE(X)",
                    write_feature_test (TRUE, us_otp_release >= FIRST_RELEASE_WITH_ASSIGNMENTS));
  set_feature (self, US_ATOM ("maybe_expr"), us_otp_release >= FIRST_RELEASE_WITH_MAYBE);
  US_FOR_EACH (option, self->options->compiler_options)
    if (us_is_record (option, US_ATOM ("feature"), 3))
      set_feature (self, us_tuple_get (option, 1), us_tuple_get (option, 2) == US_ATOM ("enable"));
  if (self->options->default_module != US_NONE)
    set_module (self, self->options->default_module);

  for (guint i = 0; i < self->options->defines->len; i++)
    {
      const char *define = g_ptr_array_index (self->options->defines, i);
      const char *equals = strchrnul (define, '=');
      g_autofree char *name = g_strndup (define, equals - define);
      gsize n_quotes = strlen (name) > 2 && *name == '\'' ? 1 : 0;
      UsTerm atom = us_atom_find (name + n_quotes, strlen (name) - 2 * n_quotes);

      if (!us_macros_is_defined (self->macros, atom)
          && !define_from_text (self, name, *equals != '\0' ? equals + 1 : "true"))
        {
          g_autofree char *shown = g_utf8_make_valid (define, -1);

          g_set_error (error, US_ERROR, US_ERROR_SYNTAX,
                       _ ("“%s” does not define a macro. Write NAME or NAME=VALUE."), shown);
          return FALSE;
        }
    }
  return TRUE;
}

/* Conditionals */

static Conditional *
innermost (const File *file)
{
  return file->conditionals->len == 0
             ? NULL
             : &g_array_index (file->conditionals, Conditional, file->conditionals->len - 1);
}

static gboolean
is_reading (const File *file)
{
  return innermost (file) == NULL || innermost (file)->reading;
}

static gboolean
test_condition (Preprocessor *self, gboolean *holds, GError **error)
{
  UsTerm directive = token_at (self, 1)->value;
  g_auto (UsTerm) argument = US_NONE;

  if (directive == US_ATOM ("ifdef") || directive == US_ATOM ("ifndef"))
    {
      argument = read_macro_name (self, error);
      *holds = us_macros_is_defined (self->macros, argument) == (directive == US_ATOM ("ifdef"));
      return argument != US_NONE;
    }
  argument = parse_tokens (self, 2, us_parser_expression, error);
  return argument != US_NONE
         && us_condition_decide (argument, self->forms, self->macros, self->options->code, holds,
                                 error);
}

static gboolean
enter_branch (Preprocessor *self, Conditional *conditional, GError **error)
{
  conditional->reading = !conditional->decided;
  if (conditional->reading && !conditional->after_else
      && !test_condition (self, &conditional->reading, error))
    return FALSE;
  conditional->decided |= conditional->reading;
  return TRUE;
}

static gboolean
do_if (Preprocessor *self, File *file, GError **error)
{
  Conditional conditional = { token_at (self, 1)->place, .decided = !is_reading (file) };

  g_array_append_val (file->conditionals, conditional);
  return enter_branch (self, innermost (file), error);
}

static gboolean
do_else_or_elif (Preprocessor *self, File *file, GError **error)
{
  Conditional *conditional = innermost (file);

  if (conditional == NULL || conditional->after_else)
    return FAIL (self, US_ERROR_SYNTAX, error, _ ("this branch has no -if or -ifdef to belong to"));
  conditional->after_else = token_at (self, 1)->value != US_ATOM ("elif");
  return enter_branch (self, conditional, error);
}

static gboolean
do_endif (Preprocessor *self, File *file, GError **error)
{
  if (innermost (file) == NULL)
    return FAIL (self, US_ERROR_SYNTAX, error, _ ("this -endif has no -if or -ifdef to close"));
  g_array_set_size (file->conditionals, file->conditionals->len - 1);
  return TRUE;
}

/* Other directives */

static const UsSource *
find_include (Preprocessor *self, const File *file, const char *name, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const UsSource *included = self->options->find_include (
      name, file->source, token_at (self, 1)->value == US_ATOM ("include_lib"), self->options->data,
      &failure);

  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (included == NULL)
    FAIL (self, US_ERROR_NOT_FOUND, error,
          _ ("cannot find the include file “%s”. Name its folder with -I."), name);
  return included;
}

static gboolean
do_include (Preprocessor *self, File *file, GError **error)
{
  g_auto (UsTerm) arguments =
      parse_arguments (self, US_ATOM ("string"), US_NONE, _ ("a file name in quotes"), error);
  g_autofree char *name = NULL;
  const UsSource *included;

  if (arguments == US_NONE)
    return FALSE;
  if (self->include_depth == US_MAX_INCLUDE_DEPTH)
    return FAIL (self, US_ERROR_LIMIT, error,
                 _ ("includes are nested more than %d deep. Does a file include itself?"),
                 US_MAX_INCLUDE_DEPTH);

  name = us_string_to_utf8 (argument_value (arguments, 0));
  included = find_include (self, file, name, error);
  self->include_depth++;
  if (included == NULL || !read_file (self, included, error))
    return FALSE;
  self->include_depth--;
  announce_file (self, file,
                 file->lexer.line + file->lexer.line_shift + (*file->lexer.next == '\n'));
  return TRUE;
}

static gboolean
do_file (Preprocessor *self, File *file, GError **error)
{
  g_auto (UsTerm) arguments = parse_arguments (self, US_ATOM ("string"), US_ATOM ("integer"),
                                               "-file(\"Name\", Line)", error);
  UsTerm line;

  if (arguments == US_NONE)
    return FALSE;
  line = argument_value (arguments, 1);
  if (!us_is_small_in (line, 0, G_MAXINT32))
    return FAIL (self, US_ERROR_SYNTAX, error, _ ("this line number is too large"));

  file->name = us_term_ref (argument_value (arguments, 0));
  us_term_array_add (self->values, file->name);
  announce_file (self, file, us_small_value (line));
  file->lexer.line_shift = us_small_value (line) - token_at (self, 1)->place.start_line;
  return TRUE;
}

static gboolean
do_feature (Preprocessor *self, File *file, GError **error)
{
  g_auto (UsTerm) arguments = parse_arguments (self, US_ATOM ("atom"), US_ATOM ("atom"),
                                               "-feature(Name, enable | disable)", error);

  if (arguments == US_NONE)
    return FALSE;
  if (!set_feature (self, argument_value (arguments, 0),
                    argument_value (arguments, 1) == US_ATOM ("enable")))
    return FAIL (self, US_ERROR_UNSUPPORTED, error, _ ("the feature %s is unknown"),
                 us_atom_name (argument_value (arguments, 0)));
  return TRUE;
}

static gboolean
do_error (Preprocessor *self, File *file, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->tokens->len && text->len < MAX_ERROR_CHARS; i++)
    us_token_print (text, token_at (self, i));
  return FAIL (self, US_ERROR_SYNTAX, error, "%s", text->str);
}

static gboolean
do_nothing (Preprocessor *self, File *file, GError **error)
{
  return TRUE;
}

static gboolean
do_form (Preprocessor *self, File *file, GError **error)
{
  UsTerm form = parse_tokens (self, 0, us_parser_form, error);

  if (form == US_NONE)
    return FALSE;
  if (US_IS_NODE (form, "attribute", 2) && us_node_part (form, 0) == US_ATOM ("module"))
    set_module (self, us_node_part (form, 1));
  us_list_builder_add (&self->tree, form);
  return TRUE;
}

typedef enum
{
  WHEN_READING,
  WHEN_SKIPPING_TOO,
  IN_LIBRARY, /* elsewhere it is an ordinary attribute */
} Applies;

static const struct
{
  const char *name;
  Directive run;
  Applies applies;
} directives[] = {
  { "spec", do_nothing, IN_LIBRARY },
  { "doc", do_nothing, IN_LIBRARY },
  { "moduledoc", do_nothing, IN_LIBRARY },
  { "type", do_nothing, IN_LIBRARY },
  { "opaque", do_nothing, IN_LIBRARY },
  { "nominal", do_nothing, IN_LIBRARY },
  { "define", do_define },
  { "undef", do_undef },
  { "include", do_include },
  { "include_lib", do_include },
  { "file", do_file },
  { "feature", do_feature },
  { "error", do_error },
  { "warning", do_nothing },
  { "ifdef", do_if, WHEN_SKIPPING_TOO },
  { "ifndef", do_if, WHEN_SKIPPING_TOO },
  { "if", do_if, WHEN_SKIPPING_TOO },
  { "elif", do_else_or_elif, WHEN_SKIPPING_TOO },
  { "else", do_else_or_elif, WHEN_SKIPPING_TOO },
  { "endif", do_endif, WHEN_SKIPPING_TOO },
};

static Directive
choose_directive (const Preprocessor *self, const File *file)
{
  const UsToken *word = token_at (self, 1);
  const char *name =
      word->kind == US_TOKEN_ATOM ? us_atom_name (word->value) : us_token_kind_text (word->kind);

  for (gsize i = 0; token_at (self, 0)->kind == US_TOKEN_MINUS && i < G_N_ELEMENTS (directives);
       i++)
    if (strcmp (directives[i].name, name) == 0
        && (directives[i].applies == WHEN_SKIPPING_TOO || is_reading (file))
        && (directives[i].applies != IN_LIBRARY || us_forms_is_library (self->forms)))
      return directives[i].run;
  return is_reading (file) ? do_form : do_nothing;
}

static gboolean
read_forms (Preprocessor *self, File *file, GError **error)
{
  for (;;)
    {
      file->lexer.reserves_maybe = self->reserves_maybe;
      if (!us_lexer_read_form (&file->lexer, self->tokens, error)
          || !us_macros_count (self->macros, self->tokens, error))
        return FALSE;
      if (token_at (self, 0)->kind == US_TOKEN_END_OF_TEXT)
        break;
      if (!choose_directive (self, file) (self, file, error))
        return FALSE;
    }
  return innermost (file) == NULL
         || us_lexer_fail (&file->lexer, innermost (file)->place, error,
                           _ ("this condition has no -endif"));
}

static gboolean
read_file (Preprocessor *self, const UsSource *source, GError **error)
{
  g_autoptr (GArray) conditionals = g_array_new (FALSE, FALSE, sizeof (Conditional));
  g_autofree char *base_name = g_path_get_basename (source->path);

  /* OTP is built in each application's own folder. */
  File file = { source, .conditionals = conditionals,
                .name = keep_string (self, us_forms_is_library (self->forms) ? base_name
                                                                             : source->path) };

  us_lexer_init (&file.lexer, self->forms, us_forms_add_file (self->forms, source->path),
                 source->text, self->values);
  announce_file (self, &file, 1);
  if (g_str_has_prefix (source->text, "#!"))
    file.lexer.next = strchrnul (source->text, '\n');
  return read_forms (self, &file, error);
}

UsForms *
us_preprocess (const UsSource *source, const UsPreprocessOptions *options, GError **error)
{
  g_autoptr (UsForms) forms = us_forms_new (source->path, source->library);
  g_autoptr (UsMacros) macros = us_macros_new (
      forms,
      us_otp_release < 28 && !us_legacy_applies (options->code, US_LEGACY_TRUE_FUNCTION_ARITY));
  g_autoptr (GArray) values = us_term_array_new ();
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (UsToken));
  Preprocessor self = { options, forms, { 0 }, macros, values, tokens };
  gboolean read = predefine (&self, error) && read_file (&self, source, error);

  us_forms_set_tree (forms, us_list_builder_end (&self.tree, US_NIL));
  if (read && !source->library)
    us_macros_keep (g_steal_pointer (&macros), values);
  return read ? g_steal_pointer (&forms) : NULL;
}
