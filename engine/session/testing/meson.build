engine_sources += files(
  'us-junit.c',
  'us-test-plan.c',
  'us-test-pool.c',
  'us-test-results.c',
  'us-test-run.c',
)
