#pragma once
#include "us-engine.h"
#include "us-stdio.h"

/* What the subcommands of unsend-cli share: their options, an engine, and the terminal. */
typedef struct
{
  UsOptions options;
  gboolean json;
  char *save;
  UsEngine *engine;
} UsTerminal;

typedef enum
{
  US_EXIT_OK,
  US_EXIT_FAILED,   /* the program failed, or a command did */
  US_EXIT_UNUSABLE, /* the input could not be used */
  US_EXIT_UNKNOWN,  /* a search has no verdict */
} UsExit;

typedef struct
{
  const char *name;
  const char *summary;         /* untranslated */
  const GOptionEntry *entries; /* (nullable): its own options */
  UsExit (*run) (UsTerminal *terminal);
} UsSubcommand;

extern const UsSubcommand us_run_subcommand;
extern const UsSubcommand us_debug_subcommand;
extern const UsSubcommand us_record_subcommand;
extern const UsSubcommand us_explore_subcommand;
extern const UsSubcommand us_test_subcommand;
extern const UsSubcommand us_mark_subcommand;
extern const UsSubcommand us_check_subcommand;

void us_terminal_init (UsTerminal *self);
void us_terminal_clear (UsTerminal *self);

/* Sends a command and waits for its reply. Meanwhile Ctrl+C pauses it, and the program's output is
 * printed as it comes if the command asked for --stream.
 * Returns: (transfer full) */
JsonObject *us_terminal_ask (UsTerminal *self, const char *command);

/* Like us_terminal_ask(), but prints a notice or a refusal on standard error, and returns NULL for
 * the latter. */
JsonObject *us_terminal_demand (UsTerminal *self, const char *command);

void us_terminal_print_notice (JsonObject *reply);

/* Whether --save, if given, can succeed, so that no work is done in vain. It reports on standard
 * error why not. */
gboolean us_terminal_can_save (UsTerminal *self);

/* Both report a failure on standard error. Saving does nothing without --save. */
gboolean us_terminal_open (UsTerminal *self);

/* @result: (nullable): gets the file's `holds` */
gboolean us_terminal_save (UsTerminal *self, JsonObject *result);

/* Prints a reply as one line of JSON, or for people. */
void us_terminal_print (UsTerminal *self, JsonObject *reply);

/* Prints how a run ended, from the reply to `continue --result` or `record`.
 * Returns: the exit status for that. */
UsExit us_terminal_report (UsTerminal *self, JsonObject *reply);

/* Whether the member @name of @reply is the string @value. */
gboolean us_reply_has (JsonObject *reply, const char *name, const char *value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsTerminal, us_terminal_clear)
