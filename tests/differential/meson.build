foreach folder : ['language', 'bifs', 'library', 'random', 'otp', 'native', 'files', 'sockets', 'nodes']
  test('differential-' + folder, python,
    args: [files('run.py'), meson.current_source_dir() / folder],
    kwargs: cli_test,
  )
endforeach

test('differential-coverage', python, args: files('coverage.py'), kwargs: cli_test)
