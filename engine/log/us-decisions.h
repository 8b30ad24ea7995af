#pragma once
#include "us-schedule.h"

/* The letters of a schedule's decisions; docs/file-format.md explains them. Saved files hold them,
 * so a letter never changes its meaning. A number comes before its letter. */
typedef enum
{
  /* Each of these is one event. */
  US_DO_SPAWN = 'p',
  US_DO_ADOPT = 'j',
  US_DO_SEND = 's',
  US_DO_RECEIVE = 'r',
  US_DO_TIME_OUT = 't',
  US_DO_EXIT = 'x',
  US_DO_OUTPUT = 'o',
  US_DO_ACTION = 'a',
  US_DO_INPUT = 'i',
  US_DO_SUBSTITUTE = 'u',
  US_DO_SKIP = 'n',
  US_DO_RECORDED_CALL = 'c',
  US_DO_DELIVER = 'd',
  US_DO_FIRE = 'f',
  US_DO_POST = 'm',
  US_DO_KILL = 'k',
  US_DO_BE_INSPECTED = 'l',
  US_DO_EDIT = 'e',

  /* These two hold from now on. */
  US_SET_PROCESS = 'P',
  US_SET_TIME = 'T',

  /* The rest are for the next event. */
  US_SET_NUMBER = 'N',
  US_SET_SIGNAL = 'S',
  US_SET_POSITION = 'W',
  US_SET_FAILS = 'F',
  US_SET_PRINTS = 'O',
} UsLetter;

struct _UsSchedule
{
  JsonObject *json;
  UsTerm node;
  guint32 first_process;
  guint32 length;
  gboolean too_large; /* one of its terms could not be written */
};

/* The annotations of an event whose result a recording replaced, and of one whose call it did not
 * make at all. That of a recorded call is how many intercepted calls its process declined since its
 * last event. */
#define US_SKIPPED US_ATOM ("skipped")
#define US_SUBSTITUTED US_ATOM ("substituted")
