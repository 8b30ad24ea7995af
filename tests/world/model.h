#pragma once
#include "us-world.h"

/* The rules of causality, as slowly and plainly as they can be put. It looks at what each event of
 * a run was, never at the causes that the engine recorded, and compares every pair. */
typedef struct _Model Model;

Model *model_new (UsWorld *world);
void model_free (Model *self);

/* Whether @effect is @cause, or depends on it by any chain. */
gboolean model_depends (const Model *self, UsEventId effect, UsEventId cause);

/* Whether an event of one run and an event of another touch a cell in ways that do not commute. */
gboolean model_conflicts (const Model *self, UsEventId id, const Model *other, UsEventId other_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Model, model_free)
