#include "us-inspect-private.h"

#include "us-bits.h"
#include "us-list.h"
#include "us-map.h"
#include "us-native-record.h"
#include "us-number.h"

_Thread_local const UsInspector *us_current_inspector;

typedef enum
{
  TUPLE,
  LIST,
  KEYWORDS,
  MAP,          /* of keys => values */
  KEYWORD_MAP,  /* of keys: values */
  STRUCT,       /* with known fields */
  LOOSE_STRUCT, /* with its fields in the order of its map */
  SET,
} Kind;

/* A term whose brackets are open. */
typedef struct
{
  Kind kind;
  UsTerm term;
  UsTerm rest; /* of a list, or of the names of a struct's fields */
  gsize next;
  gboolean has_printed;
} Open;

typedef struct
{
  GString *out;
  const UsPrintNames *names; /* (nullable) */
  gsize limit;
  GArray *open; /* of Open */
} Printer;

static void
push (Printer *self, const char *bracket, Open open)
{
  g_string_append (self->out, bracket);
  g_array_append_val (self->open, open);
}

/* Only the part that will be shown decides, here and for a map. */
static gboolean
is_keywords (UsTerm list, gsize limit)
{
  for (gsize i = 0; us_is_cons (list) && i <= limit; list = us_tail (list), i++)
    if (!us_is_tuple_of (us_head (list), 2)
        || !us_inspect_is_key (us_tuple_get (us_head (list), 0)))
      return FALSE;
  return us_is_list (list);
}

static gboolean
has_keyword_keys (UsTerm map, gsize limit)
{
  UsMapIter iter = { map };

  for (const UsPair *pair; limit-- > 0 && (pair = us_map_iter_next (&iter)) != NULL;)
    if (!us_inspect_is_key (pair->key))
      return FALSE;
  return TRUE;
}

static gboolean
has_fields (UsTerm map, UsTerm fields)
{
  US_FOR_EACH (field, fields)
    if (us_map_get (map, field) == US_NONE)
      return FALSE;
  return (gsize)us_list_length (fields) + 1 == us_map_size (map);
}

static void
open_map (Printer *self, UsTerm map)
{
  const UsInspector *inspector = us_current_inspector;
  UsTerm module = us_map_get (map, US_ATOM ("__struct__"));
  UsTerm members = us_map_get (map, US_ATOM ("map"));
  gboolean has_keywords = has_keyword_keys (map, self->limit + 1);
  UsTerm fields = us_is_atom (module) && inspector != NULL
                      ? inspector->list_fields (module, inspector->data)
                      : US_NONE;

  if (module == US_ATOM ("Elixir.MapSet") && us_is_map (members))
    push (self, "MapSet.new([", (Open){ SET, members });
  else if (!us_is_atom (module) || !has_keywords
           || (fields != US_NONE ? !has_fields (map, fields) : us_inspect_is_key (module)))
    push (self, "%{", (Open){ has_keywords ? KEYWORD_MAP : MAP, map });
  else if (!us_inspect_sigil (self->out, map, self->limit))
    {
      g_string_append_c (self->out, '%');
      us_atom_inspect (self->out, module);
      push (self, "{", (Open){ fields != US_NONE ? STRUCT : LOOSE_STRUCT, map, fields });
    }
}

static void
print_bytes (Printer *self, UsTerm bits)
{
  gsize size = us_binary_size (bits);
  guint odd = us_bits_size (bits) % 8;

  g_string_append (self->out, "<<");
  for (gsize i = 0; i < MIN (size, self->limit); i++)
    g_string_append_printf (self->out, i > 0 ? ", %u" : "%u", us_binary_data (bits)[i]);
  if (odd != 0)
    g_string_append_printf (self->out, "%s%u::size(%u)", size > 0 ? ", " : "",
                            us_bits_get_odd (bits), odd);
  g_string_append (self->out, ">>");
}

/* Elixir has other words before the same numbers. */
static void
print_identifier (Printer *self, UsTerm term)
{
  GString *out = self->out;
  gsize start = out->len;
  const char *bracket;

  if (us_is_fun (term) && us_fun (term)->code == NULL)
    {
      g_string_append_c (out, '&');
      us_atom_inspect (out, us_fun (term)->module);
      g_string_append_c (out, '.');
      us_function_name_inspect (out, us_fun (term)->name);
      g_string_append_printf (out, "/%u", us_fun (term)->arity);
      return;
    }
  if (self->names == NULL || !self->names->print_identifier (out, term, self->names->data))
    us_identifier_print (out, term);
  if (us_is_port (term) || (bracket = strchr (out->str + start, '<')) == NULL)
    return;
  g_string_erase (out, (gssize)start, bracket - (out->str + start));
  g_string_insert (out, (gssize)start,
                   us_is_pid (term)   ? "#PID"
                   : us_is_fun (term) ? "#Function"
                                      : "#Reference");
}

static void
print_top (Printer *self, UsTerm term)
{
  if (us_is_integer (term))
    us_integer_print (self->out, term, 10);
  else if (us_is_float (term))
    us_inspect_float (self->out, us_float_value (term));
  else if (us_is_atom (term))
    us_atom_inspect (self->out, term);
  else if (us_is_tuple (term))
    push (self, "{", (Open){ TUPLE, term });
  else if (us_is_map (term))
    open_map (self, term);
  else if (us_is_native_record (term))
    us_term_print (self->out, term, US_PRINT_READABLE, self->limit);
  else if (us_is_bits (term))
    {
      if (!us_inspect_string (self->out, term, self->limit))
        print_bytes (self, term);
    }
  else if (!us_is_list (term))
    print_identifier (self, term);
  else if (!us_inspect_charlist (self->out, term, self->limit))
    push (self, "[", (Open){ is_keywords (term, self->limit) ? KEYWORDS : LIST, term, term });
}

static UsTerm
take_head (Open *open)
{
  UsTerm head = us_head (open->rest);

  open->rest = us_tail (open->rest);
  return head;
}

static UsPair
take_pair (Open *open)
{
  return open->next < us_map_size (open->term) ? *us_map_nth (open->term, open->next++)
                                               : (UsPair){ 0 };
}

/* Returns: the next child, with its key if that is printed as a keyword's; US_NONE at the end.
 * @separator: (inout) */
static UsPair
take_child (Open *open, const char **separator)
{
  UsTerm item;

  switch (open->kind)
    {
    case TUPLE:
      return (UsPair){ .value = open->next < us_tuple_size (open->term)
                                    ? us_tuple_get (open->term, open->next++)
                                    : US_NONE };
    case LIST:
    case KEYWORDS:
      if (!us_is_cons (open->rest))
        {
          item = open->rest;
          open->rest = US_NIL;
          *separator = " | ";
          return (UsPair){ .value = item != US_NIL ? item : US_NONE };
        }
      item = take_head (open);
      return open->kind == KEYWORDS && us_is_tuple_of (item, 2)
                     && us_is_atom (us_tuple_get (item, 0))
                 ? (UsPair){ us_tuple_get (item, 0), us_tuple_get (item, 1) }
                 : (UsPair){ .value = item };
    case MAP:
      if (open->next == 2 * us_map_size (open->term))
        return (UsPair){ 0 };
      if (open->next % 2 == 0)
        return (UsPair){ .value = us_map_nth (open->term, open->next++ / 2)->key };
      *separator = " => ";
      return (UsPair){ .value = us_map_nth (open->term, open->next++ / 2)->value };
    case STRUCT:
      item = us_is_cons (open->rest) ? take_head (open) : US_NONE;
      return (UsPair){ item, item != US_NONE ? us_map_get (open->term, item) : US_NONE };
    case SET:
      return (UsPair){ .value = take_pair (open).key };
    default:
      return take_pair (open);
    }
}

static void
print_next (Printer *self)
{
  Open *open = &g_array_index (self->open, Open, self->open->len - 1);
  const char *separator = open->has_printed ? ", " : "";
  UsPair child = take_child (open, &separator);

  if (child.value == US_NONE)
    {
      g_string_append (self->out, open->kind == SET                              ? "])"
                                  : open->kind == LIST || open->kind == KEYWORDS ? "]"
                                                                                 : "}");
      g_array_set_size (self->open, self->open->len - 1);
      return;
    }
  if ((open->kind == STRUCT || open->kind == LOOSE_STRUCT)
      && (child.key == US_ATOM ("__struct__") || child.key == US_ATOM ("__exception__")))
    return;
  open->has_printed = TRUE;
  g_string_append (self->out, separator);
  if (us_is_atom (child.key))
    us_inspect_key (self->out, child.key);
  print_top (self, child.value);
}

void
us_term_inspect (GString *out, UsTerm term, const UsPrintNames *names, gsize limit)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Open));
  Printer self = { out, names, MIN (limit, G_MAXSSIZE / 8), open };
  gsize counted = out->len;
  gsize n_chars = 0;

  for (print_top (&self, term); open->len > 0 && n_chars <= self.limit; print_next (&self))
    {
      n_chars += g_utf8_strlen (out->str + counted, (gssize)(out->len - counted));
      counted = out->len;
    }
}
