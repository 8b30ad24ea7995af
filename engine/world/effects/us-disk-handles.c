/* The calls that read and write the bytes of files. */
#include "us-disk.h"
#include "us-file-handle.h"
#include "us-file-place.h"
#include "us-nodes.h"
#include "us-recorded-calls.h"

#include <errno.h>
#include <string.h>

#define FIRST_LINE_GUESS 256

static UsTerm
ok (UsTerm value)
{
  return US_TUPLE (US_ATOM ("ok"), value);
}

static UsTerm
bad_argument (void)
{
  return US_TUPLE (US_ATOM ("error"), US_ATOM ("badarg"));
}

static gboolean
is_offset (UsTerm term)
{
  return us_is_small_in (term, 0, US_SMALL_MAX / 2);
}

/* Calls on a path */

static UsFileModes
parse_modes (UsTerm list)
{
  static const struct
  {
    const char *name;
    UsFileModes modes;
  } names[] = {
    { "read", US_FILE_READ },
    { "write", US_FILE_WRITE },
    { "append", US_FILE_WRITE | US_FILE_APPEND },
    { "exclusive", US_FILE_WRITE | US_FILE_EXCLUSIVE },
    { "sync", US_FILE_SYNC },
    { "directory", US_FILE_FOLDER },
    { "skip_type_check", US_FILE_ANY_TYPE },
  };
  UsFileModes modes = 0;

  US_FOR_EACH (mode, list)
    for (gsize i = 0; us_is_atom (mode) && i < G_N_ELEMENTS (names); i++)
      if (g_str_equal (us_atom_name (mode), names[i].name))
        modes |= names[i].modes;
  return modes & US_FILE_WRITE ? modes : modes | US_FILE_READ;
}

static UsTerm
open_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsFileHandle) handle = { 0 };
  UsFileModes modes = parse_modes (args[1]);
  int failure;

  if (modes & US_FILE_WRITE)
    us_action_set_kind (action, US_KIND_FILE_WRITE);
  if (!us_is_path (args[0]))
    return bad_argument ();
  failure = us_file_handle_open (&handle, action, args[0], modes);
  return failure != 0 ? us_file_handle_fail (&handle, failure) : ok (us_file_handle_give (&handle));
}

static UsTerm
open_in_memory (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) name = us_binary_new ("ram", strlen ("ram"));
  g_auto (UsFileHandle) handle = { .modes = US_FILE_READ | US_FILE_WRITE, .name = name };

  if (!us_is_binary (args[0]))
    return us_action_badarg (action);
  us_inode_create (&handle.file, action, NULL, S_IFREG | DEFFILEMODE);
  us_inode_set (&handle.file, US_INODE_CONTENT,
                us_file_content_write (us_inode_get (&handle.file, US_INODE_CONTENT), 0, args[0]));
  us_inode_store (&handle.file);
  return us_file_handle_give (&handle);
}

/* A recording has no more than the result of each whole call. */
static UsTerm
recall_recorded_read (UsAction *action, UsTerm path)
{
  g_auto (UsTerm) call = US_LIST (US_ATOM ("read_file"), us_term_ref (path));

  return us_action_recall_input (action, call);
}

static UsTerm
read_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsFileHandle) handle = { 0 };
  UsTerm bytes;
  int failure;

  if (!us_is_path (args[0]))
    return bad_argument ();
  if ((failure = us_file_handle_open (&handle, action, args[0], US_FILE_READ | US_FILE_WHOLE)) == 0
      && (failure = us_file_handle_read (&handle, 0, G_MAXINT64, &bytes)) == 0)
    return ok (bytes);
  if (failure == US_DISK_NOT_HELD && recall_recorded_read (action, args[0]) != US_NONE)
    return us_term_ref (recall_recorded_read (action, args[0]));
  return us_file_handle_fail (&handle, failure);
}

static UsTerm
write_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsFileHandle) handle = { 0 };
  int failure;

  if (!us_is_path (args[0]) || !us_is_binary (args[1]))
    return bad_argument ();
  if ((failure = us_file_handle_open (&handle, action, args[0], US_FILE_WRITE | US_FILE_WHOLE)) != 0
      || (failure = us_file_handle_write_later (&handle, args[1])) != 0)
    return us_file_handle_fail (&handle, failure);
  if (us_inode_get (&handle.file, US_INODE_COMING) == US_NIL)
    return US_ATOM ("ok");
  return US_TUPLE (US_ATOM ("begun"), us_term_ref (handle.file.id));
}

/* Another call may have finished it, and another process begun the next. */
static UsTerm
finish_write_file (UsAction *action, const UsTerm *args)
{
  g_auto (UsInode) file = { 0 };
  UsTerm coming;

  if (us_table_peek (us_inodes_get (us_action_get_world (action)), args[2]) == US_NONE
      || us_inode_open (&file, action, args[2]) != 0)
    return us_action_badarg (action);
  coming = us_inode_get (&file, US_INODE_COMING);
  if (coming != US_NIL && us_tuple_get (coming, 0) == us_action_get_process (action)->pid)
    us_inode_await_write (&file, TRUE);
  return US_ATOM ("ok");
}

/* Calls on an open file. Each gets the arguments after the handle, and may set @result. */

static int
close_file (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  us_file_handle_close (handle);
  return 0;
}

static int
pread_file (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  UsTerm bytes;
  int failure;

  if (!is_offset (args[0]) || !is_offset (args[1]))
    return EINVAL;
  failure =
      us_file_handle_read (handle, us_small_value (args[0]), us_small_value (args[1]), &bytes);
  if (failure != 0)
    return failure;
  *result = ok (bytes);
  if (us_binary_size (bytes) == 0)
    us_term_replace (result, US_ATOM ("eof"));
  return 0;
}

static int
read_next (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  int failure = pread_file (handle, (UsTerm[]){ us_small (handle->position), args[0] }, result);

  if (failure == 0 && us_is_tuple (*result))
    us_file_handle_move (handle,
                         handle->position + (gint64)us_binary_size (us_tuple_get (*result, 1)));
  return failure;
}

static int
read_line (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  for (gint64 size = FIRST_LINE_GUESS;; size *= 2)
    {
      g_auto (UsTerm) bytes = US_NONE;
      int failure = us_file_handle_read (handle, handle->position, size, &bytes);
      const guint8 *end;

      if (failure != 0)
        return failure;
      end = memchr (us_binary_data (bytes), '\n', us_binary_size (bytes));
      if (end != NULL || (gint64)us_binary_size (bytes) < size)
        return read_next (
            handle, (UsTerm[]){ us_small (end != NULL ? end + 1 - us_binary_data (bytes) : size) },
            result);
    }
}

static int
pwrite_file (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  gint64 offset = us_small_value (args[0]);

  return is_offset (args[0]) && us_is_binary (args[1])
             ? us_file_handle_write (handle, &offset, args[1])
             : EINVAL;
}

static int
write_next (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  gint64 offset = handle->position;
  int failure = us_is_binary (args[0]) ? us_file_handle_write (handle, &offset, args[0]) : EINVAL;

  if (failure == 0)
    us_file_handle_move (handle, offset);
  return failure;
}

static int
set_position (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  gint64 target = args[0] == US_ATOM ("cur")   ? handle->position
                  : args[0] == US_ATOM ("eof") ? us_inode_get_size (&handle->file)
                                               : 0;

  if (!us_is_small (args[1]))
    return EINVAL;
  target += us_small_value (args[1]);
  if (target < 0 || target > US_SMALL_MAX / 2)
    return EINVAL;
  us_file_handle_move (handle, target);
  *result = ok (us_small (handle->position));
  return 0;
}

static int
truncate_file (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  return us_file_handle_resize (handle, handle->position);
}

static int
allocate (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  gint64 end = us_small_value (args[0]) + us_small_value (args[1]);

  if (!is_offset (args[0]) || !is_offset (args[1]) || args[1] == US_SMALL (0))
    return EINVAL;
  if (!(handle->modes & US_FILE_WRITE))
    return EBADF;
  return end > us_inode_get_size (&handle->file) ? us_file_handle_resize (handle, end) : 0;
}

static int
sync_file (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  if (S_ISCHR (us_inode_get_mode (&handle->file)))
    return EINVAL;
  us_inode_sync (&handle->file);
  return 0;
}

static int
advise (UsFileHandle *handle, const UsTerm *args, UsTerm *result)
{
  return 0;
}

typedef struct
{
  UsEffect effect;
  int (*use) (UsFileHandle *handle, const UsTerm *args, UsTerm *result);
} HandleCall;

static UsTerm
call_on_handle (UsAction *action, const UsTerm *args)
{
  const HandleCall *call = us_action_get_bif (action)->effect;
  g_auto (UsFileHandle) handle = { 0 };
  UsTerm result = US_ATOM ("ok");
  int failure;

  if ((failure = us_file_handle_find (&handle, action, args[0])) != 0
      || (failure = call->use (&handle, args + 1, &result)) != 0)
    return us_file_handle_fail (&handle, failure);
  return result;
}

static UsTerm
list_written (UsAction *action, const UsTerm *args)
{
  UsWorld *world = us_action_get_world (action);
  g_auto (UsListBuilder) files = { 0 };

  us_action_read_table (action, us_inodes_get (world));
  US_TABLE_FOREACH (cell, us_inodes_get (world))
    US_FOR_EACH (name, us_tuple_get (cell->value, US_INODE_NAMES))
      {
        g_auto (UsTerm) path = us_inode_name_to_path (world, action, name);
        g_auto (UsInode) file = { 0 };
        UsTerm bytes;

        if (us_inode_open (&file, action, cell->key) == 0 && S_ISREG (us_inode_get_mode (&file))
            && us_inode_read (&file, 0, G_MAXINT64, &bytes) == 0)
          us_list_builder_add (&files, US_TUPLE (us_term_ref (path), bytes));
      }
  return us_list_builder_end (&files, US_NIL);
}

static UsTerm
lose_unsynced (UsAction *action, const UsTerm *args)
{
  UsTerm life = us_action_read (action, us_action_get_lives_cell (action, args[0]));

  if (us_is_record (life, US_ATOM ("stopping"), 2))
    life = us_tuple_get (us_tuple_get (life, 1), US_LIFE_COUNT);
  us_inodes_lose_unsynced (action, args[0], us_is_small (life) ? life : US_SMALL (0));
  return US_ATOM ("ok");
}

#define ON_HANDLE(kind, func) (&(const HandleCall){ { US_KIND_FILE_##kind, call_on_handle }, func })

static const UsBif bifs[] = {
  { "unsend_file", "open", 2, NULL, US_EFFECT (FILE_READ, open_file) },
  { "unsend_file", "open_in_memory", 1, NULL, US_EFFECT (FILE_WRITE, open_in_memory) },
  { "unsend_file", "read_file", 1, NULL, US_EFFECT (FILE_READ, read_file) },
  { "unsend_file", "write_file", 2, NULL, US_EFFECT (FILE_WRITE, write_file) },
  { "unsend_file", "write_file", 3, NULL, US_EFFECT (FILE_WRITE, finish_write_file) },
  { "unsend_file", "close", 1, NULL, ON_HANDLE (READ, close_file) },
  { "unsend_file", "read", 2, NULL, ON_HANDLE (READ, read_next) },
  { "unsend_file", "read_line", 1, NULL, ON_HANDLE (READ, read_line) },
  { "unsend_file", "pread", 3, NULL, ON_HANDLE (READ, pread_file) },
  { "unsend_file", "position", 3, NULL, ON_HANDLE (READ, set_position) },
  { "unsend_file", "advise", 1, NULL, ON_HANDLE (READ, advise) },
  { "unsend_file", "write", 2, NULL, ON_HANDLE (WRITE, write_next) },
  { "unsend_file", "pwrite", 3, NULL, ON_HANDLE (WRITE, pwrite_file) },
  { "unsend_file", "truncate", 1, NULL, ON_HANDLE (WRITE, truncate_file) },
  { "unsend_file", "allocate", 3, NULL, ON_HANDLE (WRITE, allocate) },
  { "unsend_file", "sync", 1, NULL, ON_HANDLE (WRITE, sync_file) },
  { "unsend_file", "list_written", 0, NULL, US_EFFECT (FILE_READ, list_written) },
  { "unsend_file", "lose_unsynced", 1, NULL, US_EFFECT (FILE_WRITE, lose_unsynced) },
};

void
us_disk_handles_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
