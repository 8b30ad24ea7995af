/* A package as a term, for saved sessions and for the recorder. */
#include "us-bits.h"
#include "us-list.h"
#include "us-map.h"
#include "us-package.h"

#define AS_NAME(name, saved_name, is_ordered) saved_name,
static const char *const rank_names[] = { US_RANKS (AS_NAME) };
#undef AS_NAME

typedef enum
{
  FIELD_STRING,
  FIELD_STRINGS,
  FIELD_TERM,
} FieldType;

static const struct
{
  const char *key;
  FieldType type;
  glong offset;
} fields[] = {
  { "name", FIELD_STRING, G_STRUCT_OFFSET (UsPackage, name) },
  { "root", FIELD_STRING, G_STRUCT_OFFSET (UsPackage, root) },
  { "sources", FIELD_STRINGS, G_STRUCT_OFFSET (UsPackage, sources) },
  { "folders", FIELD_STRINGS, G_STRUCT_OFFSET (UsPackage, folders) },
  { "include_dirs", FIELD_STRINGS, G_STRUCT_OFFSET (UsPackage, include_dirs) },
  { "defines", FIELD_STRINGS, G_STRUCT_OFFSET (UsPackage, defines) },
  { "options", FIELD_TERM, G_STRUCT_OFFSET (UsPackage, options) },
  { "yecc_options", FIELD_TERM, G_STRUCT_OFFSET (UsPackage, yecc_options) },
  { "leex_options", FIELD_TERM, G_STRUCT_OFFSET (UsPackage, leex_options) },
  { "application", FIELD_TERM, G_STRUCT_OFFSET (UsPackage, application) },
  { "compiled", FIELD_TERM, G_STRUCT_OFFSET (UsPackage, compiled) },
  { "fault", FIELD_STRING, G_STRUCT_OFFSET (UsPackage, fault) },
};

static UsTerm
write_string (const char *string)
{
  return us_binary_new (string, strlen (string));
}

/* Returns: (transfer full): US_NONE for a string that is not set. */
static UsTerm
write_field (FieldType type, gconstpointer field)
{
  UsListBuilder items = { 0 };
  const GPtrArray *strings;

  if (type == FIELD_TERM)
    return us_term_ref (*(const UsTerm *)field);
  if (type == FIELD_STRING)
    return *(char *const *)field != NULL ? write_string (*(char *const *)field) : US_NONE;
  strings = *(GPtrArray *const *)field;
  for (guint i = 0; i < strings->len; i++)
    us_list_builder_add (&items, write_string (g_ptr_array_index (strings, i)));
  return us_list_builder_end (&items, US_NIL);
}

UsTerm
us_package_to_term (const UsPackage *self)
{
  const UsTerm pairs[] = {
    US_ATOM ("kind"),
    self->kind == US_PACKAGE_USER ? US_ATOM ("user") : US_ATOM ("dependency"),
    US_ATOM ("rank"),
    us_atom (rank_names[self->rank]),
  };
  UsTerm map = us_map_new (G_N_ELEMENTS (pairs) / 2, pairs);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_auto (UsTerm) value =
          write_field (fields[i].type, G_STRUCT_MEMBER_P (self, fields[i].offset));

      if (value != US_NONE)
        us_term_replace (&map, us_map_put (map, us_atom (fields[i].key), value));
    }
  return map;
}

static char *
read_string (UsTerm binary)
{
  return g_strndup ((const char *)us_binary_data (binary), us_binary_size (binary));
}

static gboolean
read_field (FieldType type, gpointer field, UsTerm value)
{
  if (type == FIELD_TERM)
    us_term_replace (field, us_term_ref (value));
  else if (type == FIELD_STRING && us_is_binary (value))
    {
      g_free (*(char **)field);
      *(char **)field = read_string (value);
    }
  else if (type == FIELD_STRING || us_list_length (value) < 0)
    return FALSE;
  else
    US_FOR_EACH (item, value)
      {
        if (!us_is_binary (item))
          return FALSE;
        g_ptr_array_add (*(GPtrArray **)field, read_string (item));
      }
  return TRUE;
}

static gboolean
check_compiled (UsTerm compiled)
{
  UsMapIter iter = { compiled };

  for (const UsPair *each; us_is_map (compiled) && (each = us_map_iter_next (&iter)) != NULL;)
    if (!us_is_atom (each->key) || !us_is_tuple_of (each->value, 2)
        || !us_is_binary (us_tuple_get (each->value, 0))
        || !us_is_binary (us_tuple_get (each->value, 1)))
      return FALSE;
  return us_is_map (compiled);
}

UsPackage *
us_package_new_from_term (UsTerm term)
{
  g_autoptr (UsPackage) self = us_package_new (US_PACKAGE_DEPENDENCY, 0, "", "");

  if (!us_is_map (term))
    return NULL;
  if (us_map_get (term, US_ATOM ("kind")) == US_ATOM ("user"))
    self->kind = US_PACKAGE_USER;
  while (us_map_get (term, US_ATOM ("rank")) != us_atom (rank_names[self->rank]))
    if (++self->rank == US_N_RANKS)
      return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      UsTerm value = us_map_get (term, us_atom (fields[i].key));

      if (value != US_NONE
          && !read_field (fields[i].type, G_STRUCT_MEMBER_P (self, fields[i].offset), value))
        return NULL;
    }
  return us_list_length (self->options) >= 0 && check_compiled (self->compiled)
             ? g_steal_pointer (&self)
             : NULL;
}
