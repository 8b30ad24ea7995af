#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* The banner that says that the diagram and the lists have only what led to some event. It shows
 * for as long as they do, and closing it ends that. */
GtkWidget *us_reduction_banner_new (UsDebugger *debugger);
