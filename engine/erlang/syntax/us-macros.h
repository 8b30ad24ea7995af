#pragma once
#include "us-token.h"

/* The macros of one module, and their expansion. Names are atoms. */
typedef struct _UsMacros UsMacros;

/* @forms: names the files in errors
 * @miscounts: ?FUNCTION_ARITY leaves out a first pattern that is only brackets, as before OTP 28 */
UsMacros *us_macros_new (UsForms *forms, gboolean miscounts);
void us_macros_free (UsMacros *self);

/* @tokens: those of a -define after its opening parenthesis, to the end of the form */
gboolean us_macros_define (UsMacros *self, const UsToken *tokens, GError **error);

/* Makes @name stand for one literal, whatever it stood for. @value: outlives @self. */
void us_macros_set (UsMacros *self, UsTerm name, UsTokenKind kind, UsTerm value);

void us_macros_undefine (UsMacros *self, UsTerm name);
gboolean us_macros_is_defined (UsMacros *self, UsTerm name);

/* Counts the tokens of @form against the module's limit. */
gboolean us_macros_count (UsMacros *self, const GArray *form, GError **error);

/* @form: the tokens of one form.
 * Returns: (transfer none): them with no macro left, until the next call; or NULL. */
const GArray *us_macros_expand (UsMacros *self, const GArray *form, GError **error);

/* The same for what a user has typed since, whose places are in @typed. */
const GArray *us_macros_expand_typed (UsMacros *self, UsForms *typed, const GArray *form,
                                      GError **error);

/* Has @self (transfer full) last as long as its forms, with the @values of its tokens. */
void us_macros_keep (UsMacros *self, GArray *values);

/* Returns: (transfer none) (nullable): those that were kept with @forms. */
UsMacros *us_macros_for_forms (const UsForms *forms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsMacros, us_macros_free)
