foreach area : ['logs', 'saving', 'recording']
  test(area, python, args: files(f'test_@area@.py'), depends: unsend_cli, kwargs: cli_test)
endforeach
