engine_sources += files(
  'us-junit.c',
  'us-test-plan-list.c',
  'us-test-plan-run.c',
  'us-test-plan.c',
  'us-test-pool.c',
  'us-test-results.c',
  'us-test-run.c',
  'us-test-start.c',
)
