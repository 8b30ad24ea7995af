/* Makes a module from object code, through the forms in its debug information. */
#include "us-loader-private.h"

#include "us-beam.h"
#include "us-bits.h"
#include "us-compare.h"
#include "us-error.h"
#include "us-forms-printer.h"
#include "us-list.h"
#include "us-map.h"
#include "us-node.h"
#include "us-print.h"
#include "us-shape.h"
#include "us-text.h"

#include <glib/gi18n.h>

typedef struct
{
  UsLoader *loader;
  UsBeam beam;
  const char *path; /* (nullable): of the .beam file */
  UsTerm name;
  UsTerm tree;    /* owned */
  UsTerm options; /* borrowed: those that it was compiled with */
} Object;

static void
object_clear (Object *self)
{
  us_beam_clear (&self->beam);
  us_term_unref (self->tree);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Object, object_clear)

/* Returns: (transfer none): the value of the first {@key, Value} in @list, or []. */
static UsTerm
find_property (UsTerm list, UsTerm key)
{
  US_FOR_EACH (item, list)
    if (us_is_record (item, key, 2))
      return us_tuple_get (item, 1);
  return US_NIL;
}

static UsTerm
find_attribute (UsTerm tree, UsTerm name)
{
  US_FOR_EACH (form, tree)
    if (US_IS_NODE (form, "attribute", 2) && us_node_part (form, 0) == name)
      return us_node_part (form, 1);
  return US_NONE;
}

/* Another language keeps its own kind of information, and a module that turns that into forms. */
static void
read_tree (Object *self)
{
  UsTerm backend = us_tuple_get (self->beam.debug_info, 1);
  UsTerm data = us_tuple_get (self->beam.debug_info, 2);
  g_auto (UsTerm) arguments =
      US_LIST (US_ATOM ("erlang_v1"), self->name, us_term_ref (data), US_NIL);
  g_auto (UsTerm) result = US_NONE;

  if (backend == US_ATOM ("erl_abstract_code") && us_is_tuple_of (data, 2))
    {
      self->tree = us_term_ref (us_tuple_get (data, 0));
      self->options = us_tuple_get (data, 1);
      return;
    }
  if (us_is_atom (backend) && self->loader->call != NULL)
    result = self->loader->call (backend, US_ATOM ("debug_info"), arguments,
                                 self->loader->call_data, NULL);
  if (result != US_NONE && us_is_record (result, US_ATOM ("ok"), 2))
    self->tree = us_term_ref (us_tuple_get (result, 1));
}

static gboolean
read_forms (Object *self, GError **error)
{
  g_autofree char *shown =
      self->path != NULL ? g_filename_display_name (self->path) : us_term_to_string (self->name);
  g_autofree char *misfit = NULL;

  if (self->beam.debug_info != US_NONE)
    read_tree (self);
  if (self->tree == US_NONE || !us_is_cons (self->tree))
    {
      g_set_error (error, US_ERROR, US_ERROR_NOT_FOUND,
                   _ ("The object code of “%s” has no debug information, so Unsend cannot run it. "
                      "Add the folder that has its source, or build it with the option "
                      "debug_info, as in “erlc +debug_info”."),
                   shown);
      return FALSE;
    }
  if (us_shape_find_misfit (self->tree) == US_NONE
      && find_attribute (self->tree, US_ATOM ("module")) != US_NONE)
    return TRUE;
  misfit = us_term_describe (us_shape_find_misfit (self->tree) ?: self->tree, 200);
  g_set_error (error, US_ERROR, US_ERROR_SYNTAX,
               _ ("The debug information of “%s” is not Erlang code: %s"), shown, misfit);
  return FALSE;
}

/* Its source */

/* Whether @theirs is the code @ours, a part of @source, on the same lines. */
static gboolean
is_same_code (const UsForms *source, UsTerm ours, UsTerm theirs)
{
  while (!us_forms_is_annotation (source, ours))
    if (us_is_cons (ours) && us_is_cons (theirs))
      {
        if (!is_same_code (source, us_head (ours), us_head (theirs)))
          return FALSE;
        ours = us_tail (ours);
        theirs = us_tail (theirs);
      }
    else if (us_is_tuple (ours) && us_tuple_size (ours) > 0
             && us_is_tuple_of (theirs, us_tuple_size (ours)))
      {
        guint last = us_tuple_size (ours) - 1;

        for (guint i = 0; i < last; i++)
          if (!is_same_code (source, us_tuple_get (ours, i), us_tuple_get (theirs, i)))
            return FALSE;
        ours = us_tuple_get (ours, last);
        theirs = us_tuple_get (theirs, last);
      }
    else
      return us_equal (ours, theirs);
  return us_forms_place (source, ours).line == us_forms_place (source, theirs).line;
}

/* Returns: (transfer full): what names a function or a record; US_NONE for any other form. */
static UsTerm
name_definition (UsTerm form)
{
  if (US_IS_NODE (form, "function", 3))
    return US_TUPLE (us_node_part (form, 0), us_node_part (form, 1));
  if (US_IS_NODE (form, "attribute", 2) && us_node_part (form, 0) == US_ATOM ("record"))
    return us_tuple_get (us_node_part (form, 1), 0);
  return US_NONE;
}

/* Gives @source the tree of the object code, with its own functions in place of the same ones
 * there. The other forms may differ, as they do when a module is copied under a new name.
 * Returns: FALSE if it does not have all the functions. */
static gboolean
adopt_tree (UsForms *source, UsTerm tree)
{
  g_auto (UsTerm) definitions = us_map_new (0, NULL);
  g_auto (UsListBuilder) adopted = { 0 };

  US_FOR_EACH (form, us_forms_get_tree (source))
    {
      g_auto (UsTerm) name = name_definition (form);

      if (name != US_NONE)
        us_term_replace (&definitions, us_map_put (definitions, name, form));
    }
  US_FOR_EACH (form, tree)
    {
      g_auto (UsTerm) name = name_definition (form);
      UsTerm ours = name != US_NONE ? us_map_get (definitions, name) : US_NONE;
      gboolean is_same = ours != US_NONE && is_same_code (source, ours, form);

      if (!is_same && US_IS_NODE (form, "function", 3))
        return FALSE;
      if (us_tuple_size (form) > 2)
        us_list_builder_add (&adopted, us_term_ref (is_same ? ours : form));
    }
  us_forms_set_tree (source, us_list_builder_end (&adopted, US_NIL));
  return TRUE;
}

/* @file: (nullable) */
static UsForms *
try_source (Object *self, const UsModuleFile *file)
{
  g_autoptr (UsForms) forms =
      file != NULL ? us_loader_read_module (self->loader, file, NULL) : NULL;

  return forms != NULL && adopt_tree (forms, self->tree) ? g_steal_pointer (&forms) : NULL;
}

/* @path: (nullable) */
static UsForms *
try_path (Object *self, char *path)
{
  g_autoptr (UsPackage) package = us_package_new (US_PACKAGE_DEPENDENCY, US_RANK_PATH, ".", "");
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  UsTerm options = find_property (self->beam.compile_info, US_ATOM ("options"));

  if (path == NULL || *path == '\0' || !us_files_exists (self->loader->files, path))
    return NULL;
  us_package_add_options (package, us_list_length (options) >= 0 ? options : US_NIL);
  g_ptr_array_add (package->include_dirs, us_path_join (folder, "../include"));
  US_FOR_EACH (option, options)
    if (us_is_record (option, US_ATOM ("i"), 2) && us_is_cons (us_tuple_get (option, 1)))
      g_ptr_array_add (package->include_dirs,
                       us_string_to_utf8 (us_tuple_get (option, 1)) ?: g_strdup ("."));
  return try_source (self, &(UsModuleFile){ path, package });
}

/* Returns: (transfer full): the name of its source file, without a folder. */
static char *
name_source (const Object *self)
{
  UsTerm file = find_attribute (self->tree, US_ATOM ("file"));
  g_autofree char *path = file != US_NONE ? us_string_to_utf8 (us_tuple_get (file, 0)) : NULL;

  return path != NULL && *path != '\0' ? g_path_get_basename (path)
                                       : g_strconcat (us_atom_name (self->name), ".erl", NULL);
}

static UsForms *
find_source (Object *self, const char *file_name)
{
  g_autofree char *module = us_source_path_get_module (file_name);
  g_autofree char *recorded =
      us_string_to_utf8 (find_property (self->beam.compile_info, US_ATOM ("source")));
  g_autofree char *folder = self->path != NULL ? g_path_get_dirname (self->path) : NULL;
  g_autofree char *beside =
      folder != NULL ? g_strdup_printf ("%s/../src/%s", folder, file_name) : NULL;
  UsTerm atom = us_atom_find (module, strlen (module));

  if (find_attribute (self->tree, US_ATOM ("file")) == US_NONE)
    return NULL;
  return try_source (self, atom != US_NONE ? us_loader_find_file (self->loader, atom) : NULL)
             ?: try_path (self, recorded)
                    ?: try_path (self, beside);
}

/* For forms whose annotations tell of the source at @path. */
static UsForms *
keep_places (Object *self, const char *path, gboolean library)
{
  UsForms *forms = us_forms_new (path, library);
  UsListBuilder kept = { 0 };

  US_FOR_EACH (form, self->tree)
    if (us_tuple_size (form) > 2)
      us_list_builder_add (&kept, us_term_ref (form));
  us_forms_set_tree (forms, us_list_builder_end (&kept, US_NIL));
  return forms;
}

static UsForms *
print_source (Object *self, const char *file_name, gboolean library)
{
  const guint8 *md5 = us_binary_data (self->beam.md5);
  g_autofree char *path = g_strdup_printf (US_PRINTED_MODULES "/%02x%02x%02x%02x/%s", md5[0],
                                           md5[1], md5[2], md5[3], file_name);
  g_autoptr (GBytes) contents = NULL;
  GString *text;
  UsForms *forms;

  /* Nobody steps through Elixir's compiler. */
  if (self->loader->is_compiler)
    {
      g_autofree char *source = name_source (self);

      return keep_places (self, source, library);
    }
  text = g_string_new ("%% Printed by Unsend from the forms of the module.\n");
  forms = us_forms_print (self->tree, path, library, text);
  contents = g_string_free_to_bytes (text);
  us_loader_add_source (self->loader, path, contents, library, NULL);
  return forms;
}

/* Its lines are not those of the printing, so that is not named like the Elixir file. */
static UsForms *
take_from_elixir (Object *self, const UsObjectCode *code)
{
  g_autofree char *file_name = g_strconcat (us_atom_name (self->name), ".erl", NULL);
  UsForms *forms = code->source != NULL ? keep_places (self, code->source, FALSE)
                                        : print_source (self, file_name, code->library);

  if (!code->library)
    us_forms_set_from_elixir (forms);
  return forms;
}

UsLoadResult
us_loader_load_object (UsLoader *self, UsTerm *name, const UsObjectCode *code, GError **error)
{
  g_auto (Object)
      object = { self, .path = code->path, *name ?: US_ATOM ("undefined"), .options = US_NIL };
  g_autoptr (UsForms) forms = NULL;
  g_autofree char *file_name = NULL;
  UsTerm trace_file = US_NONE;

  if (!us_beam_read (&object.beam, code->bytes))
    return US_LOAD_MISSING;
  if (!read_forms (&object, error))
    return US_LOAD_FAILED;
  object.name = find_attribute (object.tree, US_ATOM ("module"));
  if (*name != US_NONE && *name != object.name)
    return US_LOAD_MISSING;
  *name = object.name;

  file_name = name_source (&object);
  if (find_property (object.beam.compile_info, US_ATOM ("language")) == US_ATOM ("elixir"))
    {
      UsTerm file = find_attribute (object.tree, US_ATOM ("file"));

      forms = take_from_elixir (&object, code);
      trace_file = file != US_NONE ? us_tuple_get (file, 0) : US_NONE;
    }
  else
    forms = find_source (&object, file_name) ?: print_source (&object, file_name, code->library);
  if (us_is_cons (object.options))
    us_forms_insert_attribute (forms, US_ATOM ("compile"), us_term_ref (object.options));
  return us_loader_compile (self, forms,
                            &(UsModuleOrigin){ code->version, object.beam.attributes,
                                               object.beam.compile_info, object.beam.md5,
                                               trace_file },
                            error)
             ? US_LOAD_DONE
             : US_LOAD_FAILED;
}
