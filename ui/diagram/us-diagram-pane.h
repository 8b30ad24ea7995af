#pragma once

#include "us-pane.h"

/* The space-time diagram, with its filter, its menus and a row for the selected event. */
#define US_TYPE_DIAGRAM_PANE (us_diagram_pane_get_type ())
G_DECLARE_FINAL_TYPE (UsDiagramPane, us_diagram_pane, US, DIAGRAM_PANE, UsPane)
