test('search', python, args: files('test_search.py'), depends: unsend_cli, kwargs: cli_test)
test('varying', python, args: files('test_varying.py'), depends: unsend_cli, kwargs: cli_test)
test('injecting', python, args: files('test_faults.py'), depends: unsend_cli, kwargs: cli_test)
