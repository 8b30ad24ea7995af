#include "us-sandbox.h"

#include "us-file-name.h"
#include "us-map.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct
{
  char *path; /* as the program names it: absolute, with no ".." */
  char *real;
  gboolean is_trusted;
} Mount;

struct _UsSandbox
{
  UsEnvironment *environment;
  char *working_dir;
  GPtrArray *mounts; /* NULL unless it is confined; the mapped ones come first */
  gboolean is_sealed;
  GHashTable *private_paths;
  UsTerm answers;     /* a map */
  char *first_hidden; /* (nullable): of the files that it wanted */
  gboolean told_of_hidden;
  const char *const *command_answers;
  GHashTable *unanswered; /* the commands that have been noted */
  GPtrArray *untold;      /* those of them that no notice has had */
  UsSandboxWatch watch;   /* (nullable): then the environment is its parent's */
  gpointer watch_data;
};

static void
mount_free (gpointer data)
{
  Mount *mount = data;

  g_free (mount->path);
  g_free (mount->real);
  g_free (mount);
}

UsSandbox *
us_sandbox_new (const char *const *variables)
{
  UsSandbox *self = g_new0 (UsSandbox, 1);

  self->environment = us_environment_new (variables);
  self->working_dir = realpath (".", NULL) ?: g_strdup ("/");
  self->answers = us_map_new (0, NULL);
  self->unanswered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->untold = g_ptr_array_new ();
  self->private_paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

UsSandbox *
us_sandbox_new_watched (UsSandbox *parent, UsSandboxWatch watch, gpointer data)
{
  UsSandbox *self = us_sandbox_new (NULL);

  us_environment_free (self->environment);
  self->environment = parent->environment;
  g_free (self->working_dir);
  self->working_dir = g_strdup (parent->working_dir);
  self->mounts = parent->mounts != NULL ? g_ptr_array_ref (parent->mounts) : NULL;
  self->is_sealed = parent->is_sealed;
  self->watch = watch;
  self->watch_data = data;
  return self;
}

void
us_sandbox_free (UsSandbox *self)
{
  if (self->watch == NULL)
    us_environment_free (self->environment);
  g_clear_pointer (&self->mounts, g_ptr_array_unref);
  g_hash_table_unref (self->private_paths);
  us_term_unref (self->answers);
  g_hash_table_unref (self->unanswered);
  g_ptr_array_unref (self->untold);
  g_free (self->first_hidden);
  g_free (self->working_dir);
  g_free (self);
}

UsEnvironment *
us_sandbox_get_environment (UsSandbox *self)
{
  return self->environment;
}

void
us_sandbox_confine (UsSandbox *self, const char *working_dir)
{
  g_return_if_fail (self->mounts == NULL);

  g_free (self->working_dir);
  self->working_dir = g_strdup (working_dir);
  self->mounts = g_ptr_array_new_with_free_func (mount_free);
}

gboolean
us_sandbox_is_confined (UsSandbox *self)
{
  return self->mounts != NULL;
}

void
us_sandbox_seal (UsSandbox *self, const char *working_dir)
{
  us_sandbox_confine (self, working_dir);
  self->is_sealed = TRUE;
}

gboolean
us_sandbox_is_sealed (UsSandbox *self)
{
  return self->is_sealed;
}

const char *
us_sandbox_get_working_dir (UsSandbox *self)
{
  return self->working_dir;
}

/* @real: (transfer full) */
static void
add_mount (UsSandbox *self, const char *path, char *real, gboolean is_trusted)
{
  Mount *mount = g_new (Mount, 1);

  *mount = (Mount){ g_canonicalize_filename (path, self->working_dir), real, is_trusted };
  g_ptr_array_insert (self->mounts, is_trusted ? 0 : -1, mount);
}

void
us_sandbox_allow (UsSandbox *self, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, self->working_dir);
  gboolean is_folder = g_file_test (absolute, G_FILE_TEST_IS_DIR);
  g_autofree char *folder = is_folder ? g_strdup (absolute) : g_path_get_dirname (absolute);
  g_autofree char *real = realpath (folder, NULL);

  if (real != NULL)
    add_mount (self, absolute,
               g_build_filename (real, is_folder ? NULL : strrchr (absolute, '/'), NULL), FALSE);
}

void
us_sandbox_map (UsSandbox *self, const char *path, const char *real)
{
  add_mount (self, path, g_strdup (real), TRUE);
}

static const Mount *
find_mount (const UsSandbox *self, const char *absolute)
{
  for (guint i = 0; i < self->mounts->len; i++)
    if (us_path_skip_folder (absolute, ((Mount *)self->mounts->pdata[i])->path) != NULL)
      return self->mounts->pdata[i];
  return NULL;
}

gboolean
us_sandbox_covers (UsSandbox *self, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, self->working_dir);

  return self->mounts == NULL || find_mount (self, absolute) != NULL;
}

static gboolean
resolves_inside (const UsSandbox *self, const char *path)
{
  g_autofree char *real = realpath (path, NULL);

  for (guint i = 0; real != NULL && i < self->mounts->len; i++)
    if (us_path_skip_folder (real, ((Mount *)self->mounts->pdata[i])->real) != NULL)
      return TRUE;
  return FALSE;
}

/* ".." is resolved in the text, and never by the system, which would take it after a link. */
static char *
locate_mounted (const UsSandbox *self, const char *absolute)
{
  const Mount *mount = find_mount (self, absolute);
  g_autofree char *located =
      mount != NULL
          ? g_build_filename (mount->real, us_path_skip_folder (absolute, mount->path), NULL)
          : NULL;

  if (located == NULL || !(mount->is_trusted || resolves_inside (self, located)))
    return NULL;
  return g_steal_pointer (&located);
}

/* Adds the names in the folder @absolute that lead to a mount. */
static void
list_mounts (const UsSandbox *self, const char *absolute, GHashTable *names)
{
  for (guint i = 0; i < self->mounts->len; i++)
    {
      const char *rest = us_path_skip_folder (((Mount *)self->mounts->pdata[i])->path, absolute);

      if (rest != NULL && *rest != '\0')
        g_hash_table_add (names, g_strndup (rest, strcspn (rest, "/")));
    }
}

static gpointer
fail (int number)
{
  errno = number;
  return NULL;
}

static char *
locate_confined (const UsSandbox *self, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, self->working_dir);
  g_autoptr (GHashTable) names = NULL;
  char *located = locate_mounted (self, absolute);

  if (located != NULL)
    return located;

  /* Of a folder that only leads to a mount, nothing shows but that it is a folder. */
  names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  list_mounts (self, absolute, names);
  return g_hash_table_size (names) > 0 ? g_strdup ("/") : NULL;
}

/* The kernel shows each process's environment as a private file. */
static gboolean
is_environment (const char *path)
{
  g_autofree char *real = realpath (path, NULL);

  return real != NULL && g_pattern_match_simple ("*/proc/*/environ", real);
}

char *
us_sandbox_locate (UsSandbox *self, const char *path)
{
  g_autofree char *located = self->mounts != NULL ? locate_confined (self, path) : g_strdup (path);
  GStatBuf status;

  if (self->watch != NULL)
    self->watch (path, FALSE, self->watch_data);
  if (located == NULL)
    return fail (ENOENT);
  if (g_stat (located, &status) == 0 && S_ISREG (status.st_mode) && !(status.st_mode & S_IROTH))
    {
      if (is_environment (located))
        return fail (EACCES);
      g_hash_table_add (self->private_paths, g_strdup (path));
    }
  return g_steal_pointer (&located);
}

void
us_sandbox_remember (UsSandbox *self, UsTerm question, UsTerm answer)
{
  us_term_replace (&self->answers, us_map_put (self->answers, question, answer));
}

UsTerm
us_sandbox_recall (UsSandbox *self, UsTerm question)
{
  return us_map_get (self->answers, question);
}

gboolean
us_sandbox_is_private (UsSandbox *self, const char *path)
{
  g_free (us_sandbox_locate (self, path));
  return g_hash_table_contains (self->private_paths, path);
}

void
us_sandbox_note_missing (UsSandbox *self, const char *path)
{
  if (self->first_hidden == NULL && !self->is_sealed && !us_sandbox_covers (self, path))
    self->first_hidden = g_filename_display_name (path);
}

void
us_sandbox_set_command_answers (UsSandbox *self, const char *const *answers)
{
  self->command_answers = answers;
}

const char *const *
us_sandbox_get_command_answers (UsSandbox *self)
{
  return self->command_answers;
}

void
us_sandbox_note_unanswered (UsSandbox *self, const char *command)
{
  if (command == NULL || g_hash_table_contains (self->unanswered, command))
    return;
  g_ptr_array_add (self->untold, g_strdup (command));
  g_hash_table_add (self->unanswered, self->untold->pdata[self->untold->len - 1]);
}

const char *
us_sandbox_get_unanswered (UsSandbox *self)
{
  return self->untold->len > 0 ? self->untold->pdata[0] : NULL;
}

static char *
take_command_notice (UsSandbox *self)
{
  guint n_others = self->untold->len - 1;
  g_autofree char *command = NULL;
  g_autofree char *others = NULL;

  if (self->untold->len == 0)
    return NULL;
  command = g_strdup_printf (_ ("Unsend runs no commands, so “%s” failed as if it were not "
                                "installed. Say what it prints with --answer, “answer” or the "
                                "Commands pane."),
                             us_sandbox_get_unanswered (self));
  if (n_others > 0)
    others =
        g_strdup_printf (ngettext ("So did %u other.", "So did %u others.", n_others), n_others);
  g_ptr_array_set_size (self->untold, 0);
  return g_strjoin (" ", command, others, NULL);
}

static char *
take_hidden_notice (UsSandbox *self)
{
  g_autofree char *variables = us_environment_take_notice (self->environment, !self->is_sealed);
  g_autofree char *file = NULL;

  if (self->first_hidden == NULL || self->told_of_hidden)
    return g_steal_pointer (&variables);
  self->told_of_hidden = TRUE;
  file = g_strdup_printf (_ ("The program asked for “%s”, which is outside its folder and hidden."),
                          self->first_hidden);
  return g_strjoin (" ", file, variables, NULL);
}

char *
us_sandbox_take_notice (UsSandbox *self)
{
  g_autofree char *hidden = take_hidden_notice (self);
  g_autofree char *commands = take_command_notice (self);

  return hidden != NULL ? g_strjoin (" ", hidden, commands, NULL) : g_steal_pointer (&commands);
}

static int
compare_names (const void *a, const void *b)
{
  return strverscmp (*(char *const *)a, *(char *const *)b);
}

static gboolean
is_shown (const UsSandbox *self, const char *folder, const struct dirent *entry)
{
  g_autofree char *path = NULL;

  if (g_str_equal (entry->d_name, ".") || g_str_equal (entry->d_name, ".."))
    return FALSE;
  if (self->mounts == NULL || entry->d_type == DT_REG || entry->d_type == DT_DIR)
    return TRUE;
  path = g_build_filename (folder, entry->d_name, NULL);
  return resolves_inside (self, path);
}

GStrv
us_sandbox_list (UsSandbox *self, const char *folder)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *absolute = g_canonicalize_filename (folder, self->working_dir);
  g_autofree char *located =
      self->mounts != NULL ? locate_mounted (self, absolute) : g_strdup (folder);
  DIR *dir = located != NULL ? opendir (located) : fail (ENOENT);
  int cause = errno;
  GStrv sorted;
  guint n_names;

  if (self->watch != NULL)
    self->watch (folder, TRUE, self->watch_data);
  if (self->mounts != NULL)
    list_mounts (self, absolute, names);
  if (dir == NULL && g_hash_table_size (names) == 0)
    return fail (cause);
  for (const struct dirent *entry; dir != NULL && (entry = readdir (dir)) != NULL;)
    if (is_shown (self, located, entry))
      g_hash_table_add (names, g_strdup (entry->d_name));
  if (dir != NULL)
    closedir (dir);

  sorted = (GStrv)g_hash_table_get_keys_as_array (names, &n_names);
  g_hash_table_steal_all (names);
  qsort ((void *)sorted, n_names, sizeof *sorted, compare_names);
  return sorted;
}
