#pragma once

/* The diagram's grid, in pixels at a zoom of 100%. */
#define US_ROW_HEIGHT 28
#define US_LANE_WIDTH 120
#define US_FOLDED_WIDTH 36
#define US_HEADER_HEIGHT 46

/* Room for the labels of the outermost lanes. */
#define US_LEFT_MARGIN 4
#define US_RIGHT_MARGIN 48
