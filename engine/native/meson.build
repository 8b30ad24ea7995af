engine_sources += files(
  'us-cipher.c',
  'us-digest.c',
  'us-journal.c',
  'us-key.c',
  'us-mac.c',
  'us-native.c',
  'us-openssl.c',
  'us-zlib.c',
)
