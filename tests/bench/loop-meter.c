/* Preloaded into the window, this measures each turn of its main loop: the time from one wait for
 * events to the next. It appends "CPU CLOCK", in microseconds, to the file $UNSEND_LOOP_LOG. */

#include <glib.h>
#include <stdio.h>
#include <time.h>

static FILE *log_file;
static gint64 woke_cpu;
static gint64 woke_clock;

static gint64
get_cpu_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

static int
measure_and_poll (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  if (woke_clock != 0)
    (void)dprintf (fileno (log_file), "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n",
                   get_cpu_time () - woke_cpu, g_get_monotonic_time () - woke_clock);
  result = g_poll (fds, n_fds, timeout);
  woke_cpu = get_cpu_time ();
  woke_clock = g_get_monotonic_time ();
  return result;
}

__attribute__ ((constructor)) static void
install (void)
{
  const char *path = g_getenv ("UNSEND_LOOP_LOG");

  if (path != NULL && (log_file = fopen (path, "ae")) != NULL)
    g_main_context_set_poll_func (NULL, measure_and_poll);

  /* Programs that the window starts are not to be measured. */
  g_unsetenv ("LD_PRELOAD");
}
