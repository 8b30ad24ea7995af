/* The files that the program has made, changed or deleted. */
#include "us-disk-view.h"
#include "us-dispatch.h"
#include "us-event-json.h"
#include "us-events.h"
#include "us-phrase.h"
#include "us-print.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define PREVIEW_BYTES 100
#define MAX_CONTENTS_BYTES (1 << 20)

static gboolean
has_contents (const UsFileView *file)
{
  return file->state != US_FILE_DELETED && file->type != US_ATOM ("directory");
}

static UsEventId
find_last_change (UsWorld *world, const UsFileView *file)
{
  return us_cell_find_writer (world, file->state == US_FILE_DELETED ? file->name : file->file);
}

static void
fill_file (UsWorld *world, JsonObject *item, const UsFileView *file)
{
  static const char *const states[] = {
    [US_FILE_NEW] = "new",
    [US_FILE_CHANGED] = "changed",
    [US_FILE_DELETED] = "deleted",
  };
  gint64 offset;
  g_auto (UsTerm) start =
      has_contents (file) ? us_file_view_read (file, world, PREVIEW_BYTES, &offset) : US_NONE;

  json_object_set_string_member (item, "path", file->path);
  us_json_set_atom (item, "type", file->type);
  json_object_set_string_member (item, "state", states[file->state]);
  us_json_set_event (item, "event", find_last_change (world, file));
  if (start == US_NONE)
    return;
  json_object_set_int_member (item, "size", file->size);
  json_object_set_boolean_member (item, "synced", file->is_synced);
  if (offset == 0)
    {
      g_autofree char *text = us_phrase_term (start, PREVIEW_BYTES);

      us_json_take (
          item, "text",
          g_strconcat (text, file->size > PREVIEW_BYTES && !g_str_has_suffix (text, "…") ? "…" : "",
                       NULL));
    }
}

static gboolean
show_files (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GArray) files = us_disk_list (session->world);
  UsPage page = us_request_add_page (request, "files", files->len);

  for (guint i = page.first; i < page.end; i++)
    {
      const UsFileView *file = &g_array_index (files, UsFileView, i);
      JsonObject *item = us_json_append (page.items);

      fill_file (session->world, item, file);

      /* A screen remembers by its name which row is unfolded. */
      if (us_request_is_paged (request))
        json_object_set_string_member (item, "name", file->path);
    }
  return TRUE;
}

static const UsFileView *
find_file (GArray *files, UsRequest *request, GError **error)
{
  const char *path = us_request_get_word (request, 0);

  for (guint i = 0; i < files->len; i++)
    if (g_str_equal (g_array_index (files, UsFileView, i).path, path))
      return &g_array_index (files, UsFileView, i);
  us_refuse (error, _ ("“%s” is not among the files that the program has changed so far"), path);
  return NULL;
}

static gboolean
show_file (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GArray) files = us_disk_list (session->world);
  const UsFileView *file = find_file (files, request, error);
  g_auto (UsIds) all = { 0 };
  g_auto (UsIds) ids = { 0 };
  UsPage page;

  if (file == NULL)
    return FALSE;
  us_file_view_list_events (file, session->world, &all);
  for (guint32 i = 0; i < all.length; i++)
    if (us_event_is_done (us_event_get (session->world, all.items[i])))
      us_ids_append (&ids, all.items[i]);
  for (guint32 i = 0; i < all.length; i++)
    if (!us_event_is_done (us_event_get (session->world, all.items[i])))
      us_ids_append (&ids, all.items[i]);
  page = us_request_add_page (request, "events", ids.length);
  us_event_json_append (session, request, page.items, ids.items + page.first,
                        page.end - page.first);
  return TRUE;
}

static gboolean
show_contents (UsSession *session, UsRequest *request, GError **error)
{
  g_autoptr (GArray) files = us_disk_list (session->world);
  const UsFileView *file = find_file (files, request, error);
  g_auto (UsTerm) bytes = US_NONE;
  g_autofree char *notice = NULL;
  gint64 offset, size;

  if (file == NULL)
    return FALSE;
  if (!has_contents (file))
    return us_refuse (error, _ ("“%s” is a folder, or has been deleted"), file->path);
  bytes = us_file_view_read (file, session->world, MAX_CONTENTS_BYTES, &offset);
  size = (gint64)us_binary_size (bytes);
  us_json_take (request->reply, "text",
                g_utf8_validate_len ((const char *)us_binary_data (bytes), size, NULL)
                    ? g_strndup ((const char *)us_binary_data (bytes), size)
                    : us_term_describe (bytes, US_PRINT_MAX));
  if (size < file->size)
    notice = g_strdup_printf (_ ("These are %.0f of its %.0f bytes, from offset %.0f."),
                              (double)size, (double)file->size, (double)offset);
  us_request_add_notice (request, notice);
  return TRUE;
}

const UsCommand us_disk_commands[] = {
  { "show files", "", N_ ("List the files that the program has made, changed or deleted"),
    show_files },
  { "show file", "PATH", N_ ("List the events that used such a file"), show_file },
  { "show contents", "PATH", N_ ("Print what it holds now"), show_contents },
  { NULL },
};
