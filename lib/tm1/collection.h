/* Walks the one long array in an answer, an item at a time: as a tree of JSON it would take 16 times the
 * memory of its text. For this folder only. */
#pragma once

#include "base/json.h"

/* Returns whether to go on. */
typedef bool CollectionVisitor(const json_t *item, void *context);

/* Whether the text is a JSON object with the whole of that array in it, and no visit failed. */
bool collection_walk(const GString *text, const char *name, CollectionVisitor *visit, void *context);
