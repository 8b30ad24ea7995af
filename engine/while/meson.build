engine_sources += files(
  'us-while-compile.c',
  'us-while-expression.c',
  'us-while-listing.c',
  'us-while-parse.c',
  'us-while-scanner.c',
)
