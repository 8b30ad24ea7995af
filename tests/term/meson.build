test('term',
  executable('test-term',
    'main.c', 'sample.c', 'test-bits.c', 'test-external.c', 'test-map.c', 'test-number.c',
    'test-print.c', 'test-size.c',
    dependencies: engine,
  ),
  kwargs: engine_test,
)
