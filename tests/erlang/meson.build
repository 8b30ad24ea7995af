test('erlang',
  executable('test-erlang',
    'test-erlang.c', 'sandbox.c', 'test-faults.c', 'test-forms.c', 'test-projects.c',
    'test-texts.c', 'test-transforms.c',
    dependencies: engine,
  ),
  kwargs: engine_test,
)
