/* libcurl's multi handles on the loop. The cost of one grows with the square of its connections, so there are
 * many small ones: lanes, each with its own connections. For this folder only. */
#pragma once

#include "http/libcurl.h"
#include "loop/loop.h"

typedef struct Lanes Lanes;
typedef struct Lane Lane;

/* Comes from the loop, with the handle's CURLOPT_PRIVATE, once it has left its lane. */
typedef void (*LaneDone)(void *owner, CURLcode code);

/* A lane has so many seats, and keeps no more connections than that. */
Lanes *lanes_new(Loop *loop, int seats, LaneDone done);
/* No handle may be in a lane. */
void lanes_free(Lanes *lanes);

/* Takes a seat, for good. */
Lane *lanes_seat(Lanes *lanes);
/* While paused, a connection that has been throttled is not read. */
void lanes_pause(Lanes *lanes, bool paused);

/* Once for each handle, before it is first added. */
void lane_adopt(Lane *lane, CURL *easy);
/* The handle begins on the loop's next turn. */
void lane_add(Lane *lane, CURL *easy);
void lane_remove(Lane *lane, CURL *easy);
/* Begins the lane's new handles now. Not from within one of libcurl's callbacks. */
void lane_drive(Lane *lane);

/* These two are for libcurl's callbacks. The first fails as socket() does. */
int lane_open_socket(Lane *lane, const struct curl_sockaddr *address);
/* Says that the connection in hand is bringing a body. */
void lane_throttle(Lane *lane);
