#pragma once
#include "us-reply.h"

/* One command line, split by its command's usage, and the reply that is being built for it. */
typedef struct
{
  const char *line;    /* as it was typed */
  const char *name;    /* of its command, once it is parsed */
  GPtrArray *words;    /* the arguments, unquoted */
  GHashTable *options; /* name to value; "" for an option that has none */
  char *text;          /* the rest of the line, if the usage ends in one; else "" */
  guint from;          /* the page of a list */
  guint count;         /* G_MAXUINT unless given */
  gboolean inspects;   /* the values of an Elixir program are not as ~w has them */
  gsize text_budget;   /* what is left for values at full length */
  JsonObject *reply;
} UsRequest;

void us_request_init (UsRequest *self, const char *line);
void us_request_clear (UsRequest *self);

/* Returns: the rest of @line after the words of @name, or NULL if it does not start with them. */
const char *us_command_skip_name (const char *line, const char *name);

/* Splits @arguments by @usage, such as "P [N] [--frame=F] EXPR". Brackets mark what is optional.
 * EXPR, PATTERN, TEXT, MOVE and "PATH…" take the rest of the line; INPUT takes it to the last
 * space. --from and --count fit all, and "--" ends the options. */
gboolean us_request_parse (UsRequest *self, const char *name, const char *usage,
                           const char *arguments, GError **error);

/* Returns: (nullable): NULL if it was left out. */
const char *us_request_get_word (UsRequest *self, guint position);
const char *us_request_get_option (UsRequest *self, const char *name);

/* These leave @number as it is if the argument was left out. */
gboolean us_request_get_number (UsRequest *self, guint position, guint64 *number, GError **error);
gboolean us_request_get_number_option (UsRequest *self, const char *name, guint64 *number,
                                       GError **error);

/* Reads "on" or "off". */
gboolean us_request_get_switch (UsRequest *self, guint position, gboolean *setting, GError **error);

/* Sets @name in @object to @term as ~w prints it. It is cut like a text if the request is paged, or
 * once the reply has grown huge. */
void us_request_set_value (UsRequest *self, JsonObject *object, const char *name, UsTerm term);

/* Whether the reply is for a screen, which wants no term at full length. */
gboolean us_request_is_paged (UsRequest *self);

typedef struct
{
  JsonArray *items; /* in the reply; the caller appends those from @first up to @end */
  guint first;
  guint end;
} UsPage;

/* Adds to the reply a list of @total items. */
UsPage us_request_add_page (UsRequest *self, const char *name, guint total);

/* Adds a sentence to the reply's notice. @sentence: (nullable) */
void us_request_add_notice (UsRequest *self, const char *sentence);

gboolean us_parse_number (const char *text, guint64 *number, GError **error);
gboolean us_parse_seconds (const char *text, gint64 *microseconds, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsRequest, us_request_clear)
