test_world = executable('test-world',
  'brute-force.c', 'fixture.c', 'model.c', 'state.c', 'test-causality.c', 'test-search.c',
  'test-faults.c', 'test-stalls.c', 'test-transitions.c', 'test-variants.c',
  dependencies: engine,
)

foreach subject : ['causality', 'faults', 'search', 'transitions', 'variations']
  test(subject, test_world, args: ['-p', '/' + subject], kwargs: engine_test)
endforeach
