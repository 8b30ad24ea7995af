engine_sources += files(
  'us-install.c',
)
