#pragma once

#include "us-recording-page.h"

#include <adwaita.h>

/* Records the open program on the real BEAM, after a warning the first time. */
#define US_TYPE_RECORD_BUTTON (us_record_button_get_type ())
G_DECLARE_FINAL_TYPE (UsRecordButton, us_record_button, US, RECORD_BUTTON, AdwBin)

/* Call once, when the button is in its window. That then has the actions record.run (uu), whose
 * target is a UsRecordLimits, and record.choose-limits. */
void us_record_button_attach (UsRecordButton *self, UsDebugger *debugger, UsRecordingPage *page);
