project('unsend', 'c',
  version: '0.3.0',
  meson_version: '>= 1.0.0',
  # The engine goes into programs only, and reaches its thread's heap faster without -fPIC.
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized',
    'b_staticpic=false'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

app_id = 'org.unsend.Unsend'
datadir = get_option('datadir')

config = configuration_data()
config.set_quoted('US_APP_ID', app_id)
config.set_quoted('US_VERSION', meson.project_version())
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

ui_libraries = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system', required: get_option('gui')),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system',
    required: get_option('gui')),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system',
    required: get_option('gui')),
]
gui = true
foreach library : ui_libraries
  gui = gui and library.found()
endforeach

subdir('po')
subdir('data')
subdir('resources')
subdir('engine')
if gui
  subdir('ui')
endif
subdir('app')
if get_option('tests')
  subdir('tests')
endif
