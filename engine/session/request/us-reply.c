#include "us-reply.h"
#include "us-bits.h"
#include "us-inspect.h"
#include "us-list.h"
#include "us-output.h"

JsonObject *
us_json_append (JsonArray *array)
{
  JsonObject *object = json_object_new ();

  json_array_add_object_element (array, object);
  return object;
}

void
us_json_take (JsonObject *object, const char *name, char *text)
{
  g_autofree char *owned = text;
  g_autofree char *valid = NULL;

  if (owned == NULL)
    return;
  valid = g_utf8_make_valid (owned, -1);
  json_object_set_string_member (object, name, valid);
}

void
us_json_set_atom (JsonObject *object, const char *name, UsTerm atom)
{
  const char *text = atom != US_NONE ? us_atom_name (atom) : NULL;

  if (text != NULL && us_current_inspector != NULL && g_str_has_prefix (text, "Elixir."))
    text += strlen ("Elixir.");
  if (text != NULL)
    json_object_set_string_member (object, name, text);
}

void
us_json_set_outputs (JsonObject *object, const GArray *outputs)
{
  g_auto (UsTerm) output = us_output_join (outputs);
  g_auto (UsTerm) writes = us_output_list_writes (output);
  UsTerm text = us_output_get_text (output);
  JsonArray *written = json_array_new ();

  us_json_take (
      object, "output",
      g_utf8_make_valid ((const char *)us_binary_data (text), (gssize)us_binary_size (text)));
  US_FOR_EACH (part, writes)
    {
      JsonObject *item = us_json_append (written);
      UsTerm bytes = us_tuple_get (part, 1);

      us_json_set_atom (item, "stream", us_tuple_get (part, 0));
      us_json_take (item, "base64",
                    g_base64_encode (us_binary_data (bytes), us_binary_size (bytes)));
    }
  json_object_set_array_member (object, "written", written);
}

void
us_json_set_place (JsonObject *object, const char *file, guint32 line)
{
  us_json_take (object, "file", g_strdup (file));
  json_object_set_int_member (object, "line", line);
}

void
us_json_set_error_place (JsonObject *object, const GError *error)
{
  const UsErrorPlace *place = us_error_get_place (error);

  if (place == NULL)
    return;
  us_json_set_place (object, place->file, place->line);
  if (place->column > 0)
    json_object_set_int_member (object, "column", place->column);
  us_json_take (object, "cause", g_strdup (place->cause));
}
