/* An installed Elixir, and which paths are Elixir programs. */
#pragma once
#include "us-otp.h"

typedef struct
{
  char *libraries; /* the folder of its applications; NULL for a program that needs no Elixir */
  char *version;   /* such as "1.14.0" */
} UsElixir;

/* Finds it without starting it: in ERL_LIBS, through elixir on the PATH, or beside @otp.
 * @prefers_otp: the user chose @otp, so one beside that comes before the PATH's */
gboolean us_elixir_find (UsElixir *self, const UsOtp *otp, gboolean prefers_otp);
void us_elixir_clear (UsElixir *self);

/* Whether @path is an Elixir file, a mix project, or a folder of such files. A folder that Erlang's
 * tools can build too is not: its mix.exs can be named instead. */
gboolean us_elixir_is_program (const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsElixir, us_elixir_clear)
