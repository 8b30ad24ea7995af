/* Dates in universal time, to POSIX seconds and back. */
#include "us-pure.h"

#include <time.h>

static UsTerm
bif_posixtime_to_universaltime (UsCall *call, const UsTerm *args)
{
  time_t seconds = us_small_value (args[0]);
  struct tm parts;

  if (!us_is_small (args[0]) || gmtime_r (&seconds, &parts) == NULL)
    return us_call_badarg (call);
  return US_TUPLE (
      US_TUPLE (us_small ((gint64)parts.tm_year + 1900), us_small (parts.tm_mon + 1),
                us_small (parts.tm_mday)),
      US_TUPLE (us_small (parts.tm_hour), us_small (parts.tm_min), us_small (parts.tm_sec)));
}

static UsTerm
bif_universaltime_to_posixtime (UsCall *call, const UsTerm *args)
{
  static const int limits[6][2] = { { 1, G_MAXINT - 1 }, { 1, 12 }, { 1, 31 },
                                    { 0, 23 },           { 0, 59 }, { 0, 59 } };
  int fields[6];

  if (!us_is_tuple_of (args[0], 2))
    return us_call_badarg (call);
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      UsTerm triple = us_tuple_get (args[0], i / 3);

      if (!us_is_tuple_of (triple, 3)
          || !us_is_small_in (us_tuple_get (triple, i % 3), limits[i][0], limits[i][1]))
        return us_call_badarg (call);
      fields[i] = (int)us_small_value (us_tuple_get (triple, i % 3));
    }

  struct tm parts = { .tm_year = fields[0] - 1900,
                      .tm_mon = fields[1] - 1,
                      .tm_mday = fields[2],
                      .tm_hour = fields[3],
                      .tm_min = fields[4],
                      .tm_sec = fields[5] };
  time_t seconds = timegm (&parts);

  /* A day that its month lacks has moved to the next. */
  return parts.tm_mday == fields[2] ? us_small (seconds) : us_call_badarg (call);
}

static const UsBif bifs[] = {
  { "erlang", "posixtime_to_universaltime", 1, bif_posixtime_to_universaltime },
  { "erlang", "universaltime_to_posixtime", 1, bif_universaltime_to_posixtime },
};

US_DEFINE_BIF_TABLE (date, bifs);
