/* A walk over an answer's array sees what a reading of the whole answer does. */
#include "support.h"

#include "tm1/collection.h"

static bool keep(const json_t *item, void *seen)
{
	return json_array_append_new(seen, json_deep_copy(item)) == 0;
}

void fuzz(Bytes input)
{
	g_autoptr(GString) text = g_string_new_len(input.bytes, (gssize)input.size);
	g_autoptr(json_t) seen = json_array();
	bool is_whole = collection_walk(text, "value", keep, seen);

	json_error_t fault;
	g_autoptr(json_t) all =
		json_loadb(text->str, text->len, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &fault);
	/* Jansson passes over a NUL that follows a number. */
	if (memchr(text->str, '\0', text->len) ||
	    (!all && (json_error_code(&fault) == json_error_duplicate_key ||
		      json_error_code(&fault) == json_error_stack_overflow)))
		return;
	const json_t *array = json_object_get(all, "value");
	g_assert_true(is_whole == (json_is_array(array) && !json_object_get(all, "@odata.nextLink")));
	g_assert_true(!is_whole || json_equal(array, seen));
}
