#include "us-vocabulary.h"

#include <stddef.h>

#define AS_TEXT(name, text) text,
const char *const us_shape_names[] = { US_SHAPES (AS_TEXT) NULL };
const char *const us_arrow_kind_names[] = { US_ARROW_KINDS (AS_TEXT) NULL };
const char *const us_arrow_end_names[] = { US_ARROW_ENDS (AS_TEXT) NULL };
