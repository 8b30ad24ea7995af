sanitizer_sources = []
sanitizer_arguments = []
if get_option('b_sanitize') == 'thread'
  sanitizer_sources += 'glib-for-tsan.c'
  foreach name : ['g_async_queue_push', 'g_async_queue_pop', 'g_async_queue_try_pop',
                  'g_mutex_lock', 'g_mutex_unlock', 'g_once_init_enter', 'g_once_init_leave']
    sanitizer_arguments += '-Wl,--wrap=' + name
  endforeach
endif

test('session',
  executable('test-session',
    'test-breakpoints.c',
    'test-engine.c',
    'test-monkey.c',
    'test-scripts.c',
    'test-session.c',
    sanitizer_sources,
    dependencies: engine,
    link_args: sanitizer_arguments,
  ),
  kwargs: engine_test,
)
