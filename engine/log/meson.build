engine_sources += files(
  'us-cauder-export.c',
  'us-cauder-follow.c',
  'us-cauder-log.c',
  'us-cauder-step.c',
  'us-follow.c',
  'us-position.c',
  'us-saved-cut.c',
  'us-saved-json.c',
  'us-saved-sources.c',
  'us-schedule-follow.c',
  'us-schedule.c',
  'us-session-file.c',
)
