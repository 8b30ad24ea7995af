engine_sources += files(
)

# ETS and other shared memory, input, and what is refused.
engine_sources += files(
  'us-atomics.c',
  'us-ets-info.c',
  'us-ets-keys.c',
  'us-ets-select.c',
  'us-ets-walk.c',
  'us-ets.c',
  'us-input-environment.c',
  'us-input-files.c',
  'us-input-modules.c',
  'us-match-compile.c',
  'us-match-spec.c',
  'us-persistent-term.c',
  'us-refusals.c',
)
