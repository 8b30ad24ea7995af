
if gui
  unsend = executable('unsend', 'unsend.c', schemas, dependencies: ui, install: true)
endif
