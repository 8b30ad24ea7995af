#include "us-error.h"

G_DEFINE_QUARK (us_error, us_error)
