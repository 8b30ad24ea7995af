#pragma once

#include <gtk/gtk.h>

/* A line of plain text that stays until it is closed or hidden, and perhaps a button. */
#define US_TYPE_BANNER (us_banner_get_type ())
G_DECLARE_FINAL_TYPE (UsBanner, us_banner, US, BANNER, GtkBox)

typedef enum
{
  US_BANNER_INFO,
  US_BANNER_ERROR,
} UsBannerKind;

/* Shows the banner, with no button. */
void us_banner_show (UsBanner *self, UsBannerKind kind, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* @target: (nullable): the action's string parameter */
void us_banner_set_button (UsBanner *self, const char *label, const char *action,
                           const char *target);

/* The same, for a button before that one. */
void us_banner_set_other_button (UsBanner *self, const char *label, const char *action,
                                 const char *target);

/* Makes that the button "Why?", which asks @command. */
void us_banner_set_question (UsBanner *self, const char *command);
