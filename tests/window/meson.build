foreach area : ['rollback', 'code', 'application', 'diagram', 'while', 'teaching', 'saving', 'search', 'environment', 'release', 'class', 'course',
                'navigation', 'explaining', 'layout', 'disk', 'faults', 'tests', 'elixir', 'monkey']
  test('window-' + area, python, args: files(f'test_@area@.py'), depends: [unsend, unsend_cli],
    kwargs: window_test)
endforeach
test('translations', python, args: files('test_translations.py'),
  depends: [unsend, unsend_cli, catalogues], kwargs: window_test)
