i18n.gettext('unsend', preset: 'glib')
