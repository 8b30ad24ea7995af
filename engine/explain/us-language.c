#include "us-language.h"

#include "us-error.h"

#include <glib/gi18n-lib.h>

gboolean
us_language_require (const UsLanguage *self, UsFeature feature, GError **error)
{
  return self->lacks[feature] == NULL || us_refuse (error, "%s", _ (self->lacks[feature]));
}

gboolean
us_language_leaves_to_user (const UsLanguage *self, UsEventKind kind)
{
  return self->event_steps == NULL || self->event_steps->is_step (kind);
}

void
us_language_settle (UsWorld *world, UsIds *redone)
{
  const UsEventSteps *steps = us_world_get_language (world)->event_steps;

  if (steps != NULL)
    steps->settle (world, redone);
}
