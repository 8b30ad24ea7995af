#include "us-submission.h"

#include "us-error.h"
#include "us-file-name.h"
#include "us-file-text.h"
#include "us-lesson-program.h"
#include "us-sandbox.h"
#include "us-session-file.h"
#include "us-source.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

/* How far down a folder is searched for the work's files. */
#define MAX_DEPTH 6

typedef struct
{
  const UsLesson *lesson;
  UsLessonProgram program;
  char *working_dir;
  GPtrArray *paths, *allowed, *include_dirs; /* as in UsOptions */
  GPtrArray *files;                          /* all that the work has */
  GHashTable *modules;                       /* the names of those among them */
} Submission;

static void
submission_clear (Submission *self)
{
  us_lesson_program_clear (&self->program);
  g_free (self->working_dir);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->allowed);
  g_ptr_array_unref (self->include_dirs);
  g_ptr_array_unref (self->files);
  g_hash_table_unref (self->modules);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Submission, submission_clear)

static gboolean
is_folder (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR);
}

static gboolean
is_erlang (const char *path)
{
  return !us_path_has_suffix (path, ".while") && !us_path_has_suffix (path, ".exs")
         && !us_path_has_suffix (path, US_SESSION_FILE_SUFFIX);
}

static gboolean
holds (const char *folder, const char *path)
{
  g_autofree char *real_folder = realpath (folder, NULL);
  g_autofree char *real_path = realpath (path, NULL);

  return real_folder != NULL && real_path != NULL
         && us_path_skip_folder (real_path, real_folder) != NULL;
}

static char *
get_stem (const char *path)
{
  char *name = g_path_get_basename (path);

  name[strcspn (name, ".")] = '\0';
  return name;
}

static gboolean
has_module (const GPtrArray *paths, const char *module)
{
  for (guint i = 0; i < paths->len; i++)
    {
      g_autofree char *stem = get_stem (paths->pdata[i]);

      if (us_path_has_suffix (paths->pdata[i], ".erl") && g_str_equal (stem, module))
        return TRUE;
    }
  return FALSE;
}

/* The work's own files */

/* A file in `src` belongs to the project around that. */
static char *
find_own_folder (const char *path)
{
  g_autofree char *folder = is_folder (path) ? g_strdup (path) : g_path_get_dirname (path);

  return !is_folder (path) && g_str_has_suffix (folder, "/src") ? g_path_get_dirname (folder)
                                                                : g_steal_pointer (&folder);
}

/* Of a folder that has the lesson in it, only the named files are the work's. */
static void
add_work (Submission *self, const char *path, gboolean is_alone)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = find_own_folder (absolute);
  gboolean is_shared = is_alone || holds (folder, self->lesson->path);

  if (self->working_dir == NULL)
    self->working_dir = g_strdup (folder);
  if (is_folder (absolute) && holds (absolute, self->lesson->path))
    for (guint i = 0; i < self->program.modules->len; i++)
      add_work (self, self->program.modules->pdata[i], TRUE);
  else
    {
      g_ptr_array_add (self->allowed, g_strdup (is_shared ? absolute : folder));
      g_ptr_array_add (self->paths, g_steal_pointer (&absolute));
    }
}

/* Returns: (transfer full): the module that a file declares, or else the file's name. */
static char *
name_module (const char *located)
{
  g_autoptr (GBytes) contents = us_file_read (located, US_MAX_SOURCE_BYTES, NULL);
  char *declared = contents != NULL ? us_source_guess_module (contents) : NULL;

  return declared != NULL ? declared : get_stem (located);
}

static void
list_files (Submission *self, UsSandbox *sandbox, const char *path, guint depth)
{
  g_autofree char *located = us_sandbox_locate (sandbox, path);
  g_auto (GStrv) names = us_sandbox_list (sandbox, path);

  if (located != NULL && names == NULL && !is_folder (located))
    {
      g_ptr_array_add (self->files, g_strdup (path));
      if (us_path_has_suffix (path, ".erl"))
        g_hash_table_add (self->modules, name_module (located));
    }
  if (depth == MAX_DEPTH || (depth > 0 && g_file_test (path, G_FILE_TEST_IS_SYMLINK)))
    return;
  for (GStrv name = names; name != NULL && *name != NULL; name++)
    {
      g_autofree char *child = g_build_filename (path, *name, NULL);

      if (**name != '.' && **name != '_')
        list_files (self, sandbox, child, depth + 1);
    }
}

static gboolean
survey_work (Submission *self, GError **error)
{
  g_autoptr (UsSandbox) sandbox = us_sandbox_new (NULL);

  us_sandbox_confine (sandbox, self->working_dir);
  for (guint i = 0; i < self->allowed->len; i++)
    us_sandbox_allow (sandbox, self->allowed->pdata[i]);
  for (guint i = 0; i < self->paths->len; i++)
    {
      const char *path = self->paths->pdata[i];
      g_autofree char *located = us_sandbox_locate (sandbox, path);

      if (located == NULL)
        {
          us_file_refuse (path, US_ERROR_NOT_FOUND,
                          g_file_test (path, G_FILE_TEST_EXISTS)
                              ? _ ("it is a link to a file that is not the student’s")
                              : g_strerror (ENOENT),
                          error);
          return FALSE;
        }
      if (!is_folder (located) && is_erlang (path))
        g_hash_table_add (self->modules, name_module (located));
    }
  for (guint i = 0; i < self->allowed->len; i++)
    list_files (self, sandbox, self->allowed->pdata[i], 0);
  return TRUE;
}

/* Returns: (nullable): the work's file that has @suffix, if there is just one. */
static const char *
find_only (const Submission *self, const char *suffix)
{
  const char *found = NULL;

  for (guint i = 0; i < self->files->len; i++)
    if (us_path_has_suffix (self->files->pdata[i], suffix))
      {
        if (found != NULL)
          return NULL;
        found = self->files->pdata[i];
      }
  return found;
}

/* A folder without Erlang in it stands for its one saved session, while-program or script. */
static gboolean
choose_in_folder (Submission *self, GError **error)
{
  const char *only = find_only (self, US_SESSION_FILE_SUFFIX);
  g_autofree char *shown = NULL;

  if (self->paths->len == 0)
    return us_refuse (error, _ ("That folder has the lesson in it. Name the student’s files."));
  if (!is_folder (self->paths->pdata[0]) || g_hash_table_size (self->modules) > 0)
    return TRUE;
  shown = g_filename_display_name (self->paths->pdata[0]);
  if (only == NULL && (only = find_only (self, ".while") ?: find_only (self, ".exs")) == NULL)
    return us_refuse (
        error, _ ("“%s” has no Erlang source, nor just one session or while-program."), shown);
  g_ptr_array_set_size (self->paths, 0);
  g_ptr_array_add (self->paths, g_strdup (only));
  return TRUE;
}

/* The teacher's files */

/* A file with a module of its own, in a lesson without a @call, starts at its own main/0. */
static char *
choose_call (const Submission *self)
{
  const char *first = self->paths->pdata[0];
  g_autofree char *module = is_folder (first) || !is_erlang (first) ? NULL : name_module (first);

  if (self->lesson->call.text == NULL && module != NULL && self->program.modules->len > 0
      && !has_module (self->program.modules, module))
    return NULL;
  return g_strdup (self->program.call);
}

/* A named file comes before any other of its module. */
static void
add_given (Submission *self)
{
  const GPtrArray *given = self->lesson->given;

  for (guint i = self->paths->len; i-- > 0;)
    {
      const char *path = self->paths->pdata[i];
      g_autofree char *module = is_folder (path) ? NULL : name_module (path);
      g_autofree char *folder = find_own_folder (path);

      if (module == NULL || !has_module (given, module))
        continue;
      g_ptr_array_remove_index (self->paths, i);

      /* The modules beside it are still the work's. */
      if (g_ptr_array_find_with_equal_func (self->allowed, folder, g_str_equal, NULL))
        g_ptr_array_add (self->paths, g_steal_pointer (&folder));
    }
  for (guint i = 0; i < given->len; i++)
    {
      g_ptr_array_add (self->allowed, g_strdup (given->pdata[i]));
      if (us_path_has_suffix (given->pdata[i], ".erl"))
        g_ptr_array_add (self->paths, g_strdup (given->pdata[i]));
    }
}

/* The lesson's version of a module that the work has stays hidden, or it might be found first.
 * Returns: (transfer full) (nullable): the names of the lesson's modules that stand in. */
static char *
add_lesson_program (Submission *self)
{
  g_autoptr (GString) lent = g_string_new (NULL);

  for (guint i = 0; i < self->program.headers->len; i++)
    {
      g_ptr_array_add (self->allowed, g_strdup (self->program.headers->pdata[i]));
      g_ptr_array_add (self->include_dirs, g_path_get_dirname (self->program.headers->pdata[i]));
    }
  for (guint i = 0; i < self->program.modules->len; i++)
    {
      const char *path = self->program.modules->pdata[i];
      g_autofree char *module = get_stem (path);

      if (g_hash_table_contains (self->modules, module) || has_module (self->lesson->given, module))
        continue;
      g_ptr_array_add (self->allowed, g_strdup (path));
      g_ptr_array_add (self->paths, g_strdup (path));
      g_string_append_printf (lent, "%s%s", lent->len > 0 ? ", " : "", module);
    }
  return lent->len > 0 ? g_strdup (lent->str) : NULL;
}

/* The teacher has asked for these. */
static void
add_include_dirs (Submission *self, char **folders)
{
  for (; folders != NULL && *folders != NULL; folders++)
    {
      g_ptr_array_add (self->include_dirs, g_canonicalize_filename (*folders, NULL));
      if (!holds (*folders, self->lesson->path))
        g_ptr_array_add (self->allowed, g_canonicalize_filename (*folders, NULL));
    }
}

static GStrv
end_strings (GPtrArray *strings)
{
  g_ptr_array_add (strings, NULL);
  return strings->len > 1 ? (GStrv)strings->pdata : NULL;
}

gboolean
us_submission_get_options (const UsLesson *lesson, const UsOptions *own, char **paths,
                           UsOptions *work, char **notice, GError **error)
{
  g_auto (Submission) self = {
    .lesson = lesson,
    .paths = g_ptr_array_new_with_free_func (g_free),
    .allowed = g_ptr_array_new_with_free_func (g_free),
    .include_dirs = g_ptr_array_new_with_free_func (g_free),
    .files = g_ptr_array_new_with_free_func (g_free),
    .modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  UsOptions options = *own;
  g_autofree char *lent = NULL;

  if (!us_lesson_program_find (&self.program, own, error))
    return FALSE;
  for (; *paths != NULL; paths++)
    add_work (&self, *paths, own->allowed != NULL);
  if (!survey_work (&self, error) || !choose_in_folder (&self, error))
    return FALSE;

  options.log = NULL;
  options.call = choose_call (&self);
  if (is_erlang (self.paths->pdata[0]))
    {
      lent = add_lesson_program (&self);
      add_given (&self);
      add_include_dirs (&self, own->include_dirs);
    }
  options.paths = end_strings (self.paths);
  options.allowed = end_strings (self.allowed);
  options.include_dirs = end_strings (self.include_dirs);
  options.confined_to = self.working_dir;
  us_options_copy (work, &options);
  g_free (options.call);
  if (lent != NULL && work->call != NULL)
    *notice = g_strdup_printf (_ ("The lesson’s own modules stand in for those not handed in: %s."),
                               lent);
  return TRUE;
}
