/* Finding code: definitions by name or from a use, outlines, and text in all files. */
#include "us-code-index.h"
#include "us-dispatch.h"
#include "us-elixir-outline.h"
#include "us-file-name.h"
#include "us-inspect.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_MATCHES 10000
#define MAX_QUOTED_BYTES 200

static UsCodeIndex *
get_index (UsSession *session)
{
  UsProgram *program = session->program;

  if (program->code_index == NULL)
    program->code_index = us_code_index_new (program->loader);
  return program->code_index;
}

static const UsIndexedFile *
find_file (UsSession *session, const char *name, GError **error)
{
  const UsSource *source = us_program_find_source (session->program, name, NULL);
  const UsIndexedFile *file =
      us_code_index_get (get_index (session), source != NULL ? source->path : name);

  if (file == NULL)
    us_refuse (error, _ ("“%s” is not a source file of this program."), name);
  return file;
}

/* Definitions */

typedef struct
{
  const UsIndexedFile *file;
  const UsDefinition *definition; /* NULL for the file itself */
} Found;

static void
fill_definition (JsonObject *item, Found found)
{
  static const char *const kinds[] = { "module", "function", "record", "macro", "type" };
  const UsDefinition *own = found.definition;
  UsDefinitionKind kind = own != NULL ? own->kind : US_DEFINITION_MODULE;
  GString *name = g_string_new (kind == US_DEFINITION_RECORD  ? "#"
                                : kind == US_DEFINITION_MACRO ? "?"
                                                              : found.file->name);
  gboolean has_arity = kind == US_DEFINITION_FUNCTION || kind == US_DEFINITION_TYPE;

  if (own != NULL && own->module.length > 0)
    g_string_printf (name, "%.*s", (int)own->module.length, own->module.start);
  if (own != NULL && kind != US_DEFINITION_MODULE)
    g_string_append_printf (name, "%s%.*s",
                            !has_arity               ? ""
                            : own->module.length > 0 ? "."
                                                     : ":",
                            (int)own->name.length, own->name.start);
  if (has_arity)
    g_string_append_printf (name, "/%u", own->arity);
  us_json_take (item, "name", g_string_free (name, FALSE));
  json_object_set_string_member (item, "kind",
                                 own == NULL && found.file->is_header ? "header" : kinds[kind]);
  us_json_set_place (item, found.file->source->path, own != NULL ? own->line : 1);
}

/* How well a name fits what was typed, the best first. */
typedef enum
{
  FIT_WHOLE,
  FIT_START,
  FIT_PART,
  FIT_NOT,
} Fit;

/* @wanted: in lower case */
static Fit
fit (UsWord name, const char *wanted)
{
  gsize length = strlen (wanted);

  for (gsize i = 0; i + length <= name.length; i++)
    if (length == 0
        || (g_ascii_tolower (name.start[i]) == *wanted
            && g_ascii_strncasecmp (name.start + i, wanted, length) == 0))
      return i > 0 ? FIT_PART : length == name.length ? FIT_WHOLE : FIT_START;
  return FIT_NOT;
}

/* What was typed: [module:][#?]name[/arity]. In Elixir the module ends at the last dot. */
typedef struct
{
  const char *module; /* (nullable) */
  const char *name;
  char sigil;
  guint arity;
} Query;

/* Cuts up @text. */
static Query
parse_query (char *text)
{
  char *colon = strchr (text, ':')
                    ?: us_current_inspector != NULL && !us_path_is_elixir (text)
                       ? strrchr (text, '.')
                       : NULL;
  char *slash = strrchr (text, '/');
  Query query = { colon != NULL ? text : NULL, colon != NULL ? colon + 1 : text,
                  .arity = US_UNKNOWN_ARITY };

  if (colon != NULL)
    *colon = '\0';
  if (slash != NULL && g_ascii_isdigit (slash[1]))
    query.arity = g_ascii_strtoull (slash + 1, NULL, 10);
  if (slash != NULL)
    *slash = '\0';
  if (*query.name == '#' || *query.name == '?')
    query.sigil = *query.name++;
  return query;
}

static Fit
fit_definition (const Query *query, const UsDefinition *definition)
{
  int sigil = definition->kind == US_DEFINITION_RECORD  ? '#'
              : definition->kind == US_DEFINITION_MACRO ? '?'
                                                        : '\0';

  if ((query->sigil != '\0' && query->sigil != sigil)
      || (query->arity != US_UNKNOWN_ARITY && (sigil != '\0' || query->arity != definition->arity)))
    return FIT_NOT;
  return fit (definition->name, query->name);
}

/* @by_fit: two arrays of Found for each fit: one for files, one for what they define */
static void
search_file (const Query *query, const UsIndexedFile *file, gboolean is_outline, GArray **by_fit)
{
  UsWord name = { file->name, strlen (file->name) };
  gboolean is_plain =
      query->module == NULL && query->sigil == '\0' && query->arity == US_UNKNOWN_ARITY;
  Fit own = is_plain && !is_outline ? fit (name, query->name) : FIT_NOT;

  if (own != FIT_NOT)
    g_array_append_vals (by_fit[2 * (gsize)own], &(Found){ file }, 1);
  if (is_plain && !is_outline && *query->name == '\0')
    return;
  for (guint i = 0; i < file->outline->len; i++)
    {
      const UsDefinition *definition = &g_array_index (file->outline, UsDefinition, i);
      Fit each = fit_definition (query, definition);

      if (each != FIT_NOT
          && (query->module == NULL
              || fit (definition->module.length > 0 ? definition->module : name, query->module)
                     != FIT_NOT))
        g_array_append_vals (by_fit[2 * (gsize)each + 1], &(Found){ file, definition }, 1);
    }
}

/* A module of OTP's or of a dependency is searched only when it is named in full. */
static const UsIndexedFile *
find_module (UsSession *session, UsWord name)
{
  UsTerm module = us_atom_try (name.start, name.length);
  gboolean is_library;
  g_autofree char *path =
      module != US_NONE ? us_loader_locate (session->program->loader, module, &is_library) : NULL;

  return path != NULL && !g_str_has_suffix (path, ".beam") ? find_file (session, path, NULL) : NULL;
}

static GPtrArray *
list_searched_files (UsSession *session, const Query *query)
{
  GPtrArray *files = us_code_index_list (get_index (session));
  const UsIndexedFile *named;

  for (guint i = 0; query->module != NULL && i < files->len; i++)
    if (g_str_equal (((UsIndexedFile *)files->pdata[i])->name, query->module))
      return files;
  if (query->module != NULL
      && (named = find_module (session, (UsWord){ query->module, strlen (query->module) })) != NULL)
    g_ptr_array_insert (files, 0, (gpointer)named);
  return files;
}

static gboolean
show_definitions (UsSession *session, UsRequest *request, GError **error)
{
  const char *only = us_request_get_option (request, "file");
  g_autofree char *text = g_ascii_strdown (request->text, -1);
  Query query = parse_query (g_strstrip (text));
  const UsIndexedFile *file = only != NULL ? find_file (session, only, error) : NULL;
  g_autoptr (GPtrArray) files = only == NULL ? list_searched_files (session, &query) : NULL;
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (Found));
  GArray *by_fit[2 * FIT_NOT];
  UsPage page;

  if (only != NULL && file == NULL)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (by_fit); i++)
    by_fit[i] = g_array_new (FALSE, FALSE, sizeof (Found));
  for (guint i = 0; i < (files != NULL ? files->len : 1); i++)
    search_file (&query, files != NULL ? files->pdata[i] : file, files == NULL, by_fit);
  for (gsize i = 0; i < G_N_ELEMENTS (by_fit); i++)
    {
      g_array_append_vals (found, by_fit[i]->data, by_fit[i]->len);
      g_array_unref (by_fit[i]);
    }
  page = us_request_add_page (request, "definitions", found->len);
  for (guint i = page.first; i < page.end; i++)
    fill_definition (us_json_append (page.items), g_array_index (found, Found, i));
  return TRUE;
}

/* A type is written like a call. Failing the arity, any function of that name will do. */
static gboolean
find_in (const UsIndexedFile *file, const UsDefinition *wanted, Found *found)
{
  guint best = 0;

  for (guint i = 0; file != NULL && i < file->outline->len; i++)
    {
      const UsDefinition *each = &g_array_index (file->outline, UsDefinition, i);
      gboolean same_kind = each->kind == wanted->kind;
      guint rating = 1 + 2 * (each->arity == wanted->arity) + same_kind;

      if ((same_kind
           || (wanted->kind == US_DEFINITION_FUNCTION && each->kind == US_DEFINITION_TYPE))
          && rating > best && us_word_equal (each->name, wanted->name))
        {
          *found = (Found){ file, each };
          best = rating;
        }
    }
  return best > 0;
}

static gboolean
resolve (UsSession *session, const GPtrArray *files, const UsIndexedFile *home,
         const UsDefinition *wanted, UsWord module, Found *found)
{
  if (wanted->kind == US_DEFINITION_MODULE)
    return (found->file = find_module (session, wanted->name)) != NULL;
  if (module.length > 0)
    return find_in (find_module (session, module), wanted, found);
  if (find_in (home, wanted, found))
    return TRUE;

  /* The headers that the file names come first. Those may include any other. */
  for (guint i = 0; i < 2 * files->len; i++)
    {
      const UsIndexedFile *other = files->pdata[i % files->len];

      if (other->is_header && (i >= files->len || strstr (home->source->text, other->name) != NULL)
          && find_in (other, wanted, found))
        return TRUE;
    }
  return wanted->kind == US_DEFINITION_FUNCTION
         && find_in (find_module (session, (UsWord){ "erlang", strlen ("erlang") }), wanted, found);
}

/* A pipe or a default changes the arity that is written, so that only breaks a tie. */
static gboolean
resolve_elixir (const GPtrArray *files, const UsIndexedFile *home, const UsDefinition *wanted,
                Found *found)
{
  guint best = 0;

  for (guint i = 0; i < files->len; i++)
    for (guint k = 0; k < ((UsIndexedFile *)files->pdata[i])->outline->len; k++)
      {
        const UsIndexedFile *file = files->pdata[i];
        const UsDefinition *each = &g_array_index (file->outline, UsDefinition, k);
        guint rating = 1 + 2 * (file == home) + (each->arity == wanted->arity);

        if (each->kind != wanted->kind || rating <= best
            || (each->kind == US_DEFINITION_MODULE
                    ? !us_elixir_alias_fits (each->name, wanted->name)
                    : !us_word_equal (each->name, wanted->name))
            || (wanted->module.length > 0 && !us_elixir_alias_fits (each->module, wanted->module)))
          continue;
        *found = (Found){ file, each };
        best = rating;
      }
  return best > 0;
}

static gboolean
show_definition (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GPtrArray) files = us_code_index_list (get_index (session));
  const UsIndexedFile *file = find_file (session, us_request_get_word (request, 0), error);
  guint64 line = 0;
  guint64 column = 0;
  Found found = { 0 };
  UsDefinition wanted;
  UsWord module = { 0 };
  gboolean is_elixir = file != NULL && us_path_is_elixir (file->source->path);

  if (file == NULL || !us_request_get_number (request, 1, &line, error)
      || !us_request_get_number (request, 2, &column, error))
    return FALSE;
  line = MIN (line, G_MAXINT32);
  column = MIN (column, G_MAXINT32);
  if (is_elixir ? !us_elixir_outline_read_reference (file->source->text, line, column, &wanted)
                : !us_outline_read_reference (file->source->text, line, column, &wanted, &module))
    return us_refuse (error, _ ("No function, module, record, macro or type is named there."));
  if (is_elixir ? !resolve_elixir (files, file, &wanted, &found)
                : !resolve (session, files, file, &wanted, module, &found))
    return us_refuse (error, _ ("No definition of “%.*s” was found."), (int)wanted.name.length,
                      wanted.name.start);
  fill_definition (request->reply, found);
  return TRUE;
}

/* Text */

typedef struct
{
  const UsIndexedFile *file;
  const char *line_start;
  guint32 line;
} Match;

/* One for each line that has @wanted, in any case of ASCII. */
static void
add_matches (GArray *matches, const UsIndexedFile *file, const char *wanted)
{
  Match match = { file, file->source->text, 1 };

  for (const char *next = match.line_start;
       matches->len <= MAX_MATCHES && (next = strcasestr (next, wanted)) != NULL;
       next = strchrnul (next, '\n'))
    {
      for (const char *end;
           (end = memchr (match.line_start, '\n', next - match.line_start)) != NULL; match.line++)
        match.line_start = end + 1;
      g_array_append_val (matches, match);
    }
}

static gboolean
search_code (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GPtrArray) files = us_code_index_list (get_index (session));
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));
  UsPage page;

  for (guint i = 0; i < files->len && strchr (request->text, '\n') == NULL; i++)
    add_matches (matches, files->pdata[i], request->text);
  page = us_request_add_page (request, "matches", MIN (matches->len, MAX_MATCHES));
  for (guint i = page.first; i < page.end; i++)
    {
      const Match *match = &g_array_index (matches, Match, i);
      const char *start = match->line_start + strspn (match->line_start, " \t");
      JsonObject *item = us_json_append (page.items);

      us_json_take (item, "text", g_strndup (start, MIN (strcspn (start, "\n"), MAX_QUOTED_BYTES)));
      us_json_set_place (item, match->file->source->path, match->line);
    }
  if (matches->len > MAX_MATCHES)
    us_request_add_notice (request, _ ("There are more matches than are listed."));
  return TRUE;
}

const UsCommand us_code_commands[] = {
  { "show definitions", "[--file=FILE] [TEXT]",
    N_ ("Find modules, functions, records and macros by name"), show_definitions },
  { "show definition", "FILE LINE COLUMN", N_ ("Find what a name in the code refers to"),
    show_definition },
  { "search code", "TEXT", N_ ("Find a text in all your files"), search_code },
  { NULL },
};
