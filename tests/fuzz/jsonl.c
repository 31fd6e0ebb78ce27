/* A record of --jsonl is one line of JSON, from which the element and the body can be had back. */
#include "support.h"

#include "base/json.h"
#include "output/jsonl.h"

static bool gather(void *line, const char *bytes, size_t size, GError **error G_GNUC_UNUSED)
{
	g_string_append_len(line, bytes, (gssize)size);
	return true;
}

static GBytes *body_of(const json_t *record)
{
	const json_t *text = json_object_get(record, "body");
	if (json_is_string(text))
		return g_bytes_new(json_string_value(text), json_string_length(text));
	gsize size;
	guchar *bytes = g_base64_decode(json_text_at(record, "body_base64"), &size);
	return g_bytes_new_take(bytes, size);
}

void fuzz(Bytes input)
{
	g_autofree char *element = take_line(&input);
	g_autofree char *cause = take_line(&input);
	g_autofree Task *task = g_malloc0(sizeof(Task) + strlen(element) + 1);
	memcpy(task->records, element, strlen(element) + 1);
	task->cause = *cause ? cause : NULL;
	g_autofree char *head = jsonl_head(task);
	g_autoptr(Spool) spool = spool_of_file(file_of(input), "body", 0, (int64_t)input.size);
	g_autoptr(GString) line = g_string_new(NULL);
	g_assert_true(jsonl_read(head, spool, gather, line, NULL));
	g_assert_true(strcspn(line->str, "\r\n") == line->len - 1);

	g_autoptr(json_t) record = json_loadb(line->str, line->len, 0, NULL);
	g_assert_nonnull(record);
	g_autofree char *valid = g_utf8_make_valid(element, -1);
	g_assert_cmpstr(json_text_at(record, "element"), ==, valid);
	g_autoptr(GBytes) sent = g_bytes_new_static(input.bytes, input.size);
	g_autoptr(GBytes) body = body_of(record);
	g_assert_true(g_bytes_equal(sent, body));
}
