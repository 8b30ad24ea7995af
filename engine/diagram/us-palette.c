#include "us-palette.h"

#include <math.h>

static const UsPalette light_palette = {
  .paper = 0xffffff,
  .ink = 0x2e2e33,
  .accent = 0x1c71d8,
  .danger = 0xc01c28,
  .warning = 0xe5a50a,
  .processes = { 0x1c71d8, 0xc64600, 0x1a8a55, 0x9141ac, 0x0e8291, 0xc2307e, 0x8a6d00, 0x865e3c },
};

static const UsPalette dark_palette = {
  .paper = 0x1e1e1e,
  .ink = 0xeeeeec,
  .accent = 0x78aeed,
  .danger = 0xff7b63,
  .warning = 0xf8e45c,
  .processes = { 0x78aeed, 0xffa348, 0x57e389, 0xdc8add, 0x5bc8d8, 0xf785bb, 0xf5d93f, 0xcdab8f },
};

UsPalette
us_palette_get (gboolean dark, gboolean high_contrast)
{
  UsPalette palette = dark ? dark_palette : light_palette;

  palette.faded = high_contrast ? 0.65 : 0.42;
  return palette;
}

UsColour
us_palette_get_process (const UsPalette *self, gint64 process)
{
  return self->processes[process % US_N_PROCESS_COLOURS];
}

UsColour
us_palette_tint (const UsPalette *self, UsColour colour, double strength)
{
  UsColour mixed = 0;

  for (int shift = 0; shift < 24; shift += 8)
    mixed |= (UsColour)lround ((colour >> shift & 0xff) * strength
                               + (self->paper >> shift & 0xff) * (1 - strength))
             << shift;
  return mixed;
}
