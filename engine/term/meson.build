engine_sources += files(
  'us-error.c',
)
