#pragma once

#include "us-pages.h"
#include "us-pane.h"
#include "us-row.h"

/* A pane that shows one of the engine's lists. A subclass says which, and describes a row. */
#define US_TYPE_LIST_PANE (us_list_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (UsListPane, us_list_pane, US, LIST_PANE, UsPane)

/* Where a list scrolls to after a move. */
typedef enum
{
  US_FOLLOW_NOW, /* if it has such a line */
  US_FOLLOW_START,
  US_FOLLOW_END,
} UsFollow;

struct _UsListPaneClass
{
  UsPaneClass parent_class;

  /* What lists the rows: a fixed command, or else a function that calls us_list_pane_load (). */
  const char *command;
  void (*load) (UsListPane *self);

  GType item_type; /* of its rows; by default US_TYPE_REPLY */

  /* When to load again, besides US_CHANGE_RUN. */
  UsChange depends_on;

  /* What an empty list says; untranslated. */
  const char *placeholder;

  /* Optional: the offset of the COUNT in a UsStatusReply without which it has no tab. */
  glong counted_by;

  UsFollow follows;

  /* Whether the items are events: a click selects one, and the selected one is kept in view. */
  gboolean lists_events;

  void (*describe) (UsListPane *self, UsRow *row, const UsRowPlace *place);

  /* Optional. By default a click selects the item's "event". */
  void (*select) (UsListPane *self, UsReply *item);

  UsUnfoldFunc unfold; /* optional */
  gboolean starts_unfolded;

  /* Optional, for a list that the engine folds. */
  void (*set_unfolded) (UsListPane *self, UsReply *item, gboolean unfolded);

  /* Optional: names the entry whose text goes to the list's command as --matching; untranslated. */
  const char *search_label;

  /* Optional, for a pane with a search of its own. */
  void (*start_search) (UsListPane *self);
};

void us_list_pane_load (gpointer pane, UsCommandLine command);

/* Shows objects that the pane has put together. @items: (nullable) */
void us_list_pane_load_items (gpointer pane, GPtrArray *items);

/* Gives the focus to the pane's search. Returns: FALSE if it has none. */
gboolean us_list_pane_start_search (gpointer pane);

/* Loads again, after a change in the pane's own controls. */
void us_list_pane_reload (gpointer pane);

/* Scrolls to the item that the list's command finds with --find=@id. */
void us_list_pane_find (gpointer pane, gint64 id);

/* What the list says while it is empty, in place of its class's text. @text: (nullable) */
void us_list_pane_set_placeholder (gpointer pane, const char *text);

/* Gives the list a horizontal scrollbar whenever a row is too long for it. */
void us_list_pane_scroll_sideways (gpointer pane);
