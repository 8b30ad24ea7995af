#pragma once
#include "us-action.h"

/* Monitors and aliases. A process's `watching` has, for each reference, a tuple of these: */
typedef enum
{
  US_WATCH_TARGET, /* a pid or a port; `gone` if there was nobody to watch; `none` for a mere alias
                    */
  US_WATCH_TYPE,   /* process, port or time_offset */
  US_WATCH_ITEM,   /* what the message calls the target */
  US_WATCH_TAG,
  US_WATCH_ALIAS, /* false, or when it stops being one: as the options of monitor and alias say */
} UsWatchField;

/* Borrowed terms; US_NONE for the default. */
typedef struct
{
  UsTerm tag;
  UsTerm alias;
} UsMonitorOptions;

void us_monitors_install (UsCode *code);
gboolean us_monitor_parse_options (UsTerm list, UsMonitorOptions *options);

/* @item: (transfer full). Returns: (transfer full): the monitor's reference. */
UsTerm us_action_monitor (UsAction *self, UsProcess *target, UsTerm item,
                          const UsMonitorOptions *options);

/* Whether the monitor @ref of @watcher has neither fired nor been removed. */
gboolean us_action_is_monitoring (UsAction *self, UsProcess *watcher, UsTerm ref);

/* A signal of kind DOWN or ALIAS reaches the action's process.
 * Returns: (transfer full): the message that it becomes, or US_NONE. */
UsTerm us_action_take_down (UsAction *self, const UsSignal *signal);
UsTerm us_action_take_alias_message (UsAction *self, const UsSignal *signal);
