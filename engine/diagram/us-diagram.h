#pragma once
#include "us-layout.h"
#include "us-region.h"

#include <json-glib/json-glib.h>

/* A layout, and an index for cutting excerpts from it. Engine thread only. */
typedef struct
{
  UsLayout *layout;
  GArray *blocks; /* private: the UsRegion that each run of consecutive events draws in */
} UsDiagram;

UsDiagram *us_diagram_new (UsWorld *world, const UsSelection *selection);
void us_diagram_free (UsDiagram *self);

/* Fills @excerpt with what is in @region, as docs/diagram.md describes it, but for the texts. If
 * there are more than @limit marks, or arrows, it has about that many, evenly chosen. */
void us_diagram_cut (const UsDiagram *self, UsRegion region, guint limit, JsonObject *excerpt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsDiagram, us_diagram_free)
