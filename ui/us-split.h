#pragma once

#include <gtk/gtk.h>

/* Two children with a handle between them. Unlike GtkPaned's pixels, its share of the space suits
 * any window size. The share is remembered under the widget's name. */
#define US_TYPE_SPLIT (us_split_get_type ())
G_DECLARE_FINAL_TYPE (UsSplit, us_split, US, SPLIT, GtkWidget)

/* Gives @widget the space of every split around it, or hands that space back. */
void us_split_enlarge (GtkWidget *widget, gboolean enlarged);
