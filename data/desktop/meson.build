foreach file : [
  ['desktop', 'desktop', 'desktop', 'applications'],
  ['metainfo.xml', 'metainfo.xml', 'xml', 'metainfo'],
  ['mime.xml', 'xml', 'xml', 'mime/packages'],
]
  i18n.merge_file(
    input: '@0@.@1@.in'.format(app_id, file[0]),
    output: '@0@.@1@'.format(app_id, file[1]),
    type: file[2],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / file[3],
  )
endforeach

icons = datadir / 'icons' / 'hicolor'
install_data(app_id + '.svg', install_dir: icons / 'scalable' / 'apps')
install_data(app_id + '-symbolic.svg', install_dir: icons / 'symbolic' / 'apps')

# The window needs its schema compiled. The desktop's caches are updated if their tools are there.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
