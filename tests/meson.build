# One folder to an area. Each test is in one suite:
#   engine   GTest programs, linked with the engine
#   cli      scripts that drive unsend-cli, which they find in $UNSEND_CLI
#   data     what is installed beside the programs, checked by its usual tools
#   window   scripts that drive the real window, which they find in $UNSEND

# Debian's own Python is the one that has the accessibility bindings.
python = find_program('/usr/bin/python3', 'python3')

test_environment = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LANGUAGE': '',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'PYTHONDONTWRITEBYTECODE': '1',
  'UNSEND': meson.project_build_root() / 'app' / 'unsend',
  'UNSEND_CLI': meson.project_build_root() / 'app' / 'unsend-cli',
  'UNSEND_SOURCE_DIR': meson.project_source_root(),
  'XDG_CACHE_HOME': meson.project_build_root() / 'cache',
})

engine_test = {'suite': 'engine', 'env': test_environment, 'timeout': 600}
cli_test = {'suite': 'cli', 'env': test_environment, 'timeout': 600}
window_test = {'suite': 'window', 'env': test_environment, 'timeout': 600, 'priority': 1}

areas = [
  'term',
  'vm',
  'erlang',
  'world',
  'log',
  'diagram',
  'session',
  'cli',
  'code',
  'while',
  'elixir',
  'lessons',
  'differential',
  'otp',
  'projects',
  'search',
  'explain',
  'testing',
  'fuzz',
  'tools',
]
foreach area : areas
  subdir(area)
endforeach
if gui
  subdir('window')
  subdir('data')
  subdir('bench')
endif
