#include "http/censor.h"

#include "http/url.h"
#include "settings/secrets.h"

#include <string.h>

enum {
	SHORTEST_SECRET = 8,
};

struct Censor {
	char **secrets; /* those that do not count are empty */
	size_t longest;
	GString *held;
	CensorOutput output;
	void *context;
};

static char **list_secrets(const Request *request)
{
	char **secrets = request ? secret_values(request->url->str, request->headers) : g_new0(char *, 1);
	guint own = g_strv_length(secrets);
	guint count;
	g_autofree void **named = g_hash_table_get_keys_as_array(template_secrets(), &count);
	secrets = g_renew(char *, secrets, own + count + 2);
	for (guint i = 0; i < count; i++)
		secrets[own + i] = g_strdup(named[i]);
	secrets[own + count] = request ? url_basic_token(request->url->str) : NULL;
	secrets[own + count + 1] = NULL;
	return secrets;
}

Censor *censor_new(const Request *request, const char *element, CensorOutput output, void *context)
{
	Censor *censor = g_new(Censor, 1);
	*censor = (Censor){ list_secrets(request), 0, g_string_new(NULL), output, context };
	for (char **secret = censor->secrets; *secret; secret++) {
		if (strlen(*secret) < SHORTEST_SECRET || g_str_equal(*secret, element))
			**secret = '\0';
		censor->longest = MAX(censor->longest, strlen(*secret));
	}
	return censor;
}

/* The length of the longest secret that the text begins with, or 0. */
static size_t secret_at(const Censor *censor, const char *text)
{
	size_t length = 0;
	for (char **secret = censor->secrets; *secret; secret++)
		if (**secret == *text && g_str_has_prefix(text, *secret))
			length = MAX(length, strlen(*secret));
	return length;
}

/* The last `spared` bytes may be the start of a secret whose end is still to come. */
static void release(Censor *censor, size_t spared)
{
	GString *held = censor->held;
	g_autoptr(GString) out = g_string_sized_new(held->len);
	size_t at = 0;
	while (at + spared < held->len) {
		size_t length = secret_at(censor, held->str + at);
		if (length)
			g_string_append(out, SECRET_MARK);
		else
			g_string_append_c(out, held->str[at]);
		at += MAX(length, 1);
	}
	g_string_erase(held, 0, (gssize)at);
	if (out->len)
		censor->output(censor->context, out->str, out->len);
}

void censor_write(Censor *censor, const char *bytes, size_t size)
{
	g_string_append_len(censor->held, bytes, (gssize)size);
	release(censor, censor->longest);
}

void censor_close(Censor *censor)
{
	release(censor, 0);
	g_strfreev(censor->secrets);
	g_string_free(censor->held, true);
	g_free(censor);
}

static void append(void *text, const char *bytes, size_t size)
{
	g_string_append_len(text, bytes, (gssize)size);
}

char *censor_text(const char *text)
{
	GString *out = g_string_new(NULL);
	Censor *censor = censor_new(NULL, "", append, out);
	censor_write(censor, text, strlen(text));
	censor_close(censor);
	return g_string_free(out, false);
}
