#pragma once
#include "us-term.h"

/* Gives out the numbers of processes or of messages, and finds an index by its number. The user's
 * count from 0 and the system's from US_SYSTEM_BASE. A log may leave gaps of any size. */
typedef struct
{
  guint32 next[2]; /* the user's, then the system's */
  GPtrArray *pages[2];
} UsNumbers;

#define US_NO_INDEX G_MAXUINT32

void us_numbers_init (UsNumbers *self);
void us_numbers_clear (UsNumbers *self);

guint32 us_numbers_find (const UsNumbers *self, guint32 number);

/* Later numbers come after @number. */
void us_numbers_add (UsNumbers *self, guint32 number, guint32 index);

/* With @reuse, the number is given out again if it was the last. */
void us_numbers_remove (UsNumbers *self, guint32 number, gboolean reuse);
