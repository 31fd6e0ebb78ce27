/* A TM1 server's answers: a path to poll stays one path, and a body comes out of a poll as it went in. */
#include "support.h"

#include "tm1/reply.h"

static void check_path(const Reply *reply)
{
	g_autofree char *path = reply_async_path(reply);
	if (!path)
		return;
	g_assert_true(g_str_has_prefix(path, "/_async('") && g_str_is_ascii(path));
	const char *id = path + strlen("/_async('");
	g_assert_cmpstr(id + strcspn(id, "'/\\?# \r\n"), ==, "')");
}

static void check_chunks(Bytes body, size_t piece_size)
{
	g_autoptr(GString) wrapped =
		g_string_new("HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n");
	for (Bytes rest = body; rest.size;) {
		Bytes chunk = take_piece(&rest, piece_size);
		g_string_append_printf(wrapped, "%zx\r\n", chunk.size);
		g_string_append(g_string_append_len(wrapped, chunk.bytes, (gssize)chunk.size), "\r\n");
	}
	Reply reply = { .outcome = TRANSFER_WHOLE, .body = g_string_append(wrapped, "0\r\n\r\n") };
	g_assert_true(reply_unwrap(&reply) && reply.status == 201);
	g_assert_true(wrapped->len == body.size && memcmp(wrapped->str, body.bytes, body.size) == 0);
}

void fuzz(Bytes input)
{
	size_t piece_size = take_piece_size(&input);
	g_autofree char *location = take_line(&input);
	g_autofree char *result = take_line(&input);
	g_autoptr(GString) body = g_string_new_len(input.bytes, (gssize)input.size);
	Reply reply = { .outcome = TRANSFER_WHOLE,
			.status = HTTP_ACCEPTED,
			.body = body,
			.location = location,
			.async_result = *result ? result : NULL };
	check_path(&reply);
	reply_unwrap(&reply);
	g_assert_true(body->len <= input.size && reply.status >= 0);
	g_autofree char *sentence = reply_explain(&reply, "prod");
	g_assert_true(g_utf8_validate(sentence, -1, NULL) && !strpbrk(sentence, "\r\n\033"));
	check_chunks(input, piece_size);
}
