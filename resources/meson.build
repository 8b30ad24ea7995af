engine_resources = []

engine_resources += gnome.compile_resources('us-erlang-resources', 'erlang/erlang.gresource.xml',
  source_dir: 'erlang',
  c_name: 'us_erlang',
)

engine_resources += gnome.compile_resources('us-erlang-0-2-resources',
  'erlang-0.2/erlang.gresource.xml',
  source_dir: 'erlang-0.2',
  c_name: 'us_erlang_0_2',
)

engine_resources += gnome.compile_resources('us-build-resources', 'build/build.gresource.xml',
  source_dir: 'build',
  c_name: 'us_build',
)

engine_resources += gnome.compile_resources('us-elixir-resources', 'elixir/elixir.gresource.xml',
  source_dir: 'elixir',
  c_name: 'us_elixir',
)

engine_resources += gnome.compile_resources('us-recorder-resources',
  'recorder/recorder.gresource.xml',
  source_dir: 'recorder',
  c_name: 'us_recorder',
)

ui_resources = gnome.compile_resources('us-ui-resources', 'ui/ui.gresource.xml',
  source_dir: 'ui',
  c_name: 'us_ui',
)
