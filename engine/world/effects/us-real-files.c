#include "us-real-files.h"

#include "us-list.h"
#include "us-number.h"
#include "us-recorded-calls.h"
#include "us-recorded.h"
#include "us-refusals.h"
#include "us-text.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define MAX_GROUPS 256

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

static UsSandbox *
get_sandbox (UsAction *action)
{
  return us_world_get_sandbox (us_action_get_world (action));
}

/* Returns: (transfer full) */
static char *
get_text (UsTerm path)
{
  return g_strndup ((const char *)us_binary_data (path), us_binary_size (path));
}

UsTerm
us_disk_fail (UsAction *action, int failure, UsTerm name)
{
  g_autofree char *path = get_text (name);
  g_autofree char *shown = failure < 0 ? g_filename_display_name (path) : NULL;

  if (failure == ENOENT)
    us_sandbox_note_missing (get_sandbox (action), path);
  if (failure == US_DISK_NOT_HELD)
    return us_action_refuse (action,
                             _ ("The saved session does not hold “%s”, and reads nothing from "
                                "the disk. Open the sources to go on."),
                             shown);
  if (failure == US_DISK_SPECIAL)
    return us_refuse_file (action, shown);
  return failure == US_DISK_PAUSED ? US_NONE : posix_error (failure);
}

/* Reading */

/* @path: the program's, for us_sandbox_list(). @located: the one to give to the system. */
typedef UsTerm (*PathFunc) (UsAction *action, const char *path, const char *located,
                            const UsTerm *args);

static gboolean
is_sealed_off (UsSandbox *sandbox, const char *path)
{
  return us_sandbox_is_sealed (sandbox) && !us_sandbox_covers (sandbox, path);
}

static UsTerm
read_file (UsAction *action, const char *path, const char *located, const UsTerm *args)
{
  g_autofree char *content = NULL;
  GStatBuf status;
  gsize size;

  if (g_stat (located, &status) != 0 || g_access (located, R_OK) != 0)
    return posix_error (errno);
  if (S_ISDIR (status.st_mode))
    return posix_error (EISDIR);

  /* A device or a pipe may never end, and reading it takes from whoever else would. */
  if (!S_ISREG (status.st_mode))
    return us_disk_fail (action, US_DISK_SPECIAL, args[0]);
  if ((gsize)status.st_size > US_MAX_BITS / 8)
    return posix_error (ENOMEM);
  if (!us_action_allows (action, status.st_size))
    return US_NONE;
  if (!g_file_get_contents (located, &content, &size, NULL))
    return posix_error (EIO);
  return ok (us_binary_new (content, size));
}

UsTerm
us_disk_describe_type (mode_t mode)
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
describe_status (const GStatBuf *status)
{
  return ok (US_TUPLE (
      US_ATOM ("file_info"), us_small (status->st_size), us_disk_describe_type (status->st_mode),
      describe_access (status->st_mode), us_small (status->st_atime), us_small (status->st_mtime),
      us_small (status->st_ctime), us_small (status->st_mode),
      us_integer_new_unsigned (status->st_nlink), us_integer_new_unsigned (status->st_dev),
      us_integer_new_unsigned (status->st_rdev), us_integer_new_unsigned (status->st_ino),
      us_small (status->st_uid), us_small (status->st_gid)));
}

static UsTerm
file_info (UsAction *action, const char *path, const char *located, const UsTerm *args)
{
  GStatBuf status;

  if ((args[1] == US_ATOM ("follow") ? g_stat (located, &status) : g_lstat (located, &status)) != 0)
    return posix_error (errno);
  return describe_status (&status);
}

/* The layer follows links by itself. One that leads where the sandbox has no name, which it trusts
 * or it would have hidden the link, is shown as its target. Those to Unsend's own descriptors, such
 * as /dev/stdout, are shown as pipes. */
static UsTerm
read_entry (UsAction *action, const char *path, const char *located, const UsTerm *args)
{
  g_autofree char *target = g_file_read_link (located, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *absolute = target != NULL ? g_canonicalize_filename (target, folder) : NULL;
  gboolean follows = absolute != NULL && !us_sandbox_covers (get_sandbox (action), absolute);
  GStatBuf status;

  if ((follows ? g_stat (located, &status) : g_lstat (located, &status)) != 0)
    return posix_error (errno);
  if (absolute != NULL && g_str_has_prefix (absolute, "/proc/self/fd/"))
    status.st_mode = S_IFIFO | S_IRUSR | S_IWUSR;
  return describe_status (&status);
}

static UsTerm
list_dir (UsAction *action, const char *path, const char *located, const UsTerm *args)
{
  g_auto (UsListBuilder) names = { 0 };
  g_auto (GStrv) entries = us_sandbox_list (get_sandbox (action), path);

  if (entries == NULL)
    return posix_error (errno);
  for (GStrv name = entries; *name != NULL; name++)
    us_list_builder_add (&names, us_binary_new (*name, strlen (*name)));
  return ok (us_list_builder_end (&names, US_NIL));
}

static UsTerm
read_link (UsAction *action, const char *path, const char *located, const UsTerm *args)
{
  char target[PATH_MAX];
  ssize_t length = readlink (located, target, sizeof target);

  return length < 0 ? posix_error (errno) : ok (us_binary_new (target, length));
}

static UsTerm
unsend_current_dir (UsAction *action, const UsTerm *args)
{
  const char *path = us_sandbox_get_working_dir (get_sandbox (action));

  return ok (us_binary_new (path, strlen (path)));
}

static UsTerm
describe_user (void)
{
  g_auto (UsListBuilder) list = { 0 };
  gid_t groups[MAX_GROUPS];
  int n_groups = getgroups (MAX_GROUPS, groups);
  g_autofree char *status = NULL;
  const char *mask = NULL;

  for (int i = 0; i < n_groups; i++)
    us_list_builder_add (&list, us_small (groups[i]));

  /* umask() cannot read the mask without changing it, under the other threads. */
  if (g_file_get_contents ("/proc/self/status", &status, NULL, NULL))
    mask = strstr (status, "Umask:");
  return ok (US_TUPLE (us_small (geteuid ()), us_small (getegid ()),
                       us_list_builder_end (&list, US_NIL),
                       us_small (mask != NULL ? g_ascii_strtoll (mask + strlen ("Umask:"), NULL, 8)
                                              : S_IWGRP | S_IWOTH)));
}

/* Work that is being marked cannot see /tmp, and may still count on writing there. */
static UsTerm
describe_hidden_tmp (UsAction *action, UsTerm question)
{
  g_auto (UsTerm) names = US_NONE;

  if (question == US_ATOM ("entry"))
    return describe_status (
        &(GStatBuf){ .st_mode = S_IFDIR | S_ISVTX | ACCESSPERMS, .st_nlink = 2 });
  names = list_dir (action, "/tmp", NULL, NULL);
  return us_tuple_get (names, 0) == US_ATOM ("ok") ? us_term_steal (&names) : ok (US_NIL);
}

int
us_real_files_answer (UsAction *action, UsTerm question, UsTerm name, UsTerm *answer)
{
  UsSandbox *sandbox = get_sandbox (action);
  g_autofree char *path = name != US_NONE ? get_text (name) : NULL;
  g_autofree char *located = path != NULL ? us_sandbox_locate (sandbox, path) : NULL;
  int cause = errno;
  PathFunc func = question == US_ATOM ("entry")       ? read_entry
                  : question == US_ATOM ("read_file") ? read_file
                  : question == US_ATOM ("list_dir")  ? list_dir
                                                      : read_link;

  if (path == NULL)
    *answer = question == US_ATOM ("user") ? describe_user () : unsend_current_dir (action, NULL);

  /* Even a saved session knows of the folders that lead to OTP. */
  else if (is_sealed_off (sandbox, path) && (func != read_entry || located == NULL))
    return US_DISK_NOT_HELD;
  else if (g_str_equal (path, "/tmp") && !us_sandbox_covers (sandbox, path))
    *answer = describe_hidden_tmp (action, question);
  else
    *answer = located != NULL ? func (action, path, located, &name) : posix_error (cause);
  return *answer != US_NONE ? 0 : US_DISK_PAUSED;
}

/* The BIFs of 0.2 */

static UsTerm
with_path (UsAction *action, PathFunc func, const UsTerm *args)
{
  g_autofree char *path = NULL;
  g_autofree char *located = NULL;

  if (!us_is_binary (args[0])
      || memchr (us_binary_data (args[0]), 0, us_binary_size (args[0])) != NULL)
    return US_TUPLE (US_ATOM ("error"), US_ATOM ("badarg"));
  path = get_text (args[0]);
  if (is_sealed_off (get_sandbox (action), path))
    return us_disk_fail (action, US_DISK_NOT_HELD, args[0]);
  located = us_sandbox_locate (get_sandbox (action), path);
  return located != NULL ? func (action, path, located, args)
                         : us_disk_fail (action, errno, args[0]);
}

static UsTerm
current_dir_bif (UsAction *action, const UsTerm *args)
{
  return us_action_read_input (action, unsend_current_dir, args);
}

#define DEFINE_FILE_BIF(name)                                                                      \
  static UsTerm unsend_##name (UsAction *action, const UsTerm *args)                               \
  {                                                                                                \
    return with_path (action, name, args);                                                         \
  }                                                                                                \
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
us_real_files_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
