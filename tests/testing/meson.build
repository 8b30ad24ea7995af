test('testing', python, args: files('test_testing.py'), depends: unsend_cli, kwargs: cli_test)
