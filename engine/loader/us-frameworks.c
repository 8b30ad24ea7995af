#include "us-frameworks.h"

const UsFramework us_frameworks[] = {
  { "ct",
    { "unsend_ct", "unsend_ct_case", "unsend_ct_config", "unsend_ct_hooks", "unsend_ct_spec" },
    "COMMON_TEST",
    "ct_opts",
    "_SUITE$" },
  { "eunit", { "unsend_eunit" }, "EUNIT", "eunit_opts", "" },
  { "exunit", { "unsend_exunit" }, "TEST", NULL, "", TRUE },
  { NULL },
};

gboolean
us_is_runner_module (const char *module)
{
  /* This is asked of each event of a run. */
  if (!g_str_has_prefix (module, "unsend_"))
    return FALSE;
  for (const UsFramework *framework = us_frameworks; framework->name != NULL; framework++)
    if (g_strv_contains (framework->modules, module))
      return TRUE;
  return g_str_equal (module, US_TEST_MODULE);
}
