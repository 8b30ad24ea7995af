#pragma once
#include "us-term.h"

/* Bob Jenkins's hash of 1996, from which the BEAM builds its own. */

#define US_GOLDEN_RATIO 0x9e3779b9U

/* Returns: @hash with two words mixed in. The BEAM salts each type of term with its own multiple of
 * the golden ratio. */
guint32 us_jenkins_mix (guint32 hash, guint32 first, guint32 second, guint salt);

guint32 us_jenkins_mix_bits (guint32 hash, UsTerm bits);

/* As for a big integer, whatever the size of @integer. */
guint32 us_jenkins_mix_limbs (guint32 hash, UsTerm integer);
