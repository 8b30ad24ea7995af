foreach area : ['rollback', 'code', 'application', 'diagram', 'while', 'saving', 'search', 'monkey']
  test('window-' + area, python, args: files(f'test_@area@.py'), depends: [unsend, unsend_cli],
    kwargs: window_test)
endforeach
