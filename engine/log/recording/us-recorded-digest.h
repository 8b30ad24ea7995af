/* The hash of a whole term that unsend_digest.erl computes on the BEAM. A recording has it in place
 * of each message, and of the arguments of spawns and of calls on shared memory. */
#pragma once
#include "us-term.h"

typedef struct _UsDigester UsDigester;

/* @originals: (transfer none): maps the replay's references and pids to the BEAM's, where they
 * differ */
UsDigester *us_digester_new (GHashTable *originals);
void us_digester_free (UsDigester *self);

/* @term may be the replay's or the recording's. */
guint32 us_digester_hash (UsDigester *self, UsTerm term);

/* Whether the replay's @term stands for one that had @digest on the BEAM. */
gboolean us_digester_check (UsDigester *self, UsTerm term, guint32 digest);

/* The digest of a message, from that of its send to the process with the number @target. */
guint32 us_digest_remove_target (guint32 digest, guint32 target);
