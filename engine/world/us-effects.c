#include "us-effects.h"
#include "us-monitors.h"

void
us_world_install_bifs (UsCode *code)
{
  us_send_install (code);
  us_spawn_install (code);
  us_registry_install (code);
  us_link_install (code);
  us_monitors_install (code);
  us_flags_install (code);
  us_process_info_install (code);
  us_timers_install (code);
  us_nodes_install (code);
  us_console_install (code);
}
