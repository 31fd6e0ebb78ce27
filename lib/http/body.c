#include "http/body.h"

#include <string.h>

GBytes *body_share(GBytes **last, const GString *body)
{
	if (!body)
		return NULL;
	gsize size = 0;
	const void *bytes = *last ? g_bytes_get_data(*last, &size) : NULL;
	if (!bytes || size != body->len || memcmp(bytes, body->str, size) != 0) {
		g_bytes_unref(*last);
		*last = g_bytes_new(body->str, body->len);
	}
	return g_bytes_ref(*last);
}
