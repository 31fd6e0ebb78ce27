/* Keeps the credentials in a request's URL and headers out of all that is stored or printed. What is withheld
 * gives way to a mark. A placeholder is no credential, and stays. The caller frees each result. */
#pragma once

#include "settings/table.h"

#define SECRET_MARK "[withheld]"
#define SECRET_MARK_IN_URL "%5Bwithheld%5D"

/* Withholds the user and password, and the value of each query parameter that is named like a credential.
 * With `distinct`, a digest after the mark keeps URLs apart that differ only in the user or in such a value.
 */
char *secret_mask_url(const char *url, bool distinct);

/* Withholds all of it. */
char *secret_mask_value(const char *value, bool distinct);

/* Withholds the value of "NAME: VALUE", unless the header is one that is known to hold no credential. */
char *secret_mask_header(const char *header);

/* What those two would withhold. Each of the headers ends in a NUL. */
char **secret_values(const char *url, const GString *headers);

/* Whether the placeholder of that name stands for a password, or in a header or query parameter that is
 * surely a credential. The others that are withheld often hold plain data, without which `resume` could not
 * work. */
bool secret_is_field(const Options *options, const char *name);

/* Whether a variable of the environment is named as a credential, as API_TOKEN and PGPASSWORD are. */
bool secret_is_variable(const char *name);

/* An option's text as it may be stored. A parameter is withheld if it stands where a credential would. */
char *secret_mask_option(const Options *options, const Option *option, const char *text);

/* An option's text without what is surely a password or a token, which may be renewed while the work stays
 * the same. It may still hold a secret, so it is only for a digest. */
char *secret_identify_option(const Options *options, const Option *option, const char *text);
