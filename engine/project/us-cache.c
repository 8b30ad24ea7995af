#include "us-cache.h"

#include "us-bits.h"
#include "us-compare.h"
#include "us-external.h"
#include "us-file-name.h"
#include "us-map.h"

#include <glib/gstdio.h>
#include <string.h>

#define MAX_UNUSED_SECONDS (30 * G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

typedef struct
{
  const UsCache *cache;
  UsTerm seen; /* #{{Path, IsListing} => Fingerprint} */
} Watch;

/* @text: (transfer full) */
static UsTerm
take_binary (char *text)
{
  g_autofree char *owned = text;

  return us_binary_new (owned, strlen (owned));
}

char *
us_cache_digest (UsTerm term)
{
  g_auto (UsTerm) bytes = us_term_to_binary (term, US_EXTERNAL_UTF8_ATOMS, 0);

  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, us_binary_data (bytes),
                                      us_binary_size (bytes));
}

static UsTerm
take_fingerprint (UsSandbox *sandbox, const char *path, gboolean is_listing)
{
  g_auto (GStrv) names = is_listing ? us_sandbox_list (sandbox, path) : NULL;
  g_autofree char *located = us_sandbox_locate (sandbox, path);
  g_autoptr (GMappedFile) file = NULL;
  GStatBuf status;

  if (names != NULL)
    return take_binary (g_strjoinv ("/", names));
  if (located == NULL || g_stat (located, &status) != 0)
    return US_ATOM ("missing");
  if (!S_ISREG (status.st_mode) || (file = g_mapped_file_new (located, FALSE, NULL)) == NULL)
    return us_small (status.st_mode & S_IFMT);
  return take_binary (g_compute_checksum_for_data (G_CHECKSUM_SHA256,
                                                   (guchar *)g_mapped_file_get_contents (file),
                                                   g_mapped_file_get_length (file)));
}

static void
note_path (const char *path, gboolean is_listing, gpointer data)
{
  Watch *watch = data;
  UsSandbox *sandbox = watch->cache->sandbox;
  g_autofree char *absolute = g_canonicalize_filename (path, us_sandbox_get_working_dir (sandbox));
  g_auto (UsTerm) question = US_NONE;
  g_auto (UsTerm) fingerprint = US_NONE;

  for (const char *const *folder = watch->cache->stable; *folder != NULL; folder++)
    if (us_path_skip_folder (absolute, *folder) != NULL)
      return;
  question = US_TUPLE (us_binary_new (absolute, strlen (absolute)), us_boolean (is_listing));
  if (us_map_get (watch->seen, question) != US_NONE)
    return;
  fingerprint = take_fingerprint (sandbox, absolute, is_listing);
  us_term_replace (&watch->seen, us_map_put (watch->seen, question, fingerprint));
}

static gboolean
is_unchanged (UsSandbox *sandbox, const UsPair *seen)
{
  g_autofree char *path = NULL;
  g_auto (UsTerm) fingerprint = US_NONE;

  if (!us_is_tuple_of (seen->key, 2) || !us_is_binary (us_tuple_get (seen->key, 0)))
    return FALSE;
  path = g_strndup ((const char *)us_binary_data (us_tuple_get (seen->key, 0)),
                    us_binary_size (us_tuple_get (seen->key, 0)));
  fingerprint = take_fingerprint (sandbox, path, us_tuple_get (seen->key, 1) == US_TRUE);
  return us_equal (fingerprint, seen->value);
}

/* Returns: (transfer full): {Seen, Value}, or US_NONE if it is missing, damaged or out of date. */
static UsTerm
read_entry (const UsCache *self, const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  g_auto (UsTerm) entry = US_NONE;
  UsMapIter iter = { 0 };

  if (file != NULL && g_mapped_file_get_length (file) > 0)
    entry = us_term_from_binary (g_mapped_file_get_contents (file), g_mapped_file_get_length (file),
                                 NULL);
  if (!us_is_tuple_of (entry, 2) || !us_is_map (us_tuple_get (entry, 0)))
    return US_NONE;
  iter.map = us_tuple_get (entry, 0);
  for (const UsPair *seen; (seen = us_map_iter_next (&iter)) != NULL;)
    if (!is_unchanged (self->sandbox, seen))
      return US_NONE;
  g_utime (path, NULL);
  return us_term_steal (&entry);
}

static gpointer
remove_unused (gpointer folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  gint64 oldest = g_get_real_time () / G_USEC_PER_SEC - MAX_UNUSED_SECONDS;

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_stat (path, &status) == 0 && status.st_mtime < oldest)
        g_unlink (path);
    }
  return NULL;
}

/* A cache that cannot be written only costs time. Compression gives an entry a checksum. */
static void
write_entry (const char *folder, const char *path, UsTerm entry)
{
  static GOnce pruning = G_ONCE_INIT;
  g_auto (UsTerm) bytes = us_term_to_binary (entry, US_EXTERNAL_UTF8_ATOMS, 1);

  g_once (&pruning, remove_unused, (gpointer)folder);
  if (us_is_binary (bytes) && g_mkdir_with_parents (folder, 0700) == 0)
    g_file_set_contents_full (
        path, (const char *)us_binary_data (bytes), (gssize)us_binary_size (bytes),
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
}

static UsTerm
make_entry (const UsCache *self, UsCacheFunc make, gpointer data, GError **error)
{
  Watch watch = { self, us_map_new (0, NULL) };
  g_autoptr (UsSandbox) sandbox = us_sandbox_new_watched (self->sandbox, note_path, &watch);
  UsTerm value = make (sandbox, data, error);
  g_auto (UsTerm) seen = watch.seen;

  return value != US_NONE ? US_TUPLE (us_term_steal (&seen), value) : US_NONE;
}

UsTerm
us_cache_get (const UsCache *self, UsTerm *key, UsCacheFunc make, gpointer data, GError **error)
{
  g_autofree char *folder = g_build_filename (g_get_user_cache_dir (), "unsend", "elixir", NULL);
  g_autofree char *name = us_cache_digest (*key);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_auto (UsTerm) entry = read_entry (self, path);

  if (entry == US_NONE)
    {
      if ((entry = make_entry (self, make, data, error)) == US_NONE)
        return US_NONE;
      if (!self->is_read_only)
        write_entry (folder, path, entry);
    }
  us_term_replace (key, US_TUPLE (us_binary_new (name, strlen (name)),
                                  take_binary (us_cache_digest (us_tuple_get (entry, 0)))));
  return us_term_ref (us_tuple_get (entry, 1));
}
