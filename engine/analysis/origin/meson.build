engine_sources += files(
  'us-origin-data.c',
  'us-origin-events.c',
  'us-origin.c',
  'us-reel.c',
  'us-route.c',
)
