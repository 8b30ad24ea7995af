#pragma once
#include "us-error.h"
#include "us-term.h"

/* A module, or a parsed string, in Erlang's abstract format (see "The Abstract Format" in the ERTS
 * manual), with the places that its annotations stand for. Engine thread only.
 *
 * An annotation is a small integer that indexes a table of places, so it costs no allocation.
 * Parse transforms are shown the usual {Line,Column} instead; the nodes that they make themselves
 * may carry any annotation that erl_anno allows. So annotations are read only through
 * us_forms_place(). */
typedef struct _UsForms UsForms;

/* Lines and columns count from 1, columns in characters. Code from a macro's body has the place
 * of the macro's use. */
typedef struct
{
  guint32 file;         /* for us_forms_get_file(); 0 is the module's own */
  guint32 line, column; /* where erlc puts the node, such as at its operator; obeys -file */
  guint32 start_line, start_column;
  guint32 end_line, end_column; /* just after its last character */
  gboolean is_hidden;           /* see UsSite */
} UsPlace;

/* Makes the span of @place cover that of @other too. */
void us_place_widen (UsPlace *place, const UsPlace *other);

/* @path: the module's own file.
 * @library: part of OTP or of Unsend, not the user's. It is trusted, so it is not checked, and its
 *   types, specs and documentation are left out. */
UsForms *us_forms_new (const char *path, gboolean library);
UsForms *us_forms_ref (UsForms *self);
void us_forms_unref (UsForms *self);

gboolean us_forms_is_library (const UsForms *self);

/* For forms that Elixir's compiler made. It has checked them, and each of their variables is one
 * binding of the user's, which ends with its clause. */
void us_forms_set_from_elixir (UsForms *self);
gboolean us_forms_is_from_elixir (const UsForms *self);

/* Returns: the atom that the user wrote for the variable @name, or US_NONE. */
UsTerm us_forms_show_variable (const UsForms *self, UsTerm name);

/* Returns: (transfer none): the list of forms; for a parsed string, what us-parse.h says. */
UsTerm us_forms_get_tree (const UsForms *self);

/* @tree: (transfer full) */
void us_forms_set_tree (UsForms *self, UsTerm tree);

/* Returns: the value of the first attribute called @name (transfer none), or US_NONE. */
UsTerm us_forms_get_attribute (const UsForms *self, UsTerm name);

/* Puts an attribute after the first form, which names the file. @value: (transfer full) */
void us_forms_insert_attribute (UsForms *self, UsTerm name, UsTerm value);

guint32 us_forms_add_file (UsForms *self, const char *path);

/* Returns: the path under which the loader lists the file's text. */
const char *us_forms_get_file (const UsForms *self, guint32 file);

/* Returns: a new annotation, which is immediate. */
UsTerm us_forms_annotate (UsForms *self, const UsPlace *place);

/* Returns: whether @term was made by us_forms_annotate(). */
gboolean us_forms_is_annotation (const UsForms *self, UsTerm term);

/* @annotation: the second element of a node. One made by a parse transform gives an empty span in
 * file 0, on line 0 if it names none. One from unsend_elixir_places.erl has a whole place. */
UsPlace us_forms_place (const UsForms *self, UsTerm annotation);

/* Sets a US_ERROR_SYNTAX that starts with "file:line:column: ". Returns: FALSE. */
gboolean us_forms_fail (const UsForms *self, UsTerm annotation, GError **error, const char *format,
                        ...) G_GNUC_PRINTF (4, 5);

/* Sets an error that starts with "file:line:column: ". Returns: FALSE. */
gboolean us_forms_report (const UsForms *self, const UsPlace *place, UsError code, GError **error,
                          const char *format, ...) G_GNUC_PRINTF (5, 6);
gboolean us_forms_report_valist (const UsForms *self, const UsPlace *place, UsError code,
                                 GError **error, const char *format, va_list arguments)
    G_GNUC_PRINTF (5, 0);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsForms, us_forms_unref)
