engine_resources = []

engine_resources += gnome.compile_resources('us-erlang-resources', 'erlang/erlang.gresource.xml',
  source_dir: 'erlang',
  c_name: 'us_erlang',
)
