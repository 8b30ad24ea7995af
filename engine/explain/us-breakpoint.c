#include "us-breakpoint.h"

#include "us-compare.h"
#include "us-error.h"
#include "us-events.h"
#include "us-frames.h"
#include "us-language.h"
#include "us-phrase.h"
#include "us-probe.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define ANY_ARITY G_MAXUINT

#define AS_INFO(kind, name, on_steps) { name, on_steps },
static const struct
{
  const char *name;
  gboolean on_steps;
} kinds[] = { US_BREAK_KINDS (AS_INFO) };
#undef AS_INFO

const char *
us_break_kind_name (UsBreakKind kind)
{
  return kinds[kind].name;
}

/* Shared variables get their values in events. */
static gboolean
watches_cell (const UsBreakpoint *self)
{
  return self->kind == US_BREAK_VARIABLE
         && us_world_get_language (self->world)->shared_variables != NULL;
}

gboolean
us_breakpoint_is_on_steps (const UsBreakpoint *self)
{
  return kinds[self->kind].on_steps && !watches_cell (self);
}

static const UsFunction *
get_named_function (const UsSite *site)
{
  return site->function->parent != NULL ? site->function->parent : site->function;
}

/* The step written before this one in the same clause of its function, or NULL. */
static const UsSite *
get_previous_site (const UsSite *site)
{
  UsCode *code = site->function->module->code;

  for (guint32 id = site->opens_function ? 0 : site->id; id-- > 0;)
    {
      const UsSite *other = us_code_get_site (code, id);

      if (other->function == site->function && other->kind != US_SITE_OTHER)
        return other;
      if (get_named_function (other) != get_named_function (site))
        break;
    }
  return NULL;
}

gboolean
us_site_enters_line (const UsSite *site)
{
  for (const UsSite *other = site; (other = get_previous_site (other)) != NULL;)
    if (other->span.start_line == site->span.start_line && other->file == site->file
        && (!site->opens_clause || other->kind == US_SITE_BRANCH || other->kind == US_SITE_RECEIVE))
      return FALSE;
  return site->kind != US_SITE_OTHER;
}

gboolean
us_site_follows_binding (const UsSite *site, UsTerm name)
{
  const UsVariable *variable = us_site_find_variable (site, name);
  const UsSite *previous;
  const UsVariable *before;

  if (variable == NULL || us_site_is_library (site))
    return FALSE;
  previous = get_previous_site (site);
  before = previous != NULL ? us_site_find_variable (previous, name) : NULL;
  return before == NULL
         || (before != variable && (site->opens_clause || before->slot != variable->slot));
}

/* The first step on the line of @self or below it, among those compiled so far. */
static const UsSite *
find_first_site (const UsBreakpoint *self, gboolean *all_compiled)
{
  UsCode *code = us_world_get_code (self->world);
  const UsSite *first = NULL;

  for (guint32 id = 0; id < us_code_count_sites (code); id++)
    {
      const UsSite *site = us_code_get_site (code, id);

      if (site->file != self->file || site->kind == US_SITE_OTHER || us_site_is_library (site))
        continue;
      *all_compiled = TRUE;
      if (site->span.start_line >= self->line
          && (first == NULL || site->span.start_line < first->span.start_line))
        first = site;
    }
  return first;
}

/* A line may have several entries, such as a call and a fun in it, with other variables in scope.
 * The condition need make sense at only one. */
static gboolean
check_condition (const UsBreakpoint *self, const UsSite *first, GError **error)
{
  UsCode *code = us_world_get_code (self->world);
  g_auto (UsTerm) fun = US_NONE;

  if (!us_language_require (us_code_get_language (code), US_FEATURE_CONDITION, error))
    return FALSE;
  for (guint32 id = first->id + 1; id < us_code_count_sites (code) && fun == US_NONE; id++)
    if (us_breakpoint_is_at (self, us_code_get_site (code, id)))
      fun = us_probe_compile_at (us_code_get_site (code, id), self->text, NULL);
  if (fun == US_NONE)
    fun = us_probe_compile_at (first, self->text, error);
  return fun != US_NONE;
}

static gboolean
bind_line (UsBreakpoint *self, GError **error)
{
  gboolean all_compiled = FALSE;
  const UsSite *first = find_first_site (self, &all_compiled);

  if (!all_compiled)
    return TRUE;
  if (first == NULL)
    {
      g_set_error (error, US_ERROR, US_ERROR_REFUSED, _ ("No code runs on line %u or below it."),
                   self->line);
      return FALSE;
    }
  self->line = first->span.start_line;
  return *self->text == '\0' || check_condition (self, first, error);
}

static gboolean
has_function (const UsModule *module, const UsBreakpoint *self)
{
  for (guint arity = 0; module != NULL && arity <= G_MAXUINT8; arity++)
    if ((self->arity == ANY_ARITY || self->arity == arity)
        && us_module_find_function (module, self->name, arity) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
bind_function (UsBreakpoint *self, GError **error)
{
  const UsLanguage *language = us_world_get_language (self->world);
  g_auto (GStrv) parts = g_regex_split_simple (language->function_syntax, self->text, 0, 0);

  if (g_strv_length (parts) >= 4)
    {
      self->module = us_phrase_read_name (parts[1]);
      self->name = us_atom_try (parts[2], strlen (parts[2]));
      self->arity = *parts[3] != '\0' ? g_ascii_strtoull (parts[3], NULL, 10) : ANY_ARITY;
    }
  if (self->module != US_NONE && !us_world_ensure_loaded (self->world, self->module, error))
    return FALSE;
  if (self->module != US_NONE && self->name != US_NONE
      && has_function (us_code_find_module (us_world_get_code (self->world), self->module), self))
    return TRUE;
  g_set_error (error, US_ERROR, US_ERROR_REFUSED, _ ("There is no function “%s”. Write it as %s."),
               self->text, language->function_example);
  return FALSE;
}

static gboolean
bind (UsBreakpoint *self, GError **error)
{
  switch (self->kind)
    {
    case US_BREAK_LINE:
      return bind_line (self, error);
    case US_BREAK_FUNCTION:
      return bind_function (self, error);
    case US_BREAK_MESSAGE:
    case US_BREAK_KEY:
    case US_BREAK_EXCEPTION:
      self->pattern = us_probe_compile_pattern (us_world_get_code (self->world),
                                                *self->text != '\0' ? self->text : "_", error);
      return self->pattern != US_NONE;
    default:
      self->name = self->kind == US_BREAK_NAME ? us_phrase_read_name (self->text)
                                               : us_atom_try (self->text, strlen (self->text));
      if (self->name == US_NONE)
        g_set_error_literal (error, US_ERROR, US_ERROR_REFUSED, _ ("That name is too long."));
      return self->name != US_NONE;
    }
}

UsBreakpoint *
us_breakpoint_new (UsWorld *world, UsBreakKind kind, const char *file, guint32 line,
                   const char *text, GError **error)
{
  g_autoptr (UsBreakpoint) self = g_new0 (UsBreakpoint, 1);

  self->world = world;
  self->kind = kind;
  self->file = g_intern_string (file);
  self->line = line;
  self->text = g_strdup (text);
  self->conditions = g_hash_table_new_full (NULL, NULL, NULL, us_pointer_unref);
  return bind (self, error) ? g_steal_pointer (&self) : NULL;
}

void
us_breakpoint_set_world (UsBreakpoint *self, UsWorld *world)
{
  self->world = world;
}

void
us_breakpoint_free (UsBreakpoint *self)
{
  g_hash_table_unref (self->conditions);
  us_term_unref (self->pattern);
  g_free (self->text);
  g_free (self);
}

gboolean
us_breakpoint_is_at (const UsBreakpoint *self, const UsSite *site)
{
  switch (self->kind)
    {
    case US_BREAK_LINE:
      return site->span.start_line == self->line && site->file == self->file
             && us_site_enters_line (site);
    case US_BREAK_FUNCTION:
      return site->opens_function && site->function->name == self->name
             && site->function->module->name == self->module
             && (self->arity == ANY_ARITY || self->arity == site->function->arity);
    case US_BREAK_VARIABLE:
      return us_site_follows_binding (site, self->name);
    default:
      return FALSE;
    }
}

static gboolean
condition_holds (UsBreakpoint *self, const UsMachine *machine)
{
  UsFrame frame = us_machine_get_top_frame (machine);
  g_auto (UsTerm) names = us_site_list_variables (frame.site);
  g_auto (UsTerm) values = us_frame_list_values (&frame, names);
  gpointer fun;

  if (!g_hash_table_lookup_extended (self->conditions, frame.site, NULL, &fun))
    {
      fun = US_TERM_TO_POINTER (us_probe_compile_at (frame.site, self->text, NULL));
      g_hash_table_insert (self->conditions, (gpointer)frame.site, fun);
    }
  return fun != NULL
         && us_probe_holds (self->world, us_machine_get_pid (machine), US_POINTER_TO_TERM (fun),
                            values);
}

gboolean
us_breakpoint_hits_step (UsBreakpoint *self, const UsMachine *machine)
{
  if (self->kind == US_BREAK_EXCEPTION)
    return us_probe_matches (self->world, self->pattern, us_machine_get_raised (machine));
  return us_breakpoint_is_at (self, us_machine_get_site (machine))
         && !us_machine_has_crashed (machine)
         && (self->kind != US_BREAK_LINE || *self->text == '\0' || condition_holds (self, machine));
}

typedef struct
{
  UsBreakpoint *breakpoint;
  gboolean hit;
} WriteSearch;

static void
note_write (UsEventId id, const UsCell *cell, UsAccessMode mode, UsTerm before, UsTerm after,
            gpointer data)
{
  WriteSearch *search = data;
  const UsBreakpoint *self = search->breakpoint;

  if (mode != US_ACCESS_WRITE || cell->table == NULL || search->hit)
    return;
  if (self->kind == US_BREAK_VARIABLE)
    search->hit =
        after != US_NONE && (before == US_NONE || !us_equal (before, after))
        && (us_is_tuple (cell->key) ? us_tuple_get (cell->key, 0) : cell->key) == self->name;
  else if (self->kind == US_BREAK_NAME)
    search->hit = cell->key == self->name && us_is_record (cell->table->name, US_ATOM ("names"), 2);
  else
    search->hit = us_probe_matches (self->world, self->pattern, cell->key);
}

gboolean
us_breakpoint_hits_event (UsBreakpoint *self, UsEventId id)
{
  const UsEvent *event = us_event_get (self->world, id);
  WriteSearch search = { self };

  if (self->kind == US_BREAK_CRASH)
    return us_event_is_crash (event);
  if (self->kind == US_BREAK_MESSAGE)
    return (event->kind == US_KIND_SEND || event->kind == US_KIND_RECEIVE)
           && us_probe_matches (self->world, self->pattern, event->value);
  if (self->kind == US_BREAK_NAME
      || (event->kind == US_KIND_WRITE && (self->kind == US_BREAK_KEY || watches_cell (self))))
    us_history_foreach_access (us_world_get_history (self->world), id, note_write, &search);
  return search.hit;
}
