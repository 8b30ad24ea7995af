engine_sources += files(
  'us-beam.c',
  'us-loader-atoms.c',
  'us-loader-beam.c',
  'us-loader-config.c',
  'us-loader-elixir.c',
  'us-loader-inspector.c',
  'us-loader-layout.c',
  'us-loader-packages.c',
  'us-loader-setup.c',
  'us-loader.c',
  'us-transform.c',
  'us-typed.c',
)
