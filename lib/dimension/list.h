/* A list of elements, each with its fields. Immutable once built.
 *
 * An element is kept as a record: its text, then each field's value, each ending in a NUL. In a cross
 * product the text is the tuple, tab-separated, and the first fields are the dimensions' own elements.
 * The other fields are attributes. A single dimension's name is not a field: its value is the text. */
#pragma once

#include "base/error.h"

typedef struct ElementList ElementList;

size_t element_list_count(const ElementList *list);
/* NULL-terminated, spelled as the user or the table's header did. */
const char *const *element_list_fields(const ElementList *list);
/* The record at index, valid as long as the list. *size, unless size is NULL, counts all its NULs. */
const char *element_list_record(const ElementList *list, size_t index, size_t *size);
/* The same list without repeats of an earlier element. Takes `list`. */
ElementList *element_list_unique(ElementList *list);
/* Likewise, where names that TM1 takes for one are repeats too. */
ElementList *element_list_unique_to_tm1(ElementList *list);
/* One weight per element, from an attribute. The caller frees the array. */
double *element_list_weights(const ElementList *list, const char *attribute, GError **error);

/* Accepts NULL. */
void element_list_free(ElementList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElementList, element_list_free)
