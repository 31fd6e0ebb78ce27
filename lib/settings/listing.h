/* The settings in force, for `partrun settings`. */
#pragma once

#include "settings/options.h"

/* All three are valid UTF-8. A script's value may hold newlines and other control characters.
 * The origin is "default", "command line", "$PARTRUN_STATE" or FILE:LINE. */
typedef struct {
	char *key, *value, *origin;
} SettingValue;

/* A SettingValue for every setting, in the order of the help. Unref the array to free it all. */
GPtrArray *options_list(const Options *options);
