#pragma once
#include "us-bif.h"

/* One engine's loaded modules and built-in functions. Everything that it hands out lives as long as
 * it does, and is read-only outside the VM and the compiler. It outlives its machines and their
 * snapshots. Engine thread only. */
typedef struct _UsCode UsCode;
typedef struct _UsModule UsModule;
typedef struct _UsFunction UsFunction;
typedef struct _UsVariable UsVariable;

/* See us-bytecode.h. */
typedef struct _UsInstruction UsInstruction;
typedef struct _UsOwned UsOwned;
typedef struct _UsHandler UsHandler;

/* See us-linkage.h. */
typedef struct _UsLinkage UsLinkage;
typedef struct _UsLinker UsLinker;

struct _UsModule
{
  UsCode *code;
  UsTerm name;
  const char *path;    /* of its source; for a typed expression, its origin */
  gboolean library;    /* OTP's or Unsend's own, not the user's */
  gboolean typed;      /* stands for a typed expression, and is not among the loaded modules */
  UsTerm exports;      /* [{Name,Arity}] */
  UsTerm attributes;   /* as module_info(attributes) gives them */
  UsTerm records;      /* #{Name => [FieldName]} */
  UsTerm trace_file;   /* borrowed: what stack traces call its file, if not its name; or US_NONE */
  UsFunction *on_load; /* or NULL */
  UsTerm version;      /* US_NONE if it is typed, or did not compile */
  UsLinkage *linkage;  /* NULL likewise */
  gboolean is_shared;  /* as its linkage is */
  guint prepared;      /* the world's: its place in the order in which set-ups ended, or 0 */

  GHashTable *functions;
  guint32 n_functions; /* with those that only its patch can call */

  /* Compiles a function when it is first needed. */
  gboolean (*compile) (UsFunction *function, GError **error);
  gpointer source;
  GDestroyNotify free_source;
};

struct _UsFunction
{
  const UsInstruction *instructions; /* NULL until it is compiled */
  guint32 n_slots;
  guint32 arity;
  guint32 n_captured;
  UsTerm name; /* for a fun, such as '-main/0-fun-1-' */
  UsModule *module;
  UsFunction *parent;             /* the named function that a fun is written in, else NULL */
  const UsFunction *inlined_into; /* stack traces show it as part of this one; or NULL */
  gboolean exported;
  guint32 index;     /* tells it from the other functions and funs of its module */
  guint32 site;      /* of its first clause, once it is compiled */
  UsTerm definition; /* borrowed from the module's source */
  gpointer origin;   /* the compiler's: where @definition comes from */
};

/* A variable in scope, and through @previous those bound before it. An inner one may hide an outer
 * one of the same name. */
struct _UsVariable
{
  UsTerm name;  /* in the forms: an atom, unless the compiler made the variable up */
  UsTerm shown; /* the atom that the user wrote for it, or US_NONE */
  guint32 slot;
  const UsVariable *previous;
};

typedef enum
{
  US_SITE_CALL,      /* of a function, a fun or a BIF */
  US_SITE_TAIL_CALL, /* the callee's frame replaces this one, unless the callee is a BIF */
  US_SITE_RETURN,    /* its span is the expression that gave the value */
  US_SITE_MATCH,     /* Pattern = Value, once the value is known */
  US_SITE_BRANCH,    /* case, if, andalso and the like choose their way */
  US_SITE_OPERATOR,
  US_SITE_SEND,
  US_SITE_RECEIVE,
  US_SITE_GENERATOR, /* a comprehension takes its next element */
  US_SITE_BUILD,     /* a map or binary is built, a record updated, or a clause has no other step */
  US_SITE_OTHER,     /* not a step: a process is seen here only if it crashed here */
} UsSiteKind;

/* Lines and columns count from 1, columns in characters; the end is just after the last one. */
typedef struct
{
  guint32 start_line, start_column;
  guint32 end_line, end_column;
} UsSpan;

/* A place where a process can be. Functions are compiled as they are needed, so an id means
 * nothing to another UsCode. The ids of a function's steps rise in the order of evaluation. */
typedef struct
{
  guint32 id;
  UsSiteKind kind;
  const UsFunction *function;
  const char *file; /* interned: the path under which the loader lists the text */
  UsSpan span;
  guint32 line; /* as erlc and stack traces count it */
  const UsVariable *variables;
  gboolean opens_clause;   /* it is the first step in the body of a clause, or of an after */
  gboolean opens_function; /* and that clause is a function's or a fun's */
  gboolean is_hidden;      /* a macro made it, so a step through the source does not end here */
  UsTerm clauses;          /* of a receive, in the abstract format */

  /* private */
  const UsOwned *owned;     /* the slots that hold a reference before its instruction */
  const UsOwned *kept;      /* the same once the operands are consumed, as during a call */
  const UsHandler *handler; /* where an exception goes on in this function, or NULL */
  UsTerm trace_entry;       /* {M,F,Arity,Location}, once a stack trace has needed it */
} UsSite;

/* It has the pure BIFs from the start. */
UsCode *us_code_new (void);
void us_code_free (UsCode *self);

/* The language of the program, kept here for the layers above. See us-language.h. */
struct _UsLanguage;
void us_code_set_language (UsCode *self, const struct _UsLanguage *language);
const struct _UsLanguage *us_code_get_language (UsCode *self);

/* Only before the first module is added. @bifs: static. */
void us_code_add_bifs (UsCode *self, const UsBif *bifs, gsize n_bifs);

void us_code_foreach_bif (UsCode *self, void (*func) (const UsBif *bif, gpointer data),
                          gpointer data);

/* Makes each remote call of a function stop as an effect, with a UsBif that is marked as
 * intercepted. Only before the first module is added. */
void us_code_intercept (UsCode *self, UsTerm module, UsTerm name, guint arity,
                        gconstpointer effect);
gboolean us_code_has_interceptions (UsCode *self);

/* Whether the code replays a run of the BEAM, which may have made no call to intercept. */
void us_code_set_for_recording (UsCode *self);
gboolean us_code_is_for_recording (UsCode *self);

/* Whether calls of the function that are not remote in the source should be made so, to be
 * intercepted too. */
gboolean us_code_is_recorded (UsCode *self, UsTerm module, UsTerm name, guint arity);

/* A bit for each UsLegacy; see us-legacy.h. It is set before the loader is made. */
typedef guint64 UsLegacySet;
void us_code_set_legacy (UsCode *self, UsLegacySet legacy);
UsLegacySet us_code_get_legacy (UsCode *self);

/* Before any call to it is compiled. */
void us_code_remove_bif (UsCode *self, UsTerm module, UsTerm name, guint arity);

/* @module, @name: atoms. Returns: NULL if there is none. */
const UsBif *us_code_find_bif (UsCode *self, UsTerm module, UsTerm name, guint arity);
/* These two know only originals: what the loader finds by name. */
UsModule *us_code_find_module (UsCode *self, UsTerm name);

/* Returns: (transfer none) (element-type UsModule): in the order of their loading. */
GPtrArray *us_code_get_modules (UsCode *self);

/* The same, with other versions, typed expressions and those that did not compile. */
const GPtrArray *us_code_get_all_modules (UsCode *self);

/* From now on a call to @module, which does not exist or whose on_load failed, raises undef. */
void us_code_set_missing (UsCode *self, UsTerm module);
gboolean us_code_is_missing (UsCode *self, UsTerm module);

/* Returns: how many other terms had been asked about when @key first was. */
guint32 us_code_get_ordinal (UsCode *self, UsTerm key);

/* Ids count from 0. A user's module has all its sites as soon as it is loaded. */
const UsSite *us_code_get_site (UsCode *self, guint32 id);
guint32 us_code_count_sites (UsCode *self);

/* Returns: the variable in scope at @site that the user or the forms call @name, or NULL. */
const UsVariable *us_site_find_variable (const UsSite *site, UsTerm name);

/* Returns: a function of @self, exported or not, or NULL. */
UsFunction *us_module_find_function (const UsModule *self, UsTerm name, guint arity);

/* Returns: (transfer full): a fun that calls @self, a named function, exported or not. */
UsTerm us_function_make_fun (const UsFunction *self);

/* Returns: the code of a closure, or NULL for any other term. */
const UsFunction *us_function_of_fun (UsTerm fun);

/* Returns: the code of the closures with this module and index, if any has been made; or NULL. */
const UsFunction *us_code_find_closure (UsCode *self, UsTerm module, guint32 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsCode, us_code_free)
