/* Reducing the diagram and the lists to what led to a run's failure. */
#pragma once
#include "us-session.h"

/* Also marks the race that decides it. Returns: FALSE if there is no failure up to the cut. */
gboolean us_session_reduce_to_failure (UsSession *session);

/* The same after `set reduce-failures on`, if @request has just opened a saved run or switched to
 * another. Its reply then has `only`. */
void us_session_reduce_opened_failure (UsSession *session, UsRequest *request);
