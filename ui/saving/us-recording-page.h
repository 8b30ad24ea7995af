#pragma once

#include "us-debugger.h"

#include <gtk/gtk.h>

/* Stands in for the panes while the program runs on the BEAM. */
#define US_TYPE_RECORDING_PAGE (us_recording_page_get_type ())
G_DECLARE_FINAL_TYPE (UsRecordingPage, us_recording_page, US, RECORDING_PAGE, GtkBox)

typedef struct
{
  guint32 n_runs;  /* at most, until one fails */
  guint32 seconds; /* for each; 0 for no limit */
} UsRecordLimits;

void us_recording_page_attach (UsRecordingPage *self, UsDebugger *debugger);

/* Records the open program. No other recording may be under way. */
void us_recording_page_start (UsRecordingPage *self, UsRecordLimits limits);
