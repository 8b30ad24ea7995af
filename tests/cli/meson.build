test('cli', python, args: files('test_cli.py'), depends: unsend_cli, kwargs: cli_test)
