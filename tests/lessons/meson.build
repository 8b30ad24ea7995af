test('lessons', python, args: files('test_lessons.py'), depends: unsend_cli, kwargs: cli_test)
