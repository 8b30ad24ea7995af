#pragma once

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

/* The bar that finds text in a source view. */
#define US_TYPE_CODE_SEARCH (us_code_search_get_type ())
G_DECLARE_FINAL_TYPE (UsCodeSearch, us_code_search, US, CODE_SEARCH, AdwBin)

/* Shows the bar and gives it the focus. @view must outlive it. */
void us_code_search_start (UsCodeSearch *self, GtkSourceView *view);
