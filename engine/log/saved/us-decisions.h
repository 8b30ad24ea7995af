#pragma once
#include "us-schedule.h"

/* The letters of a schedule's decisions; docs/file-format.md explains them. Saved files hold them,
 * so a letter never changes its meaning. A number comes before its letter. */
typedef enum
{
  /* Each of these is one event. */
  US_DECIDE_SPAWN = 'p',
  US_DECIDE_ADOPT = 'j',
  US_DECIDE_SEND = 's',
  US_DECIDE_RECEIVE = 'r',
  US_DECIDE_TIME_OUT = 't',
  US_DECIDE_EXIT = 'x',
  US_DECIDE_OUTPUT = 'o',
  US_DECIDE_ACTION = 'a',
  US_DECIDE_INPUT = 'i',
  US_DECIDE_SUBSTITUTE = 'u',
  US_DECIDE_SKIP = 'n',
  US_DECIDE_RECORDED_CALL = 'c',
  US_DECIDE_DELIVER = 'd',
  US_DECIDE_FIRE = 'f',
  US_DECIDE_POST = 'm',
  US_DECIDE_KILL = 'k',
  US_DECIDE_BE_INSPECTED = 'l',
  US_DECIDE_EDIT = 'e',
  US_DECIDE_LOOKUP = 'g',
  US_DECIDE_FAULT = 'z',

  /* These two hold from now on. */
  US_SET_PROCESS = 'P',
  US_SET_TIME = 'T',

  /* The rest are for the next event. */
  US_SET_NUMBER = 'N',
  US_SET_SIGNAL = 'S',
  US_SET_POSITION = 'W',
  US_SET_FAILS = 'F',
  US_SET_PRINTS = 'O',
  US_SET_VARIANT = 'V',
} UsDecisionLetter;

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
