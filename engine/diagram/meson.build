engine_sources += files(
  'us-arrows.c',
  'us-canvas.c',
  'us-diagram.c',
  'us-export.c',
  'us-figure.c',
  'us-layout.c',
  'us-painter.c',
  'us-palette.c',
  'us-region.c',
  'us-scene.c',
  'us-shapes.c',
  'us-vocabulary.c',
)
