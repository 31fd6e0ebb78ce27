/* Users' text as it may stand in an error. */
#pragma once

/* The beginning of `text`, as valid UTF-8 with its control characters escaped. The caller frees it. */
char *excerpt_new(const char *text);
