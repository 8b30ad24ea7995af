#pragma once
#include "us-loader.h"

/* A temporary folder that is the working folder while it lasts, and a loader for its files. */
typedef struct
{
  char *folder;
  char *previous_folder;
  UsCode *code;
  UsLoader *loader;
  UsLoaderOptions options; /* but for the paths */
  UsLoaderCall call;
  gpointer call_data;
  GError *error;
} Sandbox;

Sandbox *sandbox_new (void);
void sandbox_free (Sandbox *self);

/* Makes the folders on the way. */
void sandbox_write (const char *path, const char *text);

/* Writes a module that has the name of its file, with @forms after its -module line. */
void sandbox_write_module (const char *path, const char *forms);

/* Starts afresh with @path, and loads it if it is a file. Returns: FALSE with self->error. */
gboolean sandbox_open (Sandbox *self, const char *path);

/* Starts afresh with what the loader saves, after deleting every file. */
void sandbox_reopen_saved (Sandbox *self);

UsLoadResult sandbox_load (Sandbox *self, const char *module);

/* Loads @module, which must work. */
const UsModule *sandbox_require (Sandbox *self, const char *module);

/* Runs one of this folder's escripts in the working folder, which must work.
 * Returns: (transfer full): its output. */
char *sandbox_run_escript (const char *name, const GPtrArray *arguments);

#define assert_error_has(sandbox, text)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_nonnull ((sandbox)->error);                                                           \
    if (strstr ((sandbox)->error->message, (text)) == NULL)                                        \
      g_assert_cmpstr ((sandbox)->error->message, ==, (text));                                     \
  }                                                                                                \
  G_STMT_END

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Sandbox, sandbox_free)

void add_fault_tests (void);
void add_form_tests (void);
void add_project_tests (void);
void add_text_tests (void);
void add_transform_tests (void);
