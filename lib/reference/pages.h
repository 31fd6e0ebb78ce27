/* Each appends a part of a manual page, made from the tables of verbs and settings. */
#pragma once

#include <glib.h>

/* In scdoc's markup. */
void pages_verbs(GString *out);
void pages_options(GString *out);
void pages_keys(GString *out);

/* The whole of docs/reference.md. */
void pages_markdown(GString *out);
