engine_sources += files(
  'us-fingerprint.c',
  'us-follow.c',
)
