/* Wherever libcurl would find a password or a token in a URL, the masked URL no longer holds it. */
#include "support.h"

#include "settings/secrets.h"

#include <curl/curl.h>

#define SECRET "hunter2"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

static bool part_has(CURLU *url, CURLUPart part, const char *pattern)
{
	char *text = NULL;
	bool has = curl_url_get(url, part, &text, 0) == CURLUE_OK &&
		   g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
	curl_free(text);
	return has;
}

/* With braces it might be a placeholder, which stays. */
static bool has_secret_once(const char *text)
{
	const char *secret = strstr(text, SECRET);
	return secret && !strstr(secret + 1, SECRET) && !strchr(text, '{');
}

static bool is_credential(const char *text)
{
	g_autoptr(CURLU) url = curl_url();
	return curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK &&
	       (part_has(url, CURLUPART_PASSWORD, SECRET) ||
		part_has(url, CURLUPART_QUERY, "(^|&)[^&=]*token=[^&]*" SECRET));
}

void fuzz(Bytes input)
{
	bool distinct = take_choice(&input, 2);
	g_autofree char *text = text_of(input);
	g_autofree char *url = secret_mask_url(text, distinct);
	if (has_secret_once(text) && is_credential(text))
		g_assert_null(strstr(url, SECRET));

	g_autofree char *header = secret_mask_header(text);
	if (has_secret_once(text) && g_str_has_prefix(text, "Authorization:"))
		g_assert_null(strstr(header, SECRET));
	g_autoptr(GString) headers = g_string_new_len(text, (gssize)strlen(text) + 1);
	g_strfreev(secret_values(text, headers));
}
