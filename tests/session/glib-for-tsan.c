/* GLib is not built with ThreadSanitizer, which therefore sees none of its locks. The linker puts
 * these wrappers around our calls. A queue orders only what was done before an item was pushed with
 * what is done after that item is popped, so any other sharing is still reported. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
#define WRAPPER(type, name, ...)                                                                   \
  type __real_##name (__VA_ARGS__);                                                                \
  type __wrap_##name (__VA_ARGS__);                                                                \
  type __wrap_##name (__VA_ARGS__)

const char *__tsan_default_suppressions (void);

/* What these libraries allocate and copy for themselves is under their own locks. */
const char *
__tsan_default_suppressions (void)
{
  return "called_from_lib:libglib-2.0.so\n"
         "called_from_lib:libgobject-2.0.so\n";
}

static gpointer
acquire (gpointer item)
{
  if (item != NULL)
    __tsan_acquire (item);
  return item;
}

WRAPPER (void, g_async_queue_push, GAsyncQueue *queue, gpointer item)
{
  __tsan_release (item);
  __real_g_async_queue_push (queue, item);
}

WRAPPER (gpointer, g_async_queue_pop, GAsyncQueue *queue)
{
  return acquire (__real_g_async_queue_pop (queue));
}

WRAPPER (gpointer, g_async_queue_try_pop, GAsyncQueue *queue)
{
  return acquire (__real_g_async_queue_try_pop (queue));
}

WRAPPER (void, g_mutex_lock, GMutex *mutex)
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

WRAPPER (void, g_mutex_unlock, GMutex *mutex)
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

WRAPPER (gboolean, g_once_init_enter, void *location)
{
  gboolean is_first = __real_g_once_init_enter (location);

  __tsan_acquire (location);
  return is_first;
}

WRAPPER (void, g_once_init_leave, void *location, gsize result)
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
