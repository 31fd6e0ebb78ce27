/* What HTTP's methods and statuses say about sending a request again. */
#pragma once

#include <stdbool.h>

enum {
	STATUS_FIRST_FINAL = 200,
	STATUS_FIRST_REDIRECT = 300,
	STATUS_MOVED = 301,
	STATUS_FOUND = 302,
	STATUS_SEE_OTHER = 303,
	STATUS_TEMPORARY_REDIRECT = 307,
	STATUS_PERMANENT_REDIRECT = 308,
	STATUS_FIRST_ERROR = 400,
};

/* Of a request or an answer: all before its body. libcurl takes a little more, and then names no cause. */
#define LARGEST_HEAD ((size_t)256 * 1024)
#define LARGEST_HEAD_TEXT "256 KiB"

/* Whether sending it twice does no more than sending it once. */
bool method_is_repeatable(const char *method);

typedef enum {
	MEANS_NO,         /* and it would say so again */
	MEANS_ELSEWHERE,  /* it points to another page, perhaps after doing what was asked */
	MEANS_LATER,      /* the server did not take the request on */
	MEANS_FAULT,      /* it took it on, and failed somewhere along the way */
	MEANS_LOST_TRACK, /* a gateway passed it on, and got no answer */
} StatusMeaning;

/* For a status that does not count as success. */
StatusMeaning status_meaning(int status);
/* Such as "Not Found", or NULL. */
const char *status_name(int status);
