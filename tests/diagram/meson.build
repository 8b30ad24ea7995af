test('diagram', executable('test-diagram', 'test-diagram.c', dependencies: engine),
  kwargs: engine_test,
)
