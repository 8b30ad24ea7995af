#pragma once
#include "us-claims.h"
#include "us-plan.h"

/* Makes each different run of a program once, in memory that follows the length of one run.
 *
 * It is a depth-first search with source sets and sleep sets (Abdulla, Aronis, Jonsson and Sagonas,
 * "Optimal dynamic partial order reduction", 2014), over paths, in which sends commute and a
 * receive chooses its message as in Must (Enea, Giannakopoulou, Kokologiannakis and Majumdar,
 * 2024). */
typedef struct _UsExhaustive UsExhaustive;

/* @path: empty, and not used by others until this is freed. @n_shards: 0 or 1 for the whole. */
UsExhaustive *us_exhaustive_new (UsPath *path, guint shard, guint n_shards);
void us_exhaustive_free (UsExhaustive *self);

/* The shards that are jobs of one machine then deal out their parts by who is free.
 * @pass: the same for just those searches of theirs that make the same runs */
void us_exhaustive_share (UsExhaustive *self, UsClaims *claims, guint64 pass);

/* Has the first run go the way of @plan (borrowed), as far as the search's rules allow. */
void us_exhaustive_begin_with (UsExhaustive *self, const UsPlan *plan);

/* Whether the run on the path is that of this plan, or goes on from its end. */
gboolean us_exhaustive_has_retraced (const UsExhaustive *self);

/* Leaves the next run on the path. Returns: FALSE when there is none, when the path is paused, or
 * with @error. */
gboolean us_exhaustive_next (UsExhaustive *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsExhaustive, us_exhaustive_free)
