world_tests = files('fixture.c', 'model.c', 'state.c', 'test-causality.c')

test('causality', executable('test-causality', world_tests, dependencies: engine),
  kwargs: engine_test)
