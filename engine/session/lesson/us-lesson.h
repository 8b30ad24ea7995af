#pragma once
#include <glib.h>

/* A lesson file, as plain data that any thread may use. docs/teaching.md has the format. */

#define US_LESSON_SUFFIX ".lesson"

/* A piece of the file, and where it starts. */
typedef struct
{
  char *text;
  guint line, column;
} UsExcerpt;

/* name, keyword, whether it can be asked of the end of every run */
#define US_CHECK_KINDS(X)                                                                          \
  X (DONE, "done", TRUE)                                                                           \
  X (PRINTED, "printed", TRUE)                                                                     \
  X (RETURNED, "returned", TRUE)                                                                   \
  X (CRASHED, "crashed", TRUE)                                                                     \
  X (DEADLOCKED, "deadlocked", TRUE)                                                               \
  X (HOLDS, "holds", FALSE)                                                                        \
  X (AT, "at", FALSE)                                                                              \
  X (SAFE, "safe", FALSE)                                                                          \
  X (RUNS, NULL, FALSE)

#define AS_ENUM(name, keyword, fits_always) US_CHECK_##name,
typedef enum
{
  US_CHECK_KINDS (AS_ENUM) US_N_CHECK_KINDS
} UsCheckKind;
#undef AS_ENUM

#define US_CHECK_ANY (-1)

typedef struct
{
  UsCheckKind kind;
  gboolean always;
  gboolean negated;
  gint64 process; /* or US_CHECK_ANY */
  gint64 times;   /* or US_CHECK_ANY: at least once. Of US_CHECK_RUNS, the least number */
  UsExcerpt subject;
  guint fault_kinds; /* of US_CHECK_SAFE: see us-faults.h */
  char *wording;     /* all of it, as written */
} UsCheck;

typedef struct
{
  UsExcerpt title;           /* as in the lesson's own file */
  char *text;                /* the same, for the reader */
  char *hint;                /* (nullable) */
  GPtrArray *checks;         /* of UsCheck; never empty */
  GPtrArray *solution;       /* of UsExcerpt: commands */
  char *fix;                 /* (nullable): a solution that is a change to the program, to read */
  gboolean is_about_program; /* its checks are about every run, not about the one that is open */
  guint points;
} UsGoal;

typedef struct
{
  char *text;
  gboolean is_code;
  guint line;
} UsParagraph;

typedef struct
{
  char *title;
  guint line;
  GPtrArray *paragraphs; /* of UsParagraph */
  GPtrArray *start;      /* (nullable) of UsExcerpt: commands; NULL leaves the run as it is */
  GPtrArray *goals;      /* of UsGoal */
} UsLessonPage;

typedef struct
{
  char *path;
  char *title;
  char *summary;                      /* (nullable) */
  UsExcerpt program, log, call, seed; /* all but the first may have no text */
  guint64 max_runs;                   /* that a goal about the program is tried on */
  gboolean delayed_delivery;          /* in those runs */
  UsExcerpt next;                     /* the lesson that follows; may have no text */
  gboolean is_markdown;
  gboolean allows_edits; /* a value that was typed in may meet a goal */
  GPtrArray *given;      /* absolute paths of the teacher's files, which no work can replace */
  GPtrArray *pages;      /* of UsLessonPage; never empty */
} UsLesson;

/* Touches no file. An error starts with "@path:line:column: ". By its suffix, @path may be a
 * translation. */
UsLesson *us_lesson_parse (const char *path, GBytes *contents, GError **error);

/* Returns: (transfer full) (nullable): the absolute path of @name (nullable), seen from the lesson.
 */
char *us_lesson_find_file (const UsLesson *self, const char *name);

/* In the user's language, if it has that. */
UsLesson *us_lesson_read (const char *path, GError **error);
void us_lesson_free (UsLesson *self);

/* Returns: (transfer full) (nullable): the one that follows. */
UsLesson *us_lesson_read_next (const UsLesson *self, GError **error);

/* Returns: (transfer full) (element-type UsLesson): those that come with Unsend, in the order of
 * their @next. */
GPtrArray *us_lesson_list_installed (void);

/* Puts the place of @excerpt before the message of @error. Returns: FALSE */
gboolean us_lesson_blame (const UsLesson *self, const UsExcerpt *excerpt, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsLesson, us_lesson_free)
