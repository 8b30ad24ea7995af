/* Which atoms loading a module would make. */
#include "us-loader-private.h"

#include "us-boot-modules.h"
#include "us-compare.h"
#include "us-compiler.h"
#include "us-lexer.h"
#include "us-list.h"
#include "us-node.h"
#include "us-walk.h"

static void
add_mention (UsLoader *self, UsTerm atom, UsModule *module)
{
  GPtrArray *modules = g_hash_table_lookup (self->mentions, US_TERM_TO_POINTER (atom));

  if (modules == NULL)
    g_hash_table_insert (self->mentions, US_TERM_TO_POINTER (atom), modules = g_ptr_array_new ());
  if (modules->len == 0 || modules->pdata[modules->len - 1] != module)
    g_ptr_array_add (modules, module);
}

static void
add_all_atoms (UsLoader *self, UsTerm term, UsModule *module)
{
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  for (; term != US_NONE; term = us_walk_next (&walk, term))
    if (us_is_atom (term))
      add_mention (self, term, module);
}

/* The tags of nodes, the names of variables and the types do not reach object code. */
static void
add_atoms_of_code (UsLoader *self, UsTerm term, UsModule *module)
{
  g_auto (UsWalk) walk;

  us_walk_init (&walk);
  for (; term != US_NONE; term = us_walk_next (&walk, term))
    if ((US_IS_NODE (term, "atom", 1) || US_IS_NODE (term, "function", 3)
         || US_IS_NODE (term, "record", 2))
        && us_is_atom (us_node_part (term, 0)))
      add_mention (self, us_node_part (term, 0), module);
}

static void
add_module (UsLoader *self, UsModule *module)
{
  const UsForms *forms = us_module_get_forms (module);

  add_mention (self, module->name, module);
  add_all_atoms (self, module->attributes, module);
  add_all_atoms (self, module->records, module);
  US_FOR_EACH (form, forms != NULL ? us_forms_get_tree (forms) : US_NIL)
    if (!US_IS_NODE (form, "attribute", 2) || us_node_part (form, 0) == US_ATOM ("record"))
      add_atoms_of_code (self, form, module);
}

GPtrArray *
us_loader_list_modules_with (UsLoader *self, UsTerm atom)
{
  const GPtrArray *all = us_code_get_all_modules (self->code);
  GPtrArray *modules;

  while (self->n_indexed < all->len)
    add_module (self, all->pdata[self->n_indexed++]);
  modules = g_hash_table_lookup (self->mentions, US_TERM_TO_POINTER (atom));
  return modules != NULL ? g_ptr_array_ref (modules) : g_ptr_array_new ();
}

/* Compiling them all would take ten times as long, and put their sources in every saved file. */
static void
scan_boot_module (UsLoader *self, const UsModuleFile *file)
{
  g_autoptr (GBytes) contents = us_files_peek (self->files, file->path, NULL);
  UsSource *source = contents != NULL ? us_source_new (file->path, contents, TRUE, NULL) : NULL;
  g_autoptr (UsForms) forms = us_forms_new (file->path, TRUE);
  g_autoptr (GArray) values = us_term_array_new ();
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (UsToken));
  UsLexer lexer;

  us_lexer_init (&lexer, forms, 0, source != NULL ? source->text : "", values);
  while (*lexer.next != '\0' && us_lexer_read_form (&lexer, g_array_set_size (tokens, 0), NULL))
    for (guint i = 0; i < tokens->len; i++)
      if (g_array_index (tokens, UsToken, i).kind == US_TOKEN_ATOM)
        g_hash_table_add (self->boot_atoms,
                          US_TERM_TO_POINTER (g_array_index (tokens, UsToken, i).value));
  g_clear_pointer (&source, us_source_free);
}

gboolean
us_loader_is_boot_atom (UsLoader *self, UsTerm atom)
{
  if (self->boot_atoms == NULL)
    {
      /* The emulator knows the names of these two's BIFs before their modules are loaded. */
      g_auto (UsTerm) modules =
          us_cons (US_ATOM ("math"), us_cons (US_ATOM ("re"), us_list_boot_modules ()));

      self->boot_atoms = g_hash_table_new (NULL, NULL);
      US_FOR_EACH (module, modules)
        {
          const UsModuleFile *file = us_catalog_find_module (self->catalog, us_atom_name (module));

          if (file != NULL)
            scan_boot_module (self, file);
        }
    }
  return g_hash_table_contains (self->boot_atoms, US_TERM_TO_POINTER (atom));
}
