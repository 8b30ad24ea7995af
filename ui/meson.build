ui_sources = files(
  'us-examples.c',
)

ui = declare_dependency(
  sources: ui_sources,
  include_directories: include_directories('.'),
  dependencies: [engine, ui_libraries],
)
