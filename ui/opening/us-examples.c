#include "us-examples.h"

#include "us-install.h"

#include <glib/gi18n-lib.h>

static const UsExample examples[] = {
  { "airline", N_ ("Airline"), N_ ("Two agents sell four tickets for three seats"), TRUE },
  { "purchase", N_ ("Purchase"), N_ ("An order is accepted although its credit check failed"),
    TRUE },
  { "barber", N_ ("Sleeping Barber"), N_ ("One customer is served twice, and one waits for ever"),
    TRUE },
  { "calculator", N_ ("Calculator"), N_ ("The logger and the logarithm want the same name"),
    FALSE },
  { "pool", N_ ("Worker Pool"), N_ ("Two clients are given the same worker, which crashes"),
    FALSE },
  { "cloakroom", N_ ("Cloakroom"), N_ ("A project with a test that fails only now and then"), FALSE,
    "" },
  { "seats", N_ ("Airline, with Shared Memory"),
    N_ ("In the while-language: step two agents into selling the same seat"), FALSE, "while" },
  { "rooms", N_ ("Chat Rooms"), N_ ("In Elixir: two guests open the same room, and one crashes"),
    FALSE, "exs" },
};

const UsExample *
us_examples_get (guint *n_examples)
{
  *n_examples = G_N_ELEMENTS (examples);
  return examples;
}

char *
us_example_get_source (const UsExample *self)
{
  const char *suffix = self->suffix != NULL ? self->suffix : "erl";
  g_autofree char *path = *suffix == '\0' ? g_strdup_printf ("unsend/examples/%s", self->name)
                                          : g_strdup_printf ("unsend/examples/%s/%s.%s", self->name,
                                                             self->name, suffix);

  return us_install_get_path (path);
}

char *
us_example_get_log (const UsExample *self)
{
  g_autofree char *path = g_strdup_printf ("unsend/examples/%s/trace", self->name);

  return self->has_log ? us_install_get_path (path) : NULL;
}
