engine_sources += files(
  'us-causes.c',
  'us-cell.c',
  'us-history.c',
  'us-ids.c',
  'us-links.c',
)
