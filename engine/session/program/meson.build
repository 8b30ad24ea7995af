engine_sources += files(
  'us-code-index.c',
  'us-install.c',
  'us-options.c',
  'us-program-builder.c',
  'us-program-compiler.c',
  'us-program-entry.c',
  'us-program-sources.c',
  'us-program-tests.c',
  'us-program-worlds.c',
  'us-program.c',
  'us-saved-program.c',
  'us-test-name.c',
)
