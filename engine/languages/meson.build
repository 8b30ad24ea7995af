engine_sources += files(
  'us-beam-language.c',
  'us-elixir-language.c',
  'us-elixir-naming.c',
  'us-erlang-language.c',
  'us-erlang-naming.c',
  'us-languages.c',
  'us-while-language.c',
  'us-while-reading.c',
  'us-while-values.c',
)
