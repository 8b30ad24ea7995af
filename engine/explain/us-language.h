#pragma once
#include "us-loader.h"
#include "us-world.h"

/* All that depends on the language that a program is written in. Every language compiles to the one
 * bytecode and runs in the one world; this is how it is loaded, and how a run reads in its words.
 * The implementations are in engine/languages. Texts and terms are returned (transfer full). */

/* What a language may lack. */
typedef enum
{
  US_FEATURE_LOG,       /* a CauDEr log can hold its runs */
  US_FEATURE_RECORDING, /* the BEAM can run it */
  US_FEATURE_CONDITION, /* of a breakpoint */
  US_FEATURE_ORIGIN,    /* of a value */
  US_N_FEATURES
} UsFeature;

/* For a language each of whose steps is one event. Its other events follow by themselves. */
typedef struct
{
  gboolean (*is_step) (UsEventKind kind);

  /* Does, or redoes, every event that needs no step first. Appends the latter to @redone. */
  void (*settle) (UsWorld *world, UsIds *redone);

  /* Returns: where @process was just before the last step that it took before @step. */
  guint64 (*find_step_before) (UsWorld *world, const UsProcess *process, guint64 step);
} UsEventSteps;

/* For a language whose variables are cells that processes share. */
typedef struct
{
  /* Returns: the map of the globals, at the cut. */
  UsTerm (*read_globals) (UsWorld *world);

  /* Returns: the latest done event of @process that wrote @name or, @forwards, the next one. */
  UsEventId (*find_write) (UsWorld *world, const UsProcess *process, UsTerm name,
                           gboolean forwards);
} UsSharedVariables;

typedef struct _UsLanguage
{
  const char *name; /* in replies and saved files */

  /* Loading */

  /* (nullable): a program is one file with this ending, in which the loader seeks no modules. */
  const char *single_file_suffix;

  /* Loads what the user named. @file: (nullable): that one file */
  gboolean (*load) (UsLoader *loader, UsCode *code, const char *file, GError **error);

  /* Returns: (nullable): the entry call, if the user gives none. */
  char *(*get_default_call) (UsLoader *loader);

  /* Returns: what us_world_start() takes for the entry @call, or US_NONE. */
  UsTerm (*compile_call) (UsWorld *world, const char *call, GError **error);

  /* (nullable). Returns: (nullable): a call of that function for the user to fill in, if it is one
   * to offer. */
  char *(*suggest_call) (UsTerm module, UsTerm name, guint arity);

  /* Naming and printing, each on one line */

  char *(*describe_function) (const UsFunction *function);
  char *(*describe_frame) (const UsFrame *frame);
  char *(*describe_next) (const UsMachine *machine);
  char *(*describe_wait) (const char *who); /* a sentence, of a process that is blocked */

  /* (nullable). Returns: NULL where the usual words fit. */
  char *(*describe_event) (UsWorld *world, UsEventId id);

  gboolean has_messages; /* else they only serve its runtime, and their terms are not shown */

  /* A regular expression for a function as the user types it, with groups for its module, name and
   * arity; and a sample of that. */
  const char *function_syntax;
  const char *function_example;

  /* Variables, and expressions that the user types */

  /* Returns: [{Name,Value}] for the variables that can be seen from @frame. */
  UsTerm (*list_bindings) (UsWorld *world, const UsFrame *frame);

  gboolean has_truthy_values; /* a condition holds unless it is false or nil */

  /* (nullable). Whether @text is an expression, whatever is bound. */
  gboolean (*check_expression) (const char *text, GError **error);

  /* Changes nothing. Returns: the value of @text in @frame, or US_NONE; an exception is an error.
   */
  UsTerm (*evaluate) (UsWorld *world, UsProcess *process, const UsFrame *frame, const char *text,
                      UsEvaluation *evaluation, GError **error);

  const UsSharedVariables *shared_variables; /* NULL if they are in frames */
  const UsEventSteps *event_steps;           /* NULL if its steps are the machine's */

  /* For each feature that it lacks, the untranslated sentence that says so. */
  const char *lacks[US_N_FEATURES];
} UsLanguage;

static inline const UsLanguage *
us_world_get_language (UsWorld *world)
{
  return us_code_get_language (us_world_get_code (world));
}

static inline const UsLanguage *
us_function_get_language (const UsFunction *function)
{
  return us_code_get_language (function->module->code);
}

/* Returns: FALSE, with @error, if @self lacks @feature. */
gboolean us_language_require (const UsLanguage *self, UsFeature feature, GError **error);

/* Whether the user does an event of @kind, or it follows by itself from the steps before it. */
gboolean us_language_leaves_to_user (const UsLanguage *self, UsEventKind kind);

/* Does the events that follow by themselves, if the language has such. @redone gets the old ones.
 */
void us_language_settle (UsWorld *world, UsIds *redone);
