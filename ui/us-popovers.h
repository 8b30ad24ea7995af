#pragma once

/* Keeps closed popovers from taking the next click. Call it once, when GTK has started. */
void us_popovers_guard_clicks (void);
