engine_sources += files(
  'us-bif-local.c',
  'us-calls.c',
  'us-code.c',
  'us-exception.c',
  'us-frame.c',
  'us-interpreter.c',
  'us-machine.c',
  'us-operations.c',
  'us-stack.c',
)
