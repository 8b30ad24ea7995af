project('unsend', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

app_id = 'org.unsend.Unsend'
prefix = get_option('prefix')
pkgdatadir = prefix / get_option('datadir') / 'unsend'

config = configuration_data()
config.set_quoted('US_APP_ID', app_id)
config.set_quoted('US_VERSION', meson.project_version())
config.set_quoted('US_LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('US_PKGDATADIR', pkgdatadir)
configure_file(output: 'us-config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="unsend"',
  '-DG_LOG_DOMAIN="unsend"',
  # Callbacks and BIFs have fixed signatures, and tables leave their last fields at zero.
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  '-Wmissing-prototypes',
  language: 'c',
)

subdir('resources')
subdir('engine')
