#include "us-package.h"

#include "us-bits.h"
#include "us-list.h"
#include "us-map.h"
#include "us-print.h"

#include <stdint.h>

/* How deep a folder that is no project is searched. It may be a home folder. */
#define MAX_LIKELY_DEPTH 5

gboolean
us_rank_is_ordered (UsRank rank)
{
#define AS_FLAG(name, saved_name, is_ordered) is_ordered,
  static const gboolean flags[] = { US_RANKS (AS_FLAG) };
#undef AS_FLAG

  return flags[rank];
}

UsPackage *
us_package_new (UsPackageKind kind, UsRank rank, const char *root, const char *name)
{
  UsPackage *self = g_new0 (UsPackage, 1);

  self->kind = kind;
  self->rank = rank;
  self->root = g_strdup (root);
  self->name = g_strndup (name, strcspn (name, "-"));
  self->sources = g_ptr_array_new_with_free_func (g_free);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->include_dirs = g_ptr_array_new_with_free_func (g_free);
  self->defines = g_ptr_array_new_with_free_func (g_free);
  self->options = self->yecc_options = self->leex_options = self->application = US_NIL;
  self->testing = US_NIL;
  self->compiled = us_map_new (0, NULL);
  return self;
}

static gpointer
copy_string (gconstpointer string, gpointer data)
{
  return g_strdup (string);
}

UsPackage *
us_package_new_like (const UsPackage *self, UsRank rank)
{
  UsPackage *other = us_package_new (self->kind, rank, self->root, self->name);

  g_ptr_array_extend (other->folders, self->folders, copy_string, NULL);
  g_ptr_array_extend (other->include_dirs, self->include_dirs, copy_string, NULL);
  g_ptr_array_extend (other->defines, self->defines, copy_string, NULL);
  other->options = us_term_ref (self->options);
  other->yecc_options = us_term_ref (self->yecc_options);
  other->leex_options = us_term_ref (self->leex_options);
  other->fault = g_strdup (self->fault);
  return other;
}

void
us_package_free (UsPackage *self)
{
  g_free (self->name);
  g_free (self->root);
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->folders);
  g_ptr_array_unref (self->include_dirs);
  g_ptr_array_unref (self->defines);
  us_term_unref (self->options);
  us_term_unref (self->yecc_options);
  us_term_unref (self->leex_options);
  us_term_unref (self->application);
  us_term_unref (self->testing);
  us_term_unref (self->compiled);
  g_free (self->fault);
  g_free (self);
}

void
us_package_add (UsPackage *self, GPtrArray *list, const char *name)
{
  g_ptr_array_add (list, us_path_join (self->root, name));
}

void
us_package_add_options (UsPackage *self, UsTerm options)
{
  us_term_replace (&self->options, us_list_append (self->options, options));
  US_FOR_EACH (option, options)
    if ((us_is_record (option, US_ATOM ("d"), 2) || us_is_record (option, US_ATOM ("d"), 3))
        && us_is_atom (us_tuple_get (option, 1)))
      {
        GString *define = g_string_new (NULL);

        us_term_print (define, us_tuple_get (option, 1), US_PRINT_EXACT, US_PRINT_MAX);
        if (us_tuple_size (option) == 3)
          us_term_print (g_string_append_c (define, '='), us_tuple_get (option, 2),
                         US_PRINT_READABLE, US_PRINT_MAX);
        g_ptr_array_add (self->defines, g_string_free (define, FALSE));
      }
}

/* Sources */

char *
us_source_path_get_module (const char *path)
{
  char *name = g_path_get_basename (path);
  char *suffix = strrchr (name, '.');

  if (suffix != NULL)
    *suffix = '\0';
  return name;
}

gboolean
us_source_path_is_grammar (const char *path)
{
  return g_str_has_suffix (path, ".yrl") || g_str_has_suffix (path, ".xrl");
}

void
us_package_add_compiled (UsPackage *self, UsTerm module, const char *source, UsTerm code)
{
  g_auto (UsTerm) entry = US_TUPLE (us_binary_new (source, strlen (source)), us_term_ref (code));

  if (us_is_atom (module) && us_is_binary (code))
    us_term_replace (&self->compiled, us_map_put (self->compiled, module, entry));
}

gboolean
us_package_remove_source (UsPackage *self, const char *path)
{
  guint index;

  if (!g_ptr_array_find_with_equal_func (self->sources, path, g_str_equal, &index))
    return FALSE;
  g_ptr_array_remove_index (self->sources, index);
  return TRUE;
}

typedef struct
{
  UsPackage *package;
  UsFiles *files;
  UsScan scan;
  GHashTable *entered; /* devices and inodes, as links may lead in a circle */
  GPtrArray *grammars;
} Scanner;

static void
add_files (Scanner *self, const char *folder, const char *suffix, GPtrArray *paths)
{
  for (const char *const *name = us_files_list (self->files, folder, suffix); *name != NULL; name++)
    g_ptr_array_add (paths, us_path_join (folder, *name));
}

/* Tools keep their output and test data in folders such as _build and my_SUITE_data. */
static gboolean
should_enter (Scanner *self, const char *path, const char *name, guint depth)
{
  GStatBuf status;

  if (self->scan != US_SCAN_TREE)
    return depth < MAX_LIKELY_DEPTH && *name != '_' && !g_str_has_suffix (name, "_SUITE_data");
  return us_files_stat (self->files, path, &status)
         && g_hash_table_add (self->entered, g_strdup_printf ("%ju %ju", (uintmax_t)status.st_dev,
                                                              (uintmax_t)status.st_ino));
}

static void
scan_folder (Scanner *self, const char *folder, guint depth)
{
  if (depth > 0 || self->scan != US_SCAN_SUBFOLDERS)
    {
      g_ptr_array_add (self->package->folders, g_strdup (folder));
      add_files (self, folder, ".erl", self->package->sources);
      if (self->package->kind != US_PACKAGE_LIBRARY)
        {
          add_files (self, folder, ".yrl", self->grammars);
          add_files (self, folder, ".xrl", self->grammars);
        }
    }
  if (self->scan == US_SCAN_FOLDER)
    return;
  for (const char *const *name = us_files_list (self->files, folder, "/"); *name != NULL; name++)
    {
      g_autofree char *child = us_path_join (folder, *name);

      if (should_enter (self, child, *name, depth))
        scan_folder (self, child, depth + 1);
    }
}

static gint64
get_modification_time (UsFiles *files, const char *path)
{
  GStatBuf status;

  return us_files_stat (files, path, &status) ? status.st_mtime : G_MAXINT64;
}

/* Returns: (transfer full): the path that the module made from @grammar would have in @folder. */
static char *
get_generated_path (const char *grammar, const char *folder)
{
  g_autofree char *module = us_source_path_get_module (grammar);
  g_autofree char *name = g_strconcat (module, ".erl", NULL);

  return us_path_join (folder, name);
}

/* A grammar counts unless its module is in @folder, and no older. */
static void
add_grammar (UsPackage *self, UsFiles *files, const char *grammar, const char *folder)
{
  g_autofree char *own_folder = g_path_get_dirname (grammar);
  g_autofree char *beside = get_generated_path (grammar, own_folder);
  g_autofree char *target = get_generated_path (grammar, folder != NULL ? folder : own_folder);

  if (g_ptr_array_find_with_equal_func (self->sources, target, g_str_equal, NULL)
      && get_modification_time (files, target) >= get_modification_time (files, grammar))
    return;
  us_package_remove_source (self, target);
  us_package_remove_source (self, beside);
  g_ptr_array_add (self->sources, g_strdup (grammar));
}

void
us_package_scan (UsPackage *self, UsFiles *files, const char *folder, UsScan scan)
{
  g_autoptr (GHashTable) entered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) grammars = g_ptr_array_new_with_free_func (g_free);
  Scanner scanner = { self, files, scan, entered, grammars };

  scan_folder (&scanner, folder, 0);

  /* Build tools look for the module at the top of the sources. */
  for (guint i = 0; i < grammars->len; i++)
    add_grammar (self, files, grammars->pdata[i], scan == US_SCAN_TREE ? folder : NULL);
}
