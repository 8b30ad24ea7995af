#include "us-linkage.h"

#include "us-boot-modules.h"
#include "us-compare.h"

#include <string.h>

#define LOCAL_PREFIX "local calls of "

struct _UsLinker
{
  GHashTable *by_name;
  GPtrArray *shared;
  guint n_ids;
  const UsBif *lookup;
};

typedef struct
{
  UsInstruction *instruction;
  UsEntry *entry;
} LinkedCall;

gboolean
us_is_patched_bif (UsTerm module, UsTerm name, guint arity)
{
  static const struct
  {
    const char *module;
    const char *name;
    guint arity;
  } bifs[] = {
    { "error_logger", "warning_map", 0 },
    { "file", "native_name_encoding", 0 },
    { "io", "printable_range", 0 },
    { "net_kernel", "dflag_unicode_io", 1 },
    { "os", "env", 0 },
    { "os", "getpid", 0 },
    { "os", "perf_counter", 0 },
    { "os", "system_time", 0 },
    { "os", "system_time", 1 },
    { "os", "timestamp", 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (bifs); i++)
    if (bifs[i].arity == arity && g_str_equal (bifs[i].module, us_atom_name (module))
        && g_str_equal (bifs[i].name, us_atom_name (name)))
      return TRUE;
  return FALSE;
}

static void
free_linkage (gpointer data)
{
  UsLinkage *linkage = data;

  g_ptr_array_unref (linkage->versions);
  g_array_unref (linkage->calls);
  g_ptr_array_unref (linkage->local_calls);
  g_free (linkage);
}

UsLinker *
us_linker_new (void)
{
  UsLinker *self = g_new0 (UsLinker, 1);

  self->by_name = g_hash_table_new_full (NULL, NULL, NULL, free_linkage);
  self->shared = g_ptr_array_new ();
  return self;
}

void
us_linker_free (UsLinker *self)
{
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->shared);
  g_free (self);
}

UsLinkage *
us_code_get_linkage (UsCode *self, UsTerm module)
{
  UsLinker *linker = us_code_get_linker (self);
  UsLinkage *linkage = g_hash_table_lookup (linker->by_name, US_TERM_TO_POINTER (module));

  if (linkage != NULL)
    return linkage;
  linkage = g_new0 (UsLinkage, 1);
  linkage->name = module;
  linkage->is_resident =
      us_is_boot_module (module) || g_str_has_prefix (us_atom_name (module), "unsend_");
  linkage->id = linkage->is_resident ? G_MAXUINT : linker->n_ids++;
  linkage->versions = g_ptr_array_new ();
  linkage->calls = g_array_new (FALSE, FALSE, sizeof (LinkedCall));
  linkage->local_calls = g_ptr_array_new ();
  g_hash_table_insert (linker->by_name, US_TERM_TO_POINTER (module), linkage);
  return linkage;
}

const GPtrArray *
us_code_list_shared (UsCode *self)
{
  return us_code_get_linker (self)->shared;
}

static void
unlink_local_calls (UsLinkage *self)
{
  self->shares_local_calls = TRUE;
  for (guint i = 0; i < self->local_calls->len; i++)
    us_instruction_set_op (self->local_calls->pdata[i], US_OP_CALL_LOCAL, TRUE);
  g_ptr_array_set_size (self->local_calls, 0);
}

void
us_code_share_local_calls (UsCode *self, UsTerm module)
{
  g_autofree char *name = g_strconcat (LOCAL_PREFIX, us_atom_name (module), NULL);

  us_code_share (self, us_atom (name));
}

void
us_code_share (UsCode *self, UsTerm module)
{
  UsLinkage *linkage = us_code_get_linkage (self, module);

  if (linkage->is_shared)
    return;
  if (g_str_has_prefix (us_atom_name (module), LOCAL_PREFIX))
    unlink_local_calls (
        us_code_get_linkage (self, us_atom (us_atom_name (module) + strlen (LOCAL_PREFIX))));
  linkage->is_shared = TRUE;
  g_ptr_array_add (us_code_get_linker (self)->shared, linkage);
  for (guint i = 0; i < linkage->versions->len; i++)
    ((UsModule *)linkage->versions->pdata[i])->is_shared = TRUE;
  for (guint i = 0; i < linkage->calls->len; i++)
    {
      LinkedCall call = g_array_index (linkage->calls, LinkedCall, i);

      us_instruction_set_op (call.instruction, US_OP_CALL_REMOTE, TRUE);
      call.instruction->detail.entry = call.entry;
    }
  g_array_set_size (linkage->calls, 0);
}

void
us_code_set_lookup (UsCode *self, const UsBif *lookup)
{
  us_code_get_linker (self)->lookup = lookup;
}

const UsBif *
us_code_get_lookup (UsCode *self)
{
  return us_code_get_linker (self)->lookup;
}

void
us_code_add_version (UsCode *self, UsModule *module)
{
  module->linkage = us_code_get_linkage (self, module->name);
  module->is_shared = module->linkage->is_shared;
  g_ptr_array_add (module->linkage->versions, module);
}

UsModule *
us_code_find_version (UsCode *self, UsTerm module, UsTerm version)
{
  const GPtrArray *versions = us_code_get_linkage (self, module)->versions;

  /* The latest is the likeliest. */
  for (guint i = versions->len; i-- > 0;)
    if (us_equal (((UsModule *)versions->pdata[i])->version, version))
      return versions->pdata[i];
  return NULL;
}

void
us_linkage_link (UsLinkage *self, UsInstruction *call, UsFunction *callee)
{
  LinkedCall linked = { call, call->detail.entry };
  UsOp op = call->is_tail ? US_OP_TAIL_CALL : US_OP_CALL;

  g_assert (call->op == US_OP_CALL_REMOTE && !self->is_shared);
  g_array_append_val (self->calls, linked);
  call->detail.function = callee;
  call->target = callee->instructions;
  us_instruction_set_op (call, self->is_resident ? op : US_OP_CALL_MODULE, TRUE);
}

void
us_linkage_link_local (UsLinkage *self, UsInstruction *call)
{
  if (self != NULL && self->shares_local_calls)
    return;
  if (self != NULL)
    g_ptr_array_add (self->local_calls, call);
  call->target = call->detail.function->instructions;
  us_instruction_set_op (call, call->is_tail ? US_OP_TAIL_CALL : US_OP_CALL, TRUE);
}
