#pragma once
#include "us-language.h"
#include "us-loader.h"
#include "us-options.h"
#include "us-progress.h"
#include "us-ranks.h"
#include "us-world.h"

#include <json-glib/json-glib.h>

/* An opened program: its code, where that comes from, and its run. Engine thread only. */
typedef struct _UsProgram UsProgram;
struct _UsProgram
{
  UsOptions options;
  char *call; /* the entry, as text */
  const UsLanguage *language;
  const struct _UsFramework *framework; /* (nullable): the tests that it is built for */
  char **configs;                       /* the sys.config files that it was given */
  char *single_file;    /* (nullable): the source, in a language whose programs are one file */
  gboolean is_for_beam; /* it is about to be recorded, on a node that has no name */
  gboolean seeded;
  guint64 seed;
  guint64 max_steps;
  gint64 linger; /* in ms */
  gsize memory_budget;
  UsCode *code;
  UsLoader *loader;
  struct _UsCodeIndex *code_index; /* (nullable): made when code is first searched */
  UsWorld *world;
  GPtrArray *build_worlds; /* (nullable): where parse transforms run, which no run can see */
  guint n_building;        /* how many of those are in a call, each waiting for the next */
  UsProgram *builder;      /* (nullable): see us_program_get_builder() */
  guint otp_release;
  guint map_order_release;

  JsonObject *saved;        /* the file that it was read from, until its run is opened */
  gboolean is_sealed;       /* its sources are those in that file */
  UsTerm setup_inputs;      /* then: see us_world_seal(); else those of its earlier worlds */
  char *saved_as;           /* (nullable) */
  UsTerm outside_functions; /* [{Module, Name, Arity}] that a recording answers; or US_NONE */
  UsRanks *ranks;           /* (nullable): of a recording's references */
  char *caveat;             /* (nullable): where its recording stops short, and why */
  JsonObject *unreplayed;   /* (nullable): the rest of that; see us-replaying.h */
};

/* Reads the files that @options name. There is no process yet. */
UsProgram *us_program_new (const UsOptions *options, GError **error);

/* The same, for the replay of a recording. */
UsProgram *us_program_new_recorded (const UsOptions *options, UsTerm outside_functions,
                                    GError **error);

void us_program_free (UsProgram *self);

/* Makes this thread's terms compare and print as they do in @self (nullable). A new program does
 * that for itself, so the open one needs this if the new one does not replace it. */
void us_program_make_current (const UsProgram *self);

/* Has the references of a new program sort as those of @other, whose run it is to follow. */
void us_program_copy_ranks (UsProgram *self, const UsProgram *other);

/* Makes the entry process, and follows the log if there is one.
 * @needs_call: (out): it failed only because there is no entry to choose by default */
gboolean us_program_start (UsProgram *self, const UsProgress *progress, gboolean *needs_call,
                           GError **error);

/* Makes the entry process for @call, which is set, as us_world_start() does. */
gboolean us_program_start_at (UsProgram *self, UsTerm node, guint32 number, GError **error);

/* Sets the scheduler from now on. @seed: (nullable): a number; NULL for round robin */
gboolean us_program_set_seed (UsProgram *self, const char *seed, GError **error);

/* Gives a new program its own world, and its loader a way to run parse transforms. */
void us_program_create_first_world (UsProgram *self);

/* A UsLoaderGetBuilder, whose data is the program. */
UsLoader *us_program_get_builder (UsLoader *loader, gpointer program, GError **error);

extern const UsCompilerHost us_program_compiler_host;

/* Calls a function where no run can see it, as a parse transform is. Returns: (transfer full) */
UsTerm us_program_call_aside (UsProgram *self, UsTerm module, UsTerm function, UsTerm arguments,
                              GError **error);

/* Another world for the same code, with no process yet. */
UsWorld *us_program_create_world (UsProgram *self);

/* The same, with the entry process that the program's own world began with. */
UsWorld *us_program_restart_world (UsProgram *self);

/* Puts such a world (transfer full) in place of its own. */
void us_program_set_world (UsProgram *self, UsWorld *world);

/* Returns: (transfer full): as us_world_get_setup_inputs(), for all the worlds that it has had. */
UsTerm us_program_get_setup_inputs (UsProgram *self);

/* Returns: (transfer none): the source at @path, which may be only its last components. */
const UsSource *us_program_find_source (UsProgram *self, const char *path, GError **error);

/* Loads the module in the user's file @path, unless it is loaded or the file is a header. */
gboolean us_program_load_file (UsProgram *self, const char *path, GError **error);

/* @answers: (transfer full) (nullable): see us-command-answers.h */
void us_program_set_answers (UsProgram *self, GStrv answers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsProgram, us_program_free)
