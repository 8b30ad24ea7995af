test('while', python, args: files('test_while.py'), depends: unsend_cli, kwargs: cli_test)
