#include "us-refusals.h"
#include "us-legacy.h"
#include "us-list.h"
#include "us-text.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  LIMIT_FILES,
  LIMIT_NETWORK,
  LIMIT_PORTS,
  LIMIT_NATIVE,
  LIMIT_CODE,
  LIMIT_TRACING,
  LIMIT_RUNTIME,
  N_LIMITS
} Limit;

/* The names are those that unsend:refuse/2 takes. */
static const struct
{
  const char *name;
  const char *reason;
} limits[N_LIMITS] = {
  [LIMIT_FILES] = { "files", N_ ("a program under Unsend can use only ordinary files") },
  [LIMIT_NETWORK] = { "network", N_ ("Unsend simulates only the sockets of gen_tcp and gen_udp") },
  [LIMIT_PORTS] = { "ports", N_ ("a program under Unsend does not reach the operating system") },
  [LIMIT_NATIVE] = { "native", N_ ("Unsend cannot run native code (NIFs and drivers)") },
  [LIMIT_CODE] = { "code", N_ ("Unsend runs a module’s forms, and has no BEAM instructions") },
  [LIMIT_TRACING] = { "tracing", N_ ("Unsend does not simulate this kind of tracing") },
  [LIMIT_RUNTIME] = { "runtime", N_ ("Unsend does not simulate this part of the runtime") },
};

typedef struct
{
  UsEffect effect;
  Limit limit;
} Refusal;

static UsTerm
refuse (UsAction *action, const char *what, Limit limit)
{
  /* Translators: a call such as os:set_signal/2, then the reason. */
  return us_action_refuse (action, _ ("%s is not supported: %s"), what, _ (limits[limit].reason));
}

UsTerm
us_refuse_call (UsAction *action, const char *argument)
{
  const UsBif *bif = us_action_get_bif (action);
  g_autofree char *what =
      g_strdup_printf ("%s:%s/%u (%s)", bif->module, bif->name, bif->arity, argument);

  return refuse (action, what, LIMIT_RUNTIME);
}

static gboolean
has_priority (UsTerm options)
{
  US_FOR_EACH (option, options)
    if (option == US_ATOM ("priority"))
      return TRUE;
  return FALSE;
}

UsTerm
us_refuse_options (UsAction *action, UsTerm options)
{
  gboolean priority = has_priority (options);

  /* A spawn has the options of its link and monitor inside its own. */
  US_FOR_EACH (option, options)
    if (us_is_record (option, US_ATOM ("link"), 2) || us_is_record (option, US_ATOM ("monitor"), 2))
      priority |= has_priority (us_tuple_get (option, 1));
  return priority && us_otp_release >= 28 ? us_refuse_call (action, "priority")
                                          : us_action_badarg (action);
}

UsTerm
us_refuse_file (UsAction *action, const char *path)
{
  g_autofree char *what = g_strdup_printf ("file:open/2 (%s)", path);

  return refuse (action, what, LIMIT_FILES);
}

static gboolean is_former (const UsBif *bif);

UsTerm
us_refuse_bif (UsAction *action, const UsBif *bif)
{
  g_autofree char *what = g_strdup_printf ("%s:%s/%u", bif->module, bif->name, bif->arity);

  if (is_former (bif))
    return us_action_refuse (
        action,
        _ ("%s is not supported in a session that Unsend 0.2 saved. Open the sources to go on."),
        what);
  return refuse (action, what, ((const Refusal *)bif->effect)->limit);
}

static UsTerm
refuse_listed (UsAction *action, const UsTerm *args)
{
  return us_refuse_bif (action, us_action_get_bif (action));
}

static UsTerm
unsend_refuse (UsAction *action, const UsTerm *args)
{
  g_autoptr (GString) what = g_string_new (NULL);

  if (us_chardata_append (what, args[1]))
    for (Limit limit = 0; limit < N_LIMITS; limit++)
      if (args[0] == us_atom (limits[limit].name))
        return refuse (action, what->str, limit);
  return us_action_badarg (action);
}

#define REFUSAL(limit) (&(const Refusal){ { US_KIND_INPUT, refuse_listed }, LIMIT_##limit })

/* A mock may take the place of any but those of module erlang. */
#define REFUSE(limit, module, name, arity)                                                         \
  {                                                                                                \
    module, name, arity, NULL, REFUSAL (limit), .replaceable = TRUE                                \
  }
#define REFUSE_BIF(limit, name, arity)                                                             \
  {                                                                                                \
    "erlang", name, arity, NULL, REFUSAL (limit)                                                   \
  }

static const UsBif bifs[] = {
  { "unsend", "refuse", 2, NULL, US_EFFECT (INPUT, unsend_refuse) },

  REFUSE (NETWORK, "gen_sctp", "open", 0),
  REFUSE (NETWORK, "gen_sctp", "open", 1),
  REFUSE (NETWORK, "gen_sctp", "open", 2),
  REFUSE (NETWORK, "socket", "open", 1),
  REFUSE (NETWORK, "socket", "open", 2),
  REFUSE (NETWORK, "socket", "open", 3),
  REFUSE (NETWORK, "socket", "open", 4),

  REFUSE (PORTS, "os", "set_signal", 2),

  REFUSE_BIF (NATIVE, "load_nif", 2),
  REFUSE (NATIVE, "erl_ddll", "load", 2),
  REFUSE (NATIVE, "erl_ddll", "load_driver", 2),
  REFUSE (NATIVE, "erl_ddll", "try_load", 3),

  REFUSE_BIF (CODE, "prepare_loading", 2),

  REFUSE_BIF (TRACING, "seq_trace", 2),
  REFUSE_BIF (TRACING, "system_profile", 2),

  REFUSE_BIF (RUNTIME, "process_flag", 3),
  REFUSE_BIF (RUNTIME, "process_display", 2),
  REFUSE (RUNTIME, "init", "restart", 0),
  REFUSE (RUNTIME, "init", "restart", 1),
  REFUSE (RUNTIME, "init", "reboot", 0),
};

/* What the modules of 0.2 cannot do, and today's can. */
static const UsBif former_bifs[] = {
  REFUSE_BIF (TRACING, "system_monitor", 1),
  REFUSE_BIF (TRACING, "system_monitor", 2),
  REFUSE_BIF (TRACING, "trace", 3),
  REFUSE_BIF (TRACING, "trace_pattern", 2),
  REFUSE_BIF (TRACING, "trace_pattern", 3),
  REFUSE_BIF (TRACING, "trace_info", 2),
  REFUSE_BIF (TRACING, "trace_delivered", 1),
  REFUSE_BIF (TRACING, "suspend_process", 1),
  REFUSE_BIF (TRACING, "suspend_process", 2),
  REFUSE_BIF (TRACING, "resume_process", 1),
  REFUSE (TRACING, "trace", "session_create", 3),
  REFUSE (TRACING, "dbg", "tracer", 0),
  REFUSE (TRACING, "dbg", "tracer", 2),
  REFUSE_BIF (RUNTIME, "memory", 0),
  REFUSE_BIF (RUNTIME, "memory", 1),
  REFUSE_BIF (PORTS, "open_port", 2),
  REFUSE (PORTS, "os", "cmd", 1),
  REFUSE (PORTS, "os", "cmd", 2),
  REFUSE (NETWORK, "gen_tcp", "connect", 2),
  REFUSE (NETWORK, "gen_tcp", "connect", 3),
  REFUSE (NETWORK, "gen_tcp", "connect", 4),
  REFUSE (NETWORK, "gen_tcp", "listen", 2),
  REFUSE (NETWORK, "gen_udp", "open", 1),
  REFUSE (NETWORK, "gen_udp", "open", 2),
  REFUSE (NETWORK, "ssl", "start", 0),
  REFUSE (NETWORK, "ssl", "connect", 2),
  REFUSE (NETWORK, "ssl", "connect", 3),
  REFUSE (NETWORK, "ssl", "connect", 4),
  REFUSE (NETWORK, "ssl", "listen", 2),
  REFUSE (NETWORK, "inet", "getaddr", 2),
  REFUSE (NETWORK, "inet", "getaddr", 3),
  REFUSE (NETWORK, "inet", "getaddrs", 2),
  REFUSE (NETWORK, "inet", "getaddrs", 3),
  REFUSE (NETWORK, "inet", "gethostbyname", 1),
  REFUSE (NETWORK, "inet", "gethostbyname", 2),
  REFUSE (NETWORK, "inet", "gethostbyname", 3),
  REFUSE (NETWORK, "inet", "gethostbyaddr", 1),
  REFUSE (NETWORK, "inet", "gethostbyaddr", 2),
  REFUSE (NETWORK, "inet", "getifaddrs", 0),
  REFUSE (NETWORK, "httpc", "request", 1),
  REFUSE (NETWORK, "httpc", "request", 2),
  REFUSE (NETWORK, "httpc", "request", 4),
  REFUSE (NETWORK, "httpc", "request", 5),
  REFUSE (FILES, "file", "write_file", 2),
  REFUSE (FILES, "file", "write_file", 3),
  REFUSE (FILES, "file", "delete", 1),
  REFUSE (FILES, "file", "delete", 2),
  REFUSE (FILES, "file", "rename", 2),
  REFUSE (FILES, "file", "make_dir", 1),
  REFUSE (FILES, "file", "del_dir", 1),
  REFUSE (FILES, "file", "del_dir_r", 1),
  REFUSE (FILES, "file", "make_link", 2),
  REFUSE (FILES, "file", "make_symlink", 2),
  REFUSE (FILES, "file", "write_file_info", 2),
  REFUSE (FILES, "file", "write_file_info", 3),
  REFUSE (FILES, "file", "set_cwd", 1),
  REFUSE (FILES, "dets", "open_file", 1),
  REFUSE (FILES, "dets", "open_file", 2),
  REFUSE (FILES, "disk_log", "open", 1),
  REFUSE (FILES, "ets", "tab2file", 2),
  REFUSE (FILES, "ets", "tab2file", 3),
  REFUSE (FILES, "ets", "file2tab", 1),
  REFUSE (FILES, "ets", "file2tab", 2),
  REFUSE (FILES, "mnesia", "start", 0),
  REFUSE (FILES, "mnesia", "start", 1),
  REFUSE (FILES, "mnesia", "create_schema", 1),
  REFUSE_BIF (RUNTIME, "disconnect_node", 1),
  REFUSE (RUNTIME, "net_kernel", "disconnect", 1),
};

static gboolean
is_former (const UsBif *bif)
{
  for (gsize i = 0; i < G_N_ELEMENTS (former_bifs); i++)
    if (bif == &former_bifs[i])
      return TRUE;
  return FALSE;
}

void
us_refusals_install_former (UsCode *code)
{
  if (us_legacy_applies (code, US_LEGACY_MODULES_OF_0_2))
    us_code_add_bifs (code, former_bifs, G_N_ELEMENTS (former_bifs));
}

void
us_refusals_install (UsCode *code)
{
  us_code_add_bifs (code, bifs, G_N_ELEMENTS (bifs));
}
