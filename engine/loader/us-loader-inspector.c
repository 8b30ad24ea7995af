/* The UsInspector of an Elixir program. */
#include "us-bits.h"
#include "us-list.h"
#include "us-loader-elixir.h"
#include "us-loader-private.h"
#include "us-map.h"
#include "us-node.h"

/* @list: the forms of a list of maps that each have a field */
static UsTerm
read_fields (UsTerm list)
{
  UsListBuilder fields = { 0 };

  for (; US_IS_NODE (list, "cons", 2) && US_IS_NODE (us_node_part (list, 0), "map", 1);
       list = us_node_part (list, 1))
    US_FOR_EACH (pair, us_node_part (us_node_part (list, 0), 0))
      if (us_node_as_atom (us_node_part (pair, 0)) == US_ATOM ("field")
          && us_node_as_atom (us_node_part (pair, 1)) != US_NONE)
        us_list_builder_add (&fields, us_node_as_atom (us_node_part (pair, 1)));
  return us_list_builder_end (&fields, US_NIL);
}

/* Returns: (transfer full): what @module's __info__(:struct) names, or US_NONE. */
static UsTerm
find_fields (const UsModule *module)
{
  const UsFunction *info = us_module_find_function (module, US_ATOM ("__info__"), 1);

  US_FOR_EACH (clause, info != NULL ? info->definition : US_NIL)
    if (us_node_as_atom (us_head (us_node_part (clause, 0))) == US_ATOM ("struct")
        && !US_IS_NODE (us_head (us_node_part (clause, 2)), "atom", 1))
      return read_fields (us_head (us_node_part (clause, 2)));
  return US_NONE;
}

/* A struct is made without a call of its module, which so may not have been compiled yet. */
static UsTerm
list_fields (UsTerm name, gpointer data)
{
  UsLoader *self = data;
  UsTerm known = us_map_get (self->struct_fields, name);

  if (known == US_NONE)
    {
      const UsModule *module = us_loader_get_module (self, name);
      g_auto (UsTerm) fields = module != NULL ? find_fields (module) : US_NONE;

      known = fields ?: US_FALSE;
      us_term_replace (&self->struct_fields, us_map_put (self->struct_fields, name, known));
    }
  return known != US_FALSE ? known : US_NONE;
}

static char *
describe_error (UsTerm reason, UsTerm stack, gpointer self)
{
  UsTerm top = us_is_cons (stack) ? US_LIST (us_term_ref (us_head (stack))) : US_NIL;
  g_auto (UsTerm) text = us_loader_ask_elixir (self, US_ATOM ("describe_error"),
                                               US_LIST (us_term_ref (reason), top), TRUE, NULL);

  return us_is_binary (text) ? g_utf8_make_valid ((const char *)us_binary_data (text),
                                                  (gssize)us_binary_size (text))
                             : NULL;
}

const UsInspector *
us_loader_get_inspector (UsLoader *self)
{
  if (self->elixir.libraries == NULL)
    return NULL;
  if (self->struct_fields == US_NONE)
    self->struct_fields = us_map_new (0, NULL);
  self->inspector = (UsInspector){ list_fields, describe_error, self,
                                   g_str_has_prefix (self->elixir.version, "1.14.") };
  return &self->inspector;
}
