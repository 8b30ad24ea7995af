#pragma once

#include <json-glib/json-glib.h>

/* Reading the engine's replies, where a field that does not apply is left out.
 * Everything returned is borrowed from @object. */

#define US_ABSENT (-1)

/* System processes and their messages are numbered from here. */
#define US_FIRST_SYSTEM_NUMBER (1 << 30)

static inline gboolean
us_field_exists (JsonObject *object, const char *name)
{
  return json_object_has_member (object, name) && !json_object_get_null_member (object, name);
}

static inline gint64
us_field_int (JsonObject *object, const char *name)
{
  return json_object_get_int_member_with_default (object, name, US_ABSENT);
}

static inline guint
us_field_count (JsonObject *object, const char *name)
{
  return json_object_get_int_member_with_default (object, name, 0);
}

static inline gboolean
us_field_flag (JsonObject *object, const char *name)
{
  return json_object_get_boolean_member_with_default (object, name, FALSE);
}

static inline const char *
us_field_text (JsonObject *object, const char *name)
{
  return json_object_get_string_member_with_default (object, name, "");
}

static inline gboolean
us_field_is (JsonObject *object, const char *name, const char *text)
{
  return g_str_equal (us_field_text (object, name), text);
}

/* Returns: (nullable) */
static inline JsonObject *
us_field_object (JsonObject *object, const char *name)
{
  return us_field_exists (object, name) ? json_object_get_object_member (object, name) : NULL;
}

/* The length of an array; 0 if it is absent. */
static inline guint
us_field_length (JsonObject *object, const char *name)
{
  if (!us_field_exists (object, name))
    return 0;
  return json_array_get_length (json_object_get_array_member (object, name));
}

static inline JsonObject *
us_field_object_at (JsonObject *object, const char *name, guint index)
{
  return json_array_get_object_element (json_object_get_array_member (object, name), index);
}

static inline const char *
us_field_text_at (JsonObject *object, const char *name, guint index)
{
  return json_array_get_string_element (json_object_get_array_member (object, name), index);
}

/* Makes @slot hold a reference to @object, in place of the one it held. Either may be NULL. */
static inline void
us_fields_replace (JsonObject **slot, JsonObject *object)
{
  JsonObject *old = *slot;

  *slot = object != NULL ? json_object_ref (object) : NULL;
  g_clear_pointer (&old, json_object_unref);
}
