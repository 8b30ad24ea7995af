engine_sources += files(
  'us-install.c',
  'us-options.c',
)
