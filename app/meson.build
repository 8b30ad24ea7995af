unsend_cli = executable('unsend-cli',
  'cli/main.c',
  'cli/us-check-subcommand.c',
  'cli/us-debug.c',
  'cli/us-explore-subcommand.c',
  'cli/us-mark-class.c',
  'cli/us-mark.c',
  'cli/us-prose.c',
  'cli/us-record.c',
  'cli/us-run.c',
  'cli/us-shutdown.c',
  'cli/us-stdio.c',
  'cli/us-terminal.c',
  'cli/us-test.c',
  'cli/us-watchdog.c',
  dependencies: engine,
  install: true,
)


if gui
  unsend = executable('unsend', 'unsend.c', schemas, dependencies: ui, install: true)
endif
