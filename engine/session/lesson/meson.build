engine_sources += files(
  'us-course.c',
  'us-goal.c',
  'us-lesson-commands.c',
  'us-lesson-parse.c',
  'us-lesson.c',
)
