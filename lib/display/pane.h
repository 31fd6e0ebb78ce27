/* A pane keeps a frame on a terminal, on the rows below the cursor. The cursor stays where the output left it
 * and no mode is left changed, so neither a resize nor an unfinished line can lose it its place.
 *
 * A process has one at most, and Ctrl-Z takes its frame away. One thread at a time writes to the terminal and
 * calls pane_show, pane_clear and pane_follow. */
#pragma once

#include "display/frame.h"

typedef struct Pane Pane;

/* NULL unless the descriptor is a terminal that can move its cursor. */
Pane *pane_open(int fd);
/* Takes the frame away, unless the terminal takes nothing for a second. Accepts NULL. */
void pane_close(Pane *pane);

/* What the terminal is like now. Any thread. */
Canvas pane_canvas(const Pane *pane);

/* Puts these lines, which may be none, in place of the last. It never waits for the terminal: the frame is
 * left out if that is behind, or if it is another program's for now. */
void pane_show(Pane *pane, const char *frame);

/* Before output is written to the terminal: takes the frame away. It waits, and fails only with EINTR. */
bool pane_clear(Pane *pane);
/* Afterwards, with what was written. */
void pane_follow(Pane *pane, const char *bytes, size_t size);

/* Before standard output is written to, if that is not this terminal. Where a command further down the
 * pipeline may pass it on to the terminal, this is pane_clear for good. Any thread. */
bool pane_cede(Pane *pane);
