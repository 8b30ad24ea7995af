test('elixir', python, args: files('test_elixir.py'), depends: unsend_cli, kwargs: cli_test)
