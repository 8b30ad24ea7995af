test('cli', python, args: files('test_cli.py'), depends: unsend_cli, kwargs: cli_test)
test('examples', python, args: files('test_examples.py'), depends: unsend_cli, kwargs: cli_test)
test('limits', python, args: files('test_limits.py'), depends: unsend_cli, kwargs: cli_test)
test('variants', python, args: files('test_variants.py'), depends: unsend_cli, kwargs: cli_test)
