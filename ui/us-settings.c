#include "us-settings.h"

#include "us-config.h"
#include "us-install.h"

static GSettings *
open_settings (void)
{
  g_autofree char *folder = us_install_get_path ("glib-2.0/schemas");
  g_autoptr (GError) error = NULL;
  g_autoptr (GSettingsSchema) schema = NULL;
  g_autoptr (GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory (folder, NULL, TRUE, &error);

  if (source == NULL)
    g_error ("%s", error->message);
  schema = g_settings_schema_source_lookup (source, US_APP_ID, FALSE);
  return g_settings_new_full (schema, NULL, NULL);
}

GSettings *
us_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    settings = open_settings ();
  return settings;
}
