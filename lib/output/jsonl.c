#include "output/jsonl.h"

#include "base/json.h"

#include <string.h>

enum {
	FIRST_STATUS = 200,
	LONGEST_CHARACTER = 4,
	PIECE_SIZE = 64 * 1024,
};

char *jsonl_head(const Task *task)
{
	GString *head = g_string_new("{\"element\":");
	json_append_text(head, task->records);
	char status[sizeof "-2147483648"] = "null";
	if (task->exit_code >= FIRST_STATUS)
		g_snprintf(status, sizeof status, "%d", task->exit_code);
	g_string_append(g_string_append(head, ",\"status\":"), status);
	if (task->cause)
		json_append_text(g_string_append(head, ",\"error\":"), task->cause);
	return g_string_free(head, false);
}

/* Leaves in `rest` what is not yet known to be text, and stops once it cannot be. */
static bool check_text(void *context, const char *bytes, size_t size, GError **error G_GNUC_UNUSED)
{
	GString *rest = g_string_append_len(context, bytes, (gssize)size);
	const char *end;
	g_utf8_validate(rest->str, (gssize)rest->len, &end);
	return g_string_erase(rest, 0, end - rest->str)->len < LONGEST_CHARACTER;
}

typedef struct {
	GString *out;
	bool is_text;
	int state; /* of the base64 encoder, with `saved` */
	int saved;
	SpoolVisitor visit;
	void *context;
} Writer;

/* Makes room for the base64 of so many more bytes, and returns where it goes. */
static char *reserve(GString *out, size_t size)
{
	size_t length = out->len;
	g_string_set_size(out, length + (size / 3 + 2) * 4);
	return g_string_truncate(out, length)->str + length;
}

static bool encode(void *context, const char *bytes, size_t size, GError **error)
{
	Writer *writer = context;
	GString *out = writer->out;
	if (writer->is_text) {
		json_append_escaped(out, bytes, size);
	} else {
		char *room = reserve(out, size);
		out->len += g_base64_encode_step((const guchar *)bytes, size, false, room, &writer->state,
						 &writer->saved);
	}
	if (out->len < PIECE_SIZE)
		return true;
	bool taken = writer->visit(writer->context, out->str, out->len, error);
	g_string_truncate(out, 0);
	return taken;
}

bool jsonl_read(const char *head, const Spool *body, SpoolVisitor visit, void *context, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	Writer writer = { .out = out, .visit = visit, .context = context };
	writer.is_text = spool_read(body, check_text, out, NULL) && out->len == 0;
	g_string_append(g_string_assign(out, head),
			writer.is_text ? ",\"body\":\"" : ",\"body\":null,\"body_base64\":\"");
	if (!spool_read(body, encode, &writer, error))
		return false;
	if (!writer.is_text) {
		char *room = reserve(out, 0);
		out->len += g_base64_encode_close(false, room, &writer.state, &writer.saved);
	}
	g_string_append(out, "\"}\n");
	return visit(context, out->str, out->len, error);
}
