/* Tells the real compiler what the loader knows of the user's code. */
#include "us-bits.h"
#include "us-frameworks.h"
#include "us-list.h"
#include "us-loader-private.h"
#include "us-map.h"

static UsTerm
make_path (const char *path)
{
  return us_binary_new (path, strlen (path));
}

/* A module that cannot be built is left out. The replay says why, if the program calls it. */
static void
add_module (UsLoader *self, UsListBuilder *modules, UsTerm module, const UsModuleFile *file)
{
  g_autofree char *path = us_loader_prepare_source (self, file, NULL);

  if (path != NULL)
    us_list_builder_add (modules, US_TUPLE (module, make_path (path)));
}

static void
add_file (UsLoader *self, UsListBuilder *files, const char *path)
{
  g_autoptr (GBytes) text = us_files_read (self->files, path, NULL);

  us_list_builder_add (
      files, US_TUPLE (make_path (path),
                       us_binary_new (g_bytes_get_data (text, NULL), g_bytes_get_size (text))));
}

static UsTerm
list_modules (UsLoader *self, const UsPackage *package)
{
  UsListBuilder modules = { 0 };

  for (guint i = 0; i < package->sources->len; i++)
    {
      g_autofree char *name = us_source_path_get_module (package->sources->pdata[i]);
      const UsModuleFile *file = us_catalog_find_module (self->catalog, name);
      UsTerm module =
          g_utf8_validate (name, -1, NULL) ? us_atom_try (name, strlen (name)) : US_NONE;

      if (file != NULL && file->package == package && module != US_NONE)
        add_module (self, &modules, module, file);
    }
  return us_list_builder_end (&modules, US_NIL);
}

/* @modules: (transfer full) */
static UsTerm
describe_package (UsLoader *self, const UsPackage *package, UsTerm modules)
{
  g_auto (UsTerm) described = us_package_to_term (package);
  UsListBuilder folders = { 0 };
  g_auto (UsTerm) added = US_NONE;

  for (GStrv folder = self->include_dirs; *folder != NULL; folder++)
    us_list_builder_add (&folders, make_path (*folder));
  added = us_map_new (2, (UsTerm[]){ US_ATOM ("modules"), modules, US_ATOM ("first_include_dirs"),
                                     us_list_builder_end (&folders, US_NIL) });
  return us_map_merge (described, added);
}

/* Returns: (nullable): its file, if this program can have it. */
static const UsModuleFile *
add_runner_module (UsLoader *self, const char *name, UsListBuilder *modules, UsListBuilder *made)
{
  const UsModuleFile *file = us_catalog_find_module (self->catalog, name);

  if (file != NULL)
    {
      add_file (self, made, file->path);
      add_module (self, modules, us_atom (name), file);
    }
  return file;
}

/* The BEAM gets its sources as files that the build made. */
static UsTerm
describe_test_runner (UsLoader *self, UsListBuilder *made)
{
  /* By tests, rather than by the runner. */
  static const char *const called[] = { "unsend_elixir_required", "unsend_patch_ct", "test_server",
                                        "unsend_capture" };
  UsListBuilder modules = { 0 };
  const UsModuleFile *file;

  add_file (self, made, US_OWN_MODULES "/unsend_ct.hrl");
  for (gsize i = 0; i < G_N_ELEMENTS (called); i++)
    add_runner_module (self, called[i], &modules, made);
  file = add_runner_module (self, US_TEST_MODULE, &modules, made);
  for (const UsFramework *framework = us_frameworks; framework->name != NULL; framework++)
    for (const char *const *name = framework->modules; *name != NULL; name++)
      add_runner_module (self, *name, &modules, made);
  return describe_package (self, file->package, us_list_builder_end (&modules, US_NIL));
}

UsTerm
us_loader_describe_packages (UsLoader *self, gboolean with_test_runner)
{
  const GPtrArray *put = us_files_list_put (self->files);
  UsListBuilder made = { 0 };
  const GPtrArray *packages = us_catalog_get_packages (self->catalog);
  UsListBuilder list = { 0 };

  for (guint i = 0; i < self->named->len; i++)
    {
      const UsNamedFile *named = &g_array_index (self->named, UsNamedFile, i);
      UsListBuilder modules = { 0 };

      add_module (self, &modules, named->module, &named->file);
      us_list_builder_add (&list, describe_package (self, named->file.package,
                                                    us_list_builder_end (&modules, US_NIL)));
    }
  for (guint i = 0; i < packages->len; i++)
    if (((UsPackage *)packages->pdata[i])->kind != US_PACKAGE_LIBRARY)
      us_list_builder_add (&list, describe_package (self, packages->pdata[i],
                                                    list_modules (self, packages->pdata[i])));
  if (with_test_runner || self->elixir.libraries != NULL)
    us_list_builder_add (&list, describe_test_runner (self, &made));
  for (guint i = 0; i < put->len; i++)
    add_file (self, &made, put->pdata[i]);
  return US_TUPLE (us_list_builder_end (&list, US_NIL), us_list_builder_end (&made, US_NIL));
}
