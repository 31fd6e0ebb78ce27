/* What the user's files say about one TM1 instance. No error quotes a value. */
#pragma once

#include "settings/options.h"

typedef enum {
	KEY_ADDRESS,
	KEY_PORT,
	KEY_SSL,
	KEY_BASE_URL,
	KEY_VERIFY,
	KEY_CERT,
	KEY_USER,
	KEY_PASSWORD,
	KEY_PASSWORD_FILE,
	KEY_PASSWORD_ENV,
	KEY_DECODE_B64,
	KEY_NAMESPACE,
	KEY_CAM_PASSPORT,
	KEY_API_KEY,
	KEY_ACCESS_TOKEN,
	KEY_SESSION_CONTEXT,
	SECTION_KEYS,
} SectionKey;

typedef struct {
	char *origin; /* FILE:LINE of its heading */
	char *folder; /* of that file */
	bool is_python;
	char *values[SECTION_KEYS]; /* NULL where not given */
	char *origins[SECTION_KEYS];
} Section;

/* From --tm1-config if that has the instance, or else from the strongest settings file that does. Sections
 * are never merged, so that no server is sent another's password. */
Section *section_find(const Options *options, const char *instance, GError **error);
/* Accepts NULL. */
void section_free(Section *section);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Section, section_free)

/* The value, or NULL if it is empty or not given. */
const char *section_text(const Section *section, SectionKey key);
/* The same, as an absolute path that the caller frees. */
char *section_path(const Section *section, SectionKey key);
/* Leaves *on alone if the key has no text. */
bool section_switch(const Section *section, SectionKey key, bool *on, GError **error);

/* Puts the key and its origin in front of the cause. Always false. */
bool section_refuse(const Section *section, SectionKey key, const char *cause, GError **error);
const char *section_key_name(SectionKey key);
