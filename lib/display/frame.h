/* Lays a scene out as lines of text. It does no I/O. */
#pragma once

#include "display/scene.h"

typedef struct {
	int columns;
	int rows;
	bool colour;
	bool unicode;
} Canvas;

/* Lines, each with its end, that leave the last column free and take about half the rows at most. Their only
 * escape codes are colours. The caller frees them. */
char *frame_render(const Scene *scene, Canvas canvas);

/* The same news on one plain line, without the lanes and without a line end. The caller frees it. */
char *frame_summary(const Scene *scene);
