test('search', python, args: files('test_search.py'), depends: unsend_cli, kwargs: cli_test)
