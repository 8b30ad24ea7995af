/* How calls reach a module by its name.
 *
 * Compiled modules never change, and are common to all the runs of a program; which of them a run
 * has loaded is the world's business. A name's *original* is what the loader finds for it, and
 * calls go straight there until some run loads, deletes or purges code of that name. From then on
 * the name is *shared*: each call stops for the world to look up the code, as an effect. */
#pragma once
#include "us-bytecode.h"

/* A version tells a module from others of its name. It is N for a copy of the original, and
 * {Md5, N} for one made from object code. N counts from 0, as the same code may be loaded twice. */
#define US_ORIGINAL US_SMALL (0)

/* What a lookup gives when it gives no version. */
#define US_LOOKUP_ORDINARY US_ATOM ("ordinary") /* the run has not changed this module's code */
#define US_LOOKUP_ABSENT US_ATOM ("absent")     /* US_CODE_LOADER is to load it, and call it */
#define US_LOOKUP_PURGED US_ATOM ("purged")     /* the code of the fun is gone */
#define US_CODE_LOADER US_ATOM ("unsend_code_loader")

/* A traced call gives {traced, Found, Data}, and becomes US_CALL_TRACER:call(Data, Callee, Args).
 */
#define US_LOOKUP_TRACED US_ATOM ("traced")
#define US_CALL_TRACER US_ATOM ("unsend_tracing_calls")

struct _UsLinkage
{
  UsTerm name;
  guint id;             /* from 0, among those that are not resident */
  gboolean is_resident; /* it is loaded before the run */
  gboolean is_shared;
  gboolean shares_local_calls;
  GPtrArray *versions;    /* of UsModule */
  GArray *calls;          /* private */
  GPtrArray *local_calls; /* private */
};

/* Whether the BEAM has the function as a BIF, where Unsend has it in a patch. No load replaces it.
 */
gboolean us_is_patched_bif (UsTerm module, UsTerm name, guint arity);

/* The linkages of one UsCode. */
UsLinker *us_linker_new (void);
void us_linker_free (UsLinker *self);
UsLinker *us_code_get_linker (UsCode *self);

UsLinkage *us_code_get_linkage (UsCode *self, UsTerm module);

/* Returns: (transfer none) (element-type UsLinkage): the shared ones, in the order of sharing. */
const GPtrArray *us_code_list_shared (UsCode *self);
void us_code_share (UsCode *self, UsTerm module);

/* Shares every module that is or will be found missing, so that its calls reach US_CODE_LOADER. */
void us_code_share_missing (UsCode *self);

/* For tracing: the calls inside @module stop for a lookup too. They are shared under a name of
 * their own, which us_code_share() takes as well. */
void us_code_share_local_calls (UsCode *self, UsTerm module);

/* The effect for which a call of a shared module stops. Its arguments are the module, the
 * function's name or else the fun, and the arity. us_machine_dispatch() completes it. */
void us_code_set_lookup (UsCode *self, const UsBif *lookup);
const UsBif *us_code_get_lookup (UsCode *self);

/* At a lookup. Returns: NULL unless it is for a local call, which needs none but to be traced. */
const UsFunction *us_machine_get_local_callee (const UsMachine *self);

void us_code_add_version (UsCode *self, UsModule *module);

/* Returns: NULL if it has not been compiled. */
UsModule *us_code_find_version (UsCode *self, UsTerm module, UsTerm version);

/* Lets @call, a US_OP_CALL_REMOTE, go straight to @callee until the name is shared. */
void us_linkage_link (UsLinkage *self, UsInstruction *call, UsFunction *callee);

/* The same for a US_OP_CALL_LOCAL. @self: (nullable) */
void us_linkage_link_local (UsLinkage *self, UsInstruction *call);
