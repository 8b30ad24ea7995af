shared_module('loop-meter', 'loop-meter.c',
  dependencies: dependency('glib-2.0', include_type: 'system'),
)
