#pragma once

/* Registers the widgets that the templates name. */
void us_types_ensure (void);
