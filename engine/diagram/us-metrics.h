#pragma once

/* The diagram's grid, in pixels at a zoom of 100%. */
#define US_ROW_HEIGHT 28
#define US_LANE_WIDTH 120
#define US_GROUP_WIDTH 200
#define US_FOLDED_WIDTH 36
#define US_HEADER_HEIGHT 46

/* Room for the labels of the outermost lanes. */
#define US_LEFT_MARGIN 4
#define US_RIGHT_MARGIN 48

/* Lanes are narrowed or widened by up to this much, to fit a window. */
#define US_MIN_STRETCH 0.7
#define US_MAX_STRETCH 2.0

#define US_TEXT_SIZE 11.5
#define US_LABEL_OFFSET 13 /* from the middle of its mark */

/* Below this, labels could not be read and are left out. */
#define US_MIN_LABEL_ZOOM 0.55
