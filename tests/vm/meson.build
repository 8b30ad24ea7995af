test('vm',
  executable('test-vm',
    'test-vm.c', 'rig.c', 'test-library.c', 'test-limits.c', 'test-machine.c', 'test-snapshots.c',
    dependencies: engine,
  ),
  kwargs: engine_test,
)
