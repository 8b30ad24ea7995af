/* Reading files, for resources/erlang/prim_file.erl. A path is a binary. */
#include "us-input.h"
#include "us-list.h"
#include "us-number.h"
#include "us-recorded.h"
#include "us-refusals.h"
#include "us-text.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static UsTerm
ok (UsTerm value)
{
  return US_TUPLE (US_ATOM ("ok"), value);
}

static UsTerm
posix_error (int number)
{
  g_autofree char *name = g_ascii_strdown (strerrorname_np (number), -1);

  return US_TUPLE (US_ATOM ("error"), us_atom (name));
}

/* Returns: (transfer full): NULL unless @term is a binary without a NUL. */
static char *
parse_path (UsTerm term)
{
  if (!us_is_binary (term) || memchr (us_binary_data (term), 0, us_binary_size (term)) != NULL)
    return NULL;
  return g_strndup ((const char *)us_binary_data (term), us_binary_size (term));
}

static UsTerm
bad_path (void)
{
  return US_TUPLE (US_ATOM ("error"), US_ATOM ("badarg"));
}

static UsTerm
unsend_read_file (UsAction *action, const UsTerm *args)
{
  g_autofree char *path = parse_path (args[0]);
  g_autofree char *content = NULL;
  GStatBuf status;
  gsize size;

  if (path == NULL)
    return bad_path ();
  if (g_stat (path, &status) != 0 || g_access (path, R_OK) != 0)
    return posix_error (errno);
  if (S_ISDIR (status.st_mode))
    return posix_error (EISDIR);

  /* A device or a pipe may never end, and reading it takes from whoever else would. */
  if (!S_ISREG (status.st_mode))
    {
      g_autofree char *shown = g_filename_display_name (path);

      return us_refuse_file (action, shown);
    }
  if ((gsize)status.st_size > US_MAX_BITS / 8)
    return posix_error (ENOMEM);
  if (!us_action_allows (action, status.st_size))
    return US_NONE;
  if (!g_file_get_contents (path, &content, &size, NULL))
    return posix_error (EIO);
  return ok (us_binary_new (content, size));
}

static UsTerm
describe_type (mode_t mode)
{
  if (S_ISREG (mode))
    return US_ATOM ("regular");
  if (S_ISDIR (mode))
    return US_ATOM ("directory");
  if (S_ISLNK (mode))
    return US_ATOM ("symlink");
  return S_ISCHR (mode) || S_ISBLK (mode) ? US_ATOM ("device") : US_ATOM ("other");
}

static UsTerm
describe_access (mode_t mode)
{
  if (mode & S_IRUSR)
    return mode & S_IWUSR ? US_ATOM ("read_write") : US_ATOM ("read");
  return mode & S_IWUSR ? US_ATOM ("write") : US_ATOM ("none");
}

static UsTerm
unsend_file_info (UsAction *action, const UsTerm *args)
{
  g_autofree char *path = parse_path (args[0]);
  GStatBuf status;

  if (path == NULL)
    return bad_path ();
  if ((args[1] == US_ATOM ("follow") ? g_stat (path, &status) : g_lstat (path, &status)) != 0)
    return posix_error (errno);
  return ok (
      US_TUPLE (US_ATOM ("file_info"), us_small (status.st_size), describe_type (status.st_mode),
                describe_access (status.st_mode), us_small (status.st_atime),
                us_small (status.st_mtime), us_small (status.st_ctime), us_small (status.st_mode),
                us_integer_new_unsigned (status.st_nlink), us_integer_new_unsigned (status.st_dev),
                us_integer_new_unsigned (status.st_rdev), us_integer_new_unsigned (status.st_ino),
                us_small (status.st_uid), us_small (status.st_gid)));
}

static UsTerm
unsend_list_dir (UsAction *action, const UsTerm *args)
{
  g_autofree char *path = parse_path (args[0]);
  g_auto (UsListBuilder) names = { 0 };
  g_autofree struct dirent **entries = NULL;
  int n_entries;

  if (path == NULL)
    return bad_path ();
  n_entries = scandir (path, &entries, NULL, versionsort);
  if (n_entries < 0)
    return posix_error (errno);

  for (int i = 0; i < n_entries; i++)
    {
      const char *name = entries[i]->d_name;

      if (!g_str_equal (name, ".") && !g_str_equal (name, ".."))
        us_list_builder_add (&names, us_binary_new (name, strlen (name)));
      free (entries[i]);
    }
  return ok (us_list_builder_end (&names, US_NIL));
}

static UsTerm
unsend_read_link (UsAction *action, const UsTerm *args)
{
  g_autofree char *path = parse_path (args[0]);
  char target[PATH_MAX];
  ssize_t length;

  if (path == NULL)
    return bad_path ();
  length = readlink (path, target, sizeof target);
  return length < 0 ? posix_error (errno) : ok (us_binary_new (target, length));
}

static UsTerm
unsend_current_dir (UsAction *action, const UsTerm *args)
{
  g_autofree char *path = g_get_current_dir ();

  return ok (us_binary_new (path, strlen (path)));
}

static UsTerm
current_dir_bif (UsAction *action, const UsTerm *args)
{
  return us_action_read_input (action, unsend_current_dir, args);
}

#define DEFINE_FILE_BIF(name)                                                                      \
  static UsTerm name##_bif (UsAction *action, const UsTerm *args)                                  \
  {                                                                                                \
    return us_action_read_files (action, unsend_##name, args);                                     \
  }

DEFINE_FILE_BIF (read_file)
DEFINE_FILE_BIF (file_info)
DEFINE_FILE_BIF (list_dir)
DEFINE_FILE_BIF (read_link)

static const UsBif bifs[] = {
  { "unsend", "read_file", 1, NULL, US_EFFECT (INPUT, read_file_bif) },
  { "unsend", "file_info", 2, NULL, US_EFFECT (INPUT, file_info_bif) },
  { "unsend", "list_dir", 1, NULL, US_EFFECT (INPUT, list_dir_bif) },
  { "unsend", "read_link", 1, NULL, US_EFFECT (INPUT, read_link_bif) },
  { "unsend", "current_dir", 0, NULL, US_EFFECT (INPUT, current_dir_bif) },
};

void
us_files_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
