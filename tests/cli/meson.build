test('cli', python, args: files('test_cli.py'), depends: unsend_cli, kwargs: cli_test)
test('examples', python, args: files('test_examples.py'), depends: unsend_cli, kwargs: cli_test)
