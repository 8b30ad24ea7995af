test('fuzz',
  executable('test-fuzz', 'test-fuzz.c', 'targets.c', dependencies: engine),
  kwargs: engine_test,
)

if cc.get_id() == 'clang'
  executable('fuzz', 'fuzz.c', 'targets.c',
    dependencies: engine,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif
