foreach area : ['logs', 'saving', 'unreplayed', 'streams', 'fingerprints', 'workers', 'recording',
                'files', 'sockets', 'commands', 'runtime']
  test(area, python, args: files(f'test_@area@.py'), depends: unsend_cli, kwargs: cli_test)
endforeach

test('hasher', executable('test-hasher', 'test-hasher.c', dependencies: engine),
  kwargs: engine_test,
)
test('sandbox', python, args: files('test_sandbox.py'), depends: unsend_cli, kwargs: cli_test)
