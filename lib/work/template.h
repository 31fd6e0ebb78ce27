/* A text with placeholders: parsed once, expanded for every attempt. A value is never searched again. */
#pragma once

#include "work/value.h"

typedef struct Template Template;

/* Where the text goes, which decides what it may hold and how values are kept from becoming syntax. */
typedef enum {
	CONTEXT_LITERAL, /* has no placeholders */
	CONTEXT_ARGUMENT,
	CONTEXT_PARAMETER,
	CONTEXT_FILE_NAME,
	CONTEXT_KEY,
	CONTEXT_URL,
	CONTEXT_HEADER,
	/* Bodies, by their type. */
	CONTEXT_JSON,
	CONTEXT_FORM,
	CONTEXT_XML,
	CONTEXT_CSV,
	CONTEXT_TEXT,
} Context;

/* Refuses placeholders that have no value in this run or no place in this context. Under --no-placeholders
 * every text is literal. The glossary must outlive the template; `text` is copied. */
Template *template_new(const Glossary *glossary, const char *text, Context context, GError **error);

/* Whether the text has a placeholder. */
bool template_is_needed(const Glossary *glossary, const char *text);

/* The set of PlaceholderKind that it holds, with those in the parameters that it names. */
unsigned template_uses(const Template *template);

/* Whether it is an argument that stands for one argument per element. Such a one is not to be expanded. */
bool template_is_list(const Template *template);

/* Whether it is one placeholder and nothing else. In a URL or a body, that one's value is not escaped. */
bool template_is_lone(const Template *template);

/* Whether it is JSON with a {} outside a string, which may have been meant as an empty object. */
bool template_has_bare_element(const Template *template);
#define BARE_ELEMENT_ADVICE                                                                                  \
	"{} outside a string may be an empty object or the element: write { } for the one, and the "         \
	"dimension's name, as in {element}, for the other"

/* Appends to `out`, which for a file name, a URL, JSON or CSV must be empty. A failure leaves a part there.
 */
bool template_expand(const Template *template, const Values *values, GString *out, GError **error);

/* The set of all that an {env:NAME} has stood for in any template of this process, raw and escaped. It is not
 * the caller's to change. */
GHashTable *template_secrets(void);

/* Accepts NULL. */
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)
