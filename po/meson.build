catalogues = i18n.gettext('unsend', preset: 'glib')[0]
