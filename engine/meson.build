engine_libraries = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('gmp', include_type: 'system'),
  dependency('libpcre2-8', version: '>= 10.40', include_type: 'system'),
  dependency('md4c', include_type: 'system'),
  dependency('libcrypto', version: '>= 3.0', include_type: 'system'),
  dependency('zlib', include_type: 'system'),
  dependency('pangocairo', version: '>= 1.50', include_type: 'system'),
  cc.find_library('m'),
]

# Lowest first. Each layer's meson.build adds to engine_sources.
layers = [
  'term',
  'vm',
  'vm/bifs',
  'native',
  'erlang/syntax',
  'erlang/check',
  'erlang/compiler',
  'project',
  'loader',
  'while',
  'history',
  'world/state',
  'world/moves',
  'world/action',
  'world/effects',
  'world/schedule',
  'world',
  'explain',
  'explain/origin',
  'log/follow',
  'log/cauder',
  'log/saved',
  'log/recording',
  'languages',
  'search',
  'diagram',
  'session/request',
  'session/program',
  'session/lesson',
  'session/state',
  'session/testing',
  'session/commands',
  'session',
]

engine_sources = []
foreach layer : layers
  subdir(layer)
endforeach

engine_includes = include_directories('..', layers)
engine_library = static_library('unsend-engine', engine_sources, engine_resources,
  include_directories: engine_includes,
  dependencies: engine_libraries,
)
engine = declare_dependency(
  link_whole: engine_library,
  include_directories: engine_includes,
  dependencies: engine_libraries,
)
