#pragma once
#include "us-move.h"

/* Cuts to come back to: those that moves have left, and those that the user has marked. */
typedef struct _UsPlaces
{
  GQueue behind;        /* of UsCut, the latest first */
  GQueue ahead;         /* those that `undo` has left */
  gconstpointer burst;  /* what the latest move was, if it glides */
  GPtrArray *bookmarks; /* of UsBookmark */
  guint last_bookmark;
  gboolean unsaved; /* the bookmarks have changed since the session was saved or opened */
} UsPlaces;

typedef struct
{
  guint id;
  char *note;
  guint done; /* how many events were */
  UsCut *cut;
} UsBookmark;

UsPlaces *us_places_new (void);
void us_places_free (UsPlaces *self);

/* A move has left @cut (transfer full). Moves in a row with the same @burst, unless that is NULL,
 * are undone as one. */
void us_places_leave (UsPlaces *self, UsCut *cut, gconstpointer burst);

/* @cut: (transfer full) */
UsBookmark *us_places_add_bookmark (UsPlaces *self, UsCut *cut, const char *note, guint done);
