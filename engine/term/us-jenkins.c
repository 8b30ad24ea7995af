#include "us-jenkins.h"
#include "us-bits.h"
#include "us-number.h"

#include <string.h>

#define BLOCK_SIZE 12

static inline void
stir (guint32 state[3])
{
  static const guint shifts[3][3] = { { 13, 8, 13 }, { 12, 16, 5 }, { 3, 10, 15 } };

  for (guint i = 0; i < G_N_ELEMENTS (shifts); i++)
    {
      state[0] = (state[0] - state[1] - state[2]) ^ state[2] >> shifts[i][0];
      state[1] = (state[1] - state[2] - state[0]) ^ state[0] << shifts[i][1];
      state[2] = (state[2] - state[0] - state[1]) ^ state[1] >> shifts[i][2];
    }
}

guint32
us_jenkins_mix (guint32 hash, guint32 first, guint32 second, guint salt)
{
  guint32 state[3] = { first + salt * US_GOLDEN_RATIO, second + salt * US_GOLDEN_RATIO, hash };

  stir (state);
  return state[2];
}

static guint32
mix_bytes (guint32 hash, const guint8 *bytes, gsize size)
{
  guint32 state[3] = { US_GOLDEN_RATIO, US_GOLDEN_RATIO, hash };

  for (gsize done = 0; done <= size; done += BLOCK_SIZE)
    {
      guint32 block[3] = { 0 };

      memcpy (block, bytes + done, MIN (size - done, BLOCK_SIZE));
      state[0] += GUINT32_FROM_LE (block[0]);
      state[1] += GUINT32_FROM_LE (block[1]);

      /* The last block is short, and holds the size too. */
      state[2] += size - done < BLOCK_SIZE ? (GUINT32_FROM_LE (block[2]) << 8) + size
                                           : GUINT32_FROM_LE (block[2]);
      stir (state);
    }
  return state[2];
}

guint32
us_jenkins_mix_bits (guint32 hash, UsTerm bits)
{
  hash += 13 * US_GOLDEN_RATIO;
  if (us_bits_size (bits) > 0)
    hash = mix_bytes (hash, us_binary_data (bits), us_binary_size (bits));
  return us_is_binary (bits)
             ? hash
             : us_jenkins_mix (hash, us_bits_size (bits) % 8, us_bits_get_odd (bits), 15);
}

guint32
us_jenkins_mix_limbs (guint32 hash, UsTerm integer)
{
  UsIntegerView view;
  mpz_srcptr value = us_integer_view (integer, &view);
  const mp_limb_t *limbs = mpz_limbs_read (value);

  for (gsize i = 0; i < mpz_size (value); i++)
    hash = us_jenkins_mix (hash, limbs[i], limbs[i] >> 32, mpz_sgn (value) < 0 ? 10 : 11);
  return hash;
}
