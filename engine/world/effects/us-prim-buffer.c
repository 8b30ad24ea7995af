/* Module prim_buffer, the byte queues of files that are opened with delayed_write or compressed.
 * The world's table `prim_buffers` has Ref: its bytes, and {lock, Ref}: true while it is held. */
#include "us-disk.h"
#include "us-text.h"

#include <string.h>

static UsCell *
get_cell (UsAction *action, UsTerm key)
{
  return us_table_cell (us_world_get_table (us_action_get_world (action), US_ATOM ("prim_buffers")),
                        key);
}

static UsCell *
get_lock (UsAction *action, UsTerm buffer)
{
  g_auto (UsTerm) key = US_TUPLE (US_ATOM ("lock"), us_term_ref (buffer));

  return get_cell (action, key);
}

/* Returns: (transfer none): US_NONE if there is no such buffer. */
static UsTerm
read_bytes (UsAction *action, UsTerm buffer)
{
  return us_is_reference (buffer) ? us_action_read (action, get_cell (action, buffer)) : US_NONE;
}

static UsTerm
new_buffer (UsAction *action, const UsTerm *args)
{
  UsTerm buffer = us_action_make_ref (action);

  us_action_write (action, get_cell (action, buffer), us_binary_new ("", 0));
  return buffer;
}

static UsTerm
get_size (UsAction *action, const UsTerm *args)
{
  UsTerm bytes = read_bytes (action, args[0]);

  return bytes != US_NONE ? us_small ((gint64)us_binary_size (bytes)) : us_action_badarg (action);
}

static UsTerm
append (UsAction *action, const UsTerm *args)
{
  UsTerm bytes = read_bytes (action, args[0]);
  g_auto (UsTerm) more = us_iodata_to_binary (args[1]);
  g_auto (UsBitsBuilder) all = { 0 };

  if (bytes == US_NONE || !us_is_binary (more) || !us_bits_builder_add_all (&all, bytes, 8)
      || !us_bits_builder_add_all (&all, more, 8))
    return us_action_badarg (action);
  us_action_write (action, get_cell (action, args[0]), us_bits_builder_end (&all));
  return US_ATOM ("ok");
}

static UsTerm
take (UsAction *action, const UsTerm *args)
{
  UsTerm bytes = read_bytes (action, args[0]);
  gsize size = us_small_value (args[1]);
  UsTerm taken;

  if (bytes == US_NONE || !us_is_small_in (args[1], 0, (gint64)us_binary_size (bytes)))
    return us_action_badarg (action);
  taken = us_binary_slice (bytes, 0, size);
  us_action_write (action, get_cell (action, args[0]),
                   size < us_binary_size (bytes)
                       ? us_binary_slice (bytes, size, us_binary_size (bytes) - size)
                       : us_binary_new ("", 0));
  return taken;
}

static UsTerm
take_iovec (UsAction *action, const UsTerm *args)
{
  UsTerm taken = take (action, args);

  return taken != US_NONE ? US_LIST (taken) : US_NONE;
}

static UsTerm
skip (UsAction *action, const UsTerm *args)
{
  g_auto (UsTerm) taken = take (action, args);

  return taken != US_NONE ? US_ATOM ("ok") : US_NONE;
}

static UsTerm
wipe (UsAction *action, const UsTerm *args)
{
  UsTerm size = get_size (action, args);

  return size != US_NONE ? skip (action, (UsTerm[]){ args[0], size }) : US_NONE;
}

static UsTerm
find_byte (UsAction *action, const UsTerm *args)
{
  UsTerm bytes = read_bytes (action, args[0]);
  const guint8 *found;

  if (bytes == US_NONE || !us_is_small_in (args[1], 0, G_MAXUINT8))
    return us_action_badarg (action);
  found = memchr (us_binary_data (bytes), (int)us_small_value (args[1]), us_binary_size (bytes));
  return found != NULL ? US_TUPLE (US_ATOM ("ok"), us_small (found - us_binary_data (bytes)))
                       : US_ATOM ("not_found");
}

static UsTerm
try_lock (UsAction *action, const UsTerm *args)
{
  if (us_action_read (action, get_lock (action, args[0])) != US_NONE)
    return US_ATOM ("busy");
  us_action_write (action, get_lock (action, args[0]), US_TRUE);
  return US_ATOM ("acquired");
}

static UsTerm
unlock (UsAction *action, const UsTerm *args)
{
  us_action_write (action, get_lock (action, args[0]), US_NONE);
  return US_ATOM ("ok");
}

static const UsBif bifs[] = {
  { "prim_buffer", "new", 0, NULL, US_EFFECT (WRITE, new_buffer) },
  { "prim_buffer", "size", 1, NULL, US_EFFECT (READ, get_size) },
  { "prim_buffer", "write", 2, NULL, US_EFFECT (WRITE, append) },
  { "prim_buffer", "read", 2, NULL, US_EFFECT (WRITE, take) },
  { "prim_buffer", "read_iovec", 2, NULL, US_EFFECT (WRITE, take_iovec) },
  { "prim_buffer", "skip", 2, NULL, US_EFFECT (WRITE, skip) },
  { "prim_buffer", "wipe", 1, NULL, US_EFFECT (WRITE, wipe) },
  { "prim_buffer", "find_byte_index", 2, NULL, US_EFFECT (READ, find_byte) },
  { "prim_buffer", "try_lock", 1, NULL, US_EFFECT (WRITE, try_lock) },
  { "prim_buffer", "unlock", 1, NULL, US_EFFECT (WRITE, unlock) },
};

void
us_prim_buffer_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
