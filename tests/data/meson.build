test('installation', python,
  args: [files('test_installation.py'), meson.project_build_root()],
  suite: 'data', env: test_environment, timeout: 180,
)
