#pragma once

#include <adwaita.h>

/* Panes that share one place, under their titles. Its children in a template are UsPanes. */
#define US_TYPE_PANE_GROUP (us_pane_group_get_type ())
G_DECLARE_FINAL_TYPE (UsPaneGroup, us_pane_group, US, PANE_GROUP, AdwBin)

/* An enlarged group fills the window. */
gboolean us_pane_group_is_enlarged (UsPaneGroup *self);
void us_pane_group_set_enlarged (UsPaneGroup *self, gboolean enlarged);
