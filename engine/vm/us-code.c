#include "us-bifs.h"
#include "us-bytecode.h"
#include "us-legacy.h"
#include "us-linkage.h"
#include "us-map.h"

#define BLOCK_SIZE ((gsize)64 << 10)

struct _UsCode
{
  GHashTable *entries; /* a set of UsEntry */
  GHashTable *by_name; /* atom: UsModule */
  GHashTable *missing; /* a set of atoms */
  gboolean shares_missing;
  GHashTable *closures; /* closure_key(): UsFunction */
  GPtrArray *loaded;    /* UsModule */
  GPtrArray *modules;   /* those too that are typed, or did not compile */
  GPtrArray *sites;
  GArray *constants;
  UsTerm ordinals; /* a map */
  UsLinker *linker;
  const UsFunction *starter;
  guint32 n_typed_funs;
  gboolean intercepts;
  gboolean is_for_recording;
  UsLegacySet legacy;
  const struct _UsLanguage *language;

  GPtrArray *blocks;
  char *free_start;
  gsize free_size;
};

gpointer
us_code_alloc (UsCode *self, gsize size)
{
  size = (size + sizeof (UsTerm) - 1) & ~(sizeof (UsTerm) - 1);
  if (size > self->free_size)
    {
      self->free_size = MAX (size, BLOCK_SIZE);
      self->free_start = g_malloc0 (self->free_size);
      g_ptr_array_add (self->blocks, self->free_start);
    }
  self->free_start += size;
  self->free_size -= size;
  return self->free_start - size;
}

UsTerm
us_code_keep (UsCode *self, UsTerm term)
{
  if (us_is_counted (term))
    us_term_array_add (self->constants, term);
  return term;
}

/* Functions by name */

static guint
hash_name (UsTerm name, guint arity)
{
  return (guint)(name >> 4) * 31 + arity;
}

static guint
hash_function (gconstpointer function)
{
  const UsFunction *self = function;

  return hash_name (self->name, self->arity);
}

static gboolean
functions_equal (gconstpointer a, gconstpointer b)
{
  const UsFunction *first = a;
  const UsFunction *second = b;

  return first->name == second->name && first->arity == second->arity;
}

GHashTable *
us_function_table_new (void)
{
  return g_hash_table_new (hash_function, functions_equal);
}

UsFunction *
us_function_table_find (GHashTable *table, UsTerm name, guint arity)
{
  return g_hash_table_lookup (table, &(UsFunction){ .name = name, .arity = arity });
}

UsFunction *
us_module_find_function (const UsModule *self, UsTerm name, guint arity)
{
  return us_function_table_find (self->functions, name, arity);
}

UsTerm
us_function_make_fun (const UsFunction *self)
{
  return us_closure_new (self, self->module->name, self->name, self->arity, self->index, 0, NULL);
}

const UsFunction *
us_function_of_fun (UsTerm fun)
{
  return us_is_fun (fun) ? us_fun (fun)->code : NULL;
}

static gpointer
closure_key (UsTerm module, guint32 index)
{
  return GSIZE_TO_POINTER (module << 32 | (index ^ (guint32)module));
}

void
us_code_add_closure (UsCode *self, const UsFunction *function)
{
  g_hash_table_insert (self->closures, closure_key (function->module->name, function->index),
                       (gpointer)function);
}

const UsFunction *
us_code_find_closure (UsCode *self, UsTerm module, guint32 index)
{
  return g_hash_table_lookup (self->closures, closure_key (module, index));
}

/* Entries and BIFs */

static guint
hash_entry (gconstpointer entry)
{
  const UsEntry *self = entry;

  return hash_name (self->name, self->arity) + (guint)self->module * 8191;
}

static gboolean
entries_equal (gconstpointer a, gconstpointer b)
{
  const UsEntry *first = a;
  const UsEntry *second = b;

  return first->module == second->module && first->name == second->name
         && first->arity == second->arity;
}

UsEntry *
us_code_get_entry (UsCode *self, UsTerm module, UsTerm name, guint arity)
{
  UsEntry key = { module, name, arity };
  UsEntry *entry = g_hash_table_lookup (self->entries, &key);

  if (entry == NULL)
    {
      entry = us_code_alloc (self, sizeof *entry);
      *entry = key;
      g_hash_table_add (self->entries, entry);
    }
  return entry;
}

void
us_code_add_bifs (UsCode *self, const UsBif *bifs, gsize n_bifs)
{
  g_assert (self->loaded->len == 0);
  for (const UsBif *bif = bifs; bif < bifs + n_bifs; bif++)
    {
      g_assert ((bif->pure != NULL) != (bif->effect != NULL));
      us_code_get_entry (self, us_atom (bif->module), us_atom (bif->name), bif->arity)->bif = bif;
    }
}

void
us_code_remove_bif (UsCode *self, UsTerm module, UsTerm name, guint arity)
{
  us_code_get_entry (self, module, name, arity)->bif = NULL;
}

void
us_code_intercept (UsCode *self, UsTerm module, UsTerm name, guint arity, gconstpointer effect)
{
  UsBif *bif = us_code_alloc (self, sizeof *bif);

  g_assert (self->loaded->len == 0);
  *bif = (UsBif){ us_atom_name (module), us_atom_name (name), arity, NULL, effect, TRUE };
  us_code_get_entry (self, module, name, arity)->interception = bif;
  self->intercepts = TRUE;
}

void
us_code_set_for_recording (UsCode *self)
{
  self->is_for_recording = TRUE;
}

gboolean
us_code_is_for_recording (UsCode *self)
{
  return self->is_for_recording;
}

gboolean
us_code_has_interceptions (UsCode *self)
{
  return self->intercepts;
}

gboolean
us_code_is_recorded (UsCode *self, UsTerm module, UsTerm name, guint arity)
{
  const UsEntry *entry = g_hash_table_lookup (self->entries, &(UsEntry){ module, name, arity });

  return entry != NULL && entry->interception != NULL
         && !us_legacy_applies (self, US_LEGACY_ONLY_REMOTE_CALLS_RECORDED);
}

void
us_code_set_legacy (UsCode *self, UsLegacySet legacy)
{
  self->legacy = legacy;
}

UsLegacySet
us_code_get_legacy (UsCode *self)
{
  return self->legacy;
}

void
us_code_foreach_bif (UsCode *self, void (*func) (const UsBif *bif, gpointer data), gpointer data)
{
  GHashTableIter iter;
  gpointer entry;

  for (g_hash_table_iter_init (&iter, self->entries); g_hash_table_iter_next (&iter, NULL, &entry);)
    if (((const UsEntry *)entry)->bif != NULL)
      func (((const UsEntry *)entry)->bif, data);
}

const UsBif *
us_code_find_bif (UsCode *self, UsTerm module, UsTerm name, guint arity)
{
  const UsEntry *entry = g_hash_table_lookup (self->entries, &(UsEntry){ module, name, arity });

  return entry != NULL ? entry->bif : NULL;
}

/* Modules */

static gpointer
atom_key (UsTerm atom)
{
  return GSIZE_TO_POINTER (atom);
}

UsModule *
us_code_new_module (UsCode *self, UsTerm name, const char *path)
{
  UsModule *module = g_new (UsModule, 1);

  *module = (UsModule){ .code = self,
                        .name = name,
                        .path = g_intern_string (path),
                        .exports = US_NIL,
                        .attributes = US_NIL,
                        .records = us_map_new (0, NULL),
                        .functions = us_function_table_new () };
  g_ptr_array_add (self->modules, module);
  return module;
}

static void
free_module (gpointer data)
{
  UsModule *module = data;

  if (module->source != NULL)
    module->free_source (module->source);
  g_hash_table_unref (module->functions);
  us_term_unref (module->exports);
  us_term_unref (module->attributes);
  us_term_unref (module->records);
  g_free (module);
}

void
us_code_add_module (UsCode *self, UsModule *module)
{
  g_assert (module->version != US_NONE);
  us_code_add_version (self, module);
  if (module->version != US_ORIGINAL)
    return;
  g_hash_table_insert (self->by_name, atom_key (module->name), module);
  g_ptr_array_add (self->loaded, module);
}

UsModule *
us_code_find_module (UsCode *self, UsTerm name)
{
  return g_hash_table_lookup (self->by_name, atom_key (name));
}

GPtrArray *
us_code_get_modules (UsCode *self)
{
  return self->loaded;
}

const GPtrArray *
us_code_get_all_modules (UsCode *self)
{
  return self->modules;
}

UsLinker *
us_code_get_linker (UsCode *self)
{
  return self->linker;
}

void
us_code_set_missing (UsCode *self, UsTerm module)
{
  g_hash_table_add (self->missing, atom_key (module));
  if (self->shares_missing)
    us_code_share (self, module);
}

void
us_code_share_missing (UsCode *self)
{
  GHashTableIter iter;
  gpointer module;

  if (self->shares_missing)
    return;
  self->shares_missing = TRUE;
  for (g_hash_table_iter_init (&iter, self->missing);
       g_hash_table_iter_next (&iter, &module, NULL);)
    us_code_share (self, GPOINTER_TO_SIZE (module));
}

gboolean
us_code_is_missing (UsCode *self, UsTerm module)
{
  return g_hash_table_contains (self->missing, atom_key (module));
}

guint32
us_code_next_typed_index (UsCode *self)
{
  return G_MAXINT32 - self->n_typed_funs++;
}

guint32
us_code_get_ordinal (UsCode *self, UsTerm key)
{
  if (us_map_get (self->ordinals, key) == US_NONE)
    us_term_replace (&self->ordinals, us_map_put (self->ordinals, key,
                                                  us_small ((gint64)us_map_size (self->ordinals))));
  return us_small_value (us_map_get (self->ordinals, key));
}

/* Sites */

UsSite *
us_code_add_site (UsCode *self)
{
  UsSite *site = us_code_alloc (self, sizeof *site);

  site->id = self->sites->len;
  g_ptr_array_add (self->sites, site);
  return site;
}

void
us_code_drop_sites (UsCode *self, guint32 first)
{
  g_ptr_array_set_size (self->sites, (gint)first);
}

const UsSite *
us_code_get_site (UsCode *self, guint32 id)
{
  g_return_val_if_fail (id < self->sites->len, NULL);

  return g_ptr_array_index (self->sites, id);
}

guint32
us_code_count_sites (UsCode *self)
{
  return self->sites->len;
}

/* The starter */

static UsSite *
add_starter_site (UsCode *self, const UsFunction *starter, UsSiteKind kind, const UsOwned *owned)
{
  UsSite *site = us_code_add_site (self);

  site->kind = kind;
  site->function = starter;
  site->file = starter->module->path;
  site->owned = owned;
  site->kept = owned;
  return site;
}

/* Its call is not a step, so that a process is first seen in the function that it was given. */
static const UsFunction *
make_starter (UsCode *self)
{
  static const UsOwned owned[] = { { 2, &owned[1] }, { 1, &owned[2] }, { 0, NULL } };
  UsFunction *starter = us_code_alloc (self, sizeof *starter);
  UsInstruction *call = us_code_alloc (self, 2 * sizeof *call + 3 * sizeof (UsOperand));
  UsInstruction *end = (UsInstruction *)&call->operands[2];

  *starter = (UsFunction){ call, .n_slots = 3, .arity = 2, .name = US_ATOM ("apply") };
  starter->module = us_code_new_module (self, US_ATOM ("erlang"), "");
  starter->module->library = TRUE;

  *call = (UsInstruction){ .is_tail = TRUE, .n_operands = 2, .result = 2, .frame_size = 3 };
  call->site = add_starter_site (self, starter, US_SITE_TAIL_CALL, &owned[1]);
  call->detail.entry = us_code_get_entry (self, US_ATOM ("erlang"), US_ATOM ("apply"), 2);
  call->operands[0] = us_slot_operand (0);
  call->operands[1] = us_slot_operand (1);
  us_instruction_set_op (call, US_OP_CALL_REMOTE, FALSE);

  *end = (UsInstruction){ .n_operands = 1 };
  end->site = add_starter_site (self, starter, US_SITE_RETURN, &owned[0]);
  end->operands[0] = us_slot_operand (2);
  us_instruction_set_op (end, US_OP_RETURN, TRUE);
  return starter;
}

const UsFunction *
us_code_get_starter (UsCode *self)
{
  return self->starter;
}

UsCode *
us_code_new (void)
{
  UsCode *self = g_new0 (UsCode, 1);

  self->entries = g_hash_table_new (hash_entry, entries_equal);
  self->by_name = g_hash_table_new (NULL, NULL);
  self->missing = g_hash_table_new (NULL, NULL);
  self->closures = g_hash_table_new (NULL, NULL);
  self->loaded = g_ptr_array_new ();
  self->modules = g_ptr_array_new_with_free_func (free_module);
  self->sites = g_ptr_array_new ();
  self->constants = us_term_array_new ();
  self->ordinals = us_map_new (0, NULL);
  self->linker = us_linker_new ();
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->starter = make_starter (self);

  for (guint arity = 2; arity <= 3; arity++)
    us_code_get_entry (self, US_ATOM ("erlang"), US_ATOM ("apply"), arity)->applies = TRUE;
  us_bifs_add_pure (self);
  us_bifs_add_local (self);
  return self;
}

void
us_code_free (UsCode *self)
{
  /* What higher layers keep with it may refer to its functions. */
  g_dataset_destroy (self);
  g_hash_table_unref (self->entries);
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->missing);
  g_hash_table_unref (self->closures);
  g_ptr_array_unref (self->loaded);
  g_ptr_array_unref (self->modules);
  g_ptr_array_unref (self->sites);
  g_array_unref (self->constants);
  us_term_unref (self->ordinals);
  us_linker_free (self->linker);
  g_ptr_array_unref (self->blocks);
  g_free (self);
}

void
us_code_set_language (UsCode *self, const struct _UsLanguage *language)
{
  self->language = language;
}

const struct _UsLanguage *
us_code_get_language (UsCode *self)
{
  g_assert (self->language != NULL);
  return self->language;
}
