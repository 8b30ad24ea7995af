#include "us-forms.h"

#include "us-list.h"

#include <string.h>

/* Annotations count up from here, far from the line numbers that parse transforms write. */
#define FIRST_ANNOTATION (-(G_GINT64_CONSTANT (1) << 60))

struct _UsForms
{
  UsTerm tree;
  GPtrArray *files;
  GArray *places;
  gboolean library;
  gboolean is_from_elixir;
};

static inline gboolean
is_before (guint32 line, guint32 column, guint32 other_line, guint32 other_column)
{
  return line < other_line || (line == other_line && column < other_column);
}

void
us_place_widen (UsPlace *place, const UsPlace *other)
{
  if (is_before (other->start_line, other->start_column, place->start_line, place->start_column))
    {
      place->start_line = other->start_line;
      place->start_column = other->start_column;
    }
  if (is_before (place->end_line, place->end_column, other->end_line, other->end_column))
    {
      place->end_line = other->end_line;
      place->end_column = other->end_column;
    }
}

UsForms *
us_forms_new (const char *path, gboolean library)
{
  UsForms *self = g_rc_box_new0 (UsForms);

  self->tree = US_NIL;
  self->files = g_ptr_array_new_with_free_func (g_free);
  self->places = g_array_new (FALSE, FALSE, sizeof (UsPlace));
  self->library = library;
  us_forms_add_file (self, path);
  return self;
}

UsForms *
us_forms_ref (UsForms *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_forms (gpointer data)
{
  UsForms *self = data;

  g_dataset_destroy (self);
  us_term_unref (self->tree);
  g_ptr_array_unref (self->files);
  g_array_unref (self->places);
}

void
us_forms_unref (UsForms *self)
{
  g_rc_box_release_full (self, clear_forms);
}

gboolean
us_forms_is_library (const UsForms *self)
{
  return self->library;
}

void
us_forms_set_from_elixir (UsForms *self)
{
  self->is_from_elixir = TRUE;
}

gboolean
us_forms_is_from_elixir (const UsForms *self)
{
  return self->is_from_elixir;
}

/* Elixir spells the second binding of x as _x@2, and a macro's own variables as _@2. */
UsTerm
us_forms_show_variable (const UsForms *self, UsTerm name)
{
  const char *text = us_is_atom (name) ? us_atom_name (name) : NULL;
  const char *end;

  if (text == NULL || !self->is_from_elixir)
    return text != NULL ? name : US_NONE;
  end = strchr (text, '@');
  return end != NULL && end > text + 1 ? us_atom_try (text + 1, end - text - 1) : US_NONE;
}

UsTerm
us_forms_get_tree (const UsForms *self)
{
  return self->tree;
}

void
us_forms_set_tree (UsForms *self, UsTerm tree)
{
  us_term_replace (&self->tree, tree);
}

UsTerm
us_forms_get_attribute (const UsForms *self, UsTerm name)
{
  US_FOR_EACH (form, self->tree)
    if (us_is_record (form, US_ATOM ("attribute"), 4) && us_tuple_get (form, 2) == name)
      return us_tuple_get (form, 3);
  return US_NONE;
}

void
us_forms_insert_attribute (UsForms *self, UsTerm name, UsTerm value)
{
  UsTerm first = us_head (self->tree);
  UsTerm attribute =
      US_TUPLE (US_ATOM ("attribute"), us_term_ref (us_tuple_get (first, 1)), name, value);

  us_forms_set_tree (
      self, us_cons (us_term_ref (first), us_cons (attribute, us_term_ref (us_tail (self->tree)))));
}

guint32
us_forms_add_file (UsForms *self, const char *path)
{
  guint file;

  if (g_ptr_array_find_with_equal_func (self->files, path, g_str_equal, &file))
    return file;
  g_ptr_array_add (self->files, g_strdup (path));
  return self->files->len - 1;
}

const char *
us_forms_get_file (const UsForms *self, guint32 file)
{
  return g_ptr_array_index (self->files, file);
}

UsTerm
us_forms_annotate (UsForms *self, const UsPlace *place)
{
  g_array_append_vals (self->places, place, 1);
  return us_small (FIRST_ANNOTATION + self->places->len - 1);
}

gboolean
us_forms_is_annotation (const UsForms *self, UsTerm term)
{
  return us_is_small_in (term, FIRST_ANNOTATION, FIRST_ANNOTATION + self->places->len - 1);
}

static guint32
to_position (UsTerm term)
{
  return us_is_small_in (term, 0, G_MAXUINT32) ? us_small_value (term) : 0;
}

/* @span: {Line, StartLine, StartColumn, EndLine, EndColumn, IsHidden} */
static UsPlace
read_span (const UsTerm *span)
{
  return (UsPlace){ .line = to_position (span[0]),
                    .column = to_position (span[2]),
                    .start_line = to_position (span[1]),
                    .start_column = to_position (span[2]),
                    .end_line = to_position (span[3]),
                    .end_column = to_position (span[4]),
                    .is_hidden = span[5] == US_TRUE };
}

UsPlace
us_forms_place (const UsForms *self, UsTerm annotation)
{
  UsTerm location = annotation;
  guint32 line;
  guint32 column = 1;

  if (us_forms_is_annotation (self, annotation))
    return g_array_index (self->places, UsPlace, us_small_value (annotation) - FIRST_ANNOTATION);
  if (us_is_tuple_of (annotation, 6))
    return read_span (us_tuple_items (annotation));

  US_FOR_EACH (property, annotation)
    if (us_is_record (property, US_ATOM ("location"), 2))
      location = us_tuple_get (property, 1);

  line = to_position (location);
  if (us_is_tuple_of (location, 2))
    {
      line = to_position (us_tuple_get (location, 0));
      column = to_position (us_tuple_get (location, 1));
    }
  return (UsPlace){ 0, line, column, line, column, line, column };
}

gboolean
us_forms_report_valist (const UsForms *self, const UsPlace *place, UsError code, GError **error,
                        const char *format, va_list arguments)
{
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  /* After a -file attribute the line is that of another file, which the user cannot open here. */
  gboolean moved = place->line < place->start_line || place->line > place->end_line;

  return us_set_error_at (error, code, us_forms_get_file (self, place->file),
                          moved ? place->start_line : place->line,
                          moved ? place->start_column : place->column, "%s", cause);
}

gboolean
us_forms_report (const UsForms *self, const UsPlace *place, UsError code, GError **error,
                 const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  us_forms_report_valist (self, place, code, error, format, arguments);
  va_end (arguments);
  return FALSE;
}

gboolean
us_forms_fail (const UsForms *self, UsTerm annotation, GError **error, const char *format, ...)
{
  UsPlace place = us_forms_place (self, annotation);
  va_list arguments;

  va_start (arguments, format);
  us_forms_report_valist (self, &place, US_ERROR_SYNTAX, error, format, arguments);
  va_end (arguments);
  return FALSE;
}
