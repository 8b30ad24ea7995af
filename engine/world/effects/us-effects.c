#include "us-effects.h"
#include "us-disk.h"
#include "us-ets.h"
#include "us-input.h"
#include "us-monitors.h"
#include "us-nodes.h"
#include "us-os-commands.h"
#include "us-ports.h"
#include "us-real-files.h"
#include "us-refusals.h"
#include "us-services.h"
#include "us-shared.h"
#include "us-tracing.h"
#include "us-while-effects.h"
#include "us-world-bifs.h"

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
  us_random_install (code);
  us_native_install (code);
  us_usage_install (code);
  us_tracing_install (code);
  us_nodes_install (code);
  us_node_connections_install (code);
  us_node_stop_install (code);
  us_services_install (code);
  us_console_install (code);
  us_ets_install (code);
  us_persistent_term_install (code);
  us_atomics_install (code);
  us_ports_install (code);
  us_while_install (code);
  us_environment_install (code);
  us_real_files_install (code);
  us_disk_names_install (code);
  us_disk_handles_install (code);
  us_disk_info_install (code);
  us_prim_buffer_install (code);
  us_os_commands_install (code);
  us_modules_install (code);
  us_loaded_install (code);
  us_hot_code_install (code);
  us_old_code_install (code);
  us_atoms_install (code);
  us_refusals_install (code);
}
