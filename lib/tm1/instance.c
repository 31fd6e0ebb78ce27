#include "tm1/instance.h"

#include "http/url.h"
#include "settings/ini.h"
#include "tm1/section.h"

#include <string.h>
#include <unistd.h>

#define API "/api/v1"
#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

/* What follows the host's name, or its IPv6 address in brackets. */
static const char *after_host(const char *text)
{
	size_t inside = *text == '[' ? strspn(text + 1, HOST_CHARACTERS ":") : 0;
	return inside && text[inside + 1] == ']' ? text + inside + 2 : text + strspn(text, HOST_CHARACTERS);
}

static bool is_plain_url(const char *url)
{
	if (!url_is_http(url) && !url_is_https(url))
		return false;
	const char *host = strchr(url, '/') + 2;
	const char *rest = after_host(host);
	if (rest > host && *rest == ':')
		rest += 1 + strspn(rest + 1, G_CSET_DIGITS);
	return rest > host && (!*rest || *rest == '/') && !strpbrk(rest, "?#");
}

static bool is_token(const char *text)
{
	while (g_ascii_isgraph(*text))
		text++;
	return !*text;
}

static bool refuse_lack(const Section *section, const Instance *instance, const char *what, GError **error)
{
	return error_set(error, ERROR_INPUT, "%s: the instance %s has no %s", section->origin, instance->name,
			 what);
}

static bool root_from_url(Instance *instance, const Section *section, bool ssl, GError **error)
{
	g_autofree char *url = g_strdup(section_text(section, KEY_BASE_URL));
	if (section_text(section, KEY_ADDRESS))
		return section_refuse(section, KEY_BASE_URL, "give it or address, not both", error);
	if (!is_plain_url(url))
		return section_refuse(
			section, KEY_BASE_URL,
			"it is not like https://HOST:PORT/PATH, with no user, password or query", error);
	if (ssl && section_text(section, KEY_SSL) && url_is_http(url))
		return section_refuse(section, KEY_SSL, "it is on, but base_url begins with http://", error);
	while (g_str_has_suffix(url, "/"))
		url[strlen(url) - 1] = '\0';
	g_autofree char *escaped = g_uri_escape_string(url, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "%[]", TRUE);
	instance->root = g_strconcat(escaped, g_str_has_suffix(url, API) ? "" : API, NULL);
	return true;
}

static bool find_root(Instance *instance, const Section *section, GError **error)
{
	bool ssl = true;
	if (!section_switch(section, KEY_SSL, &ssl, error))
		return false;
	if (section_text(section, KEY_BASE_URL))
		return root_from_url(instance, section, ssl, error);
	const char *address = section->values[KEY_ADDRESS];
	const char *port = section_text(section, KEY_PORT);
	if (!address || !port)
		return refuse_lack(section, instance, address ? "port" : "address or base_url", error);
	if (*after_host(address))
		return section_refuse(section, KEY_ADDRESS,
				      "it is not a host's name alone; a URL goes in base_url", error);
	if (!g_ascii_string_to_unsigned(port, 10, 1, G_MAXUINT16, NULL, NULL))
		return section_refuse(section, KEY_PORT, "it is not a number from 1 to 65535", error);
	instance->root =
		g_strdup_printf("http%s://%s:%s" API, ssl ? "s" : "", *address ? address : "localhost", port);
	return true;
}

static bool find_certificates(Instance *instance, const Section *section, GError **error)
{
	instance->verify = true;
	if (!section_switch(section, KEY_VERIFY, &instance->verify, NULL)) {
		instance->cacert = section_path(section, KEY_VERIFY);
		if (access(instance->cacert, R_OK) < 0)
			return section_refuse(section, KEY_VERIFY,
					      "it is not True, False or a file that can be read", error);
	}
	instance->cert = section_path(section, KEY_CERT);
	return !instance->cert || access(instance->cert, R_OK) == 0 ||
	       section_refuse(section, KEY_CERT, "it is not a file that can be read", error);
}

static char *read_password_file(const Section *section, GError **error)
{
	g_autofree char *path = section_path(section, KEY_PASSWORD_FILE);
	g_autoptr(GError) failure = NULL;
	g_autofree char *text = ini_read_text(path, &failure);
	char *end = text ? text + strcspn(text, "\r\n") : NULL;
	if (!text || end == text || end[strspn(end, "\r\n")]) {
		section_refuse(section, KEY_PASSWORD_FILE,
			       text ? "the file must hold the password, on one line" : failure->message,
			       error);
		return NULL;
	}
	*end = '\0';
	return g_steal_pointer(&text);
}

static char *read_password(const Section *section, SectionKey source, GError **error)
{
	if (source == KEY_PASSWORD_FILE)
		return read_password_file(section, error);
	if (source == KEY_PASSWORD)
		return g_strdup(section->values[source]);
	const char *password = g_getenv(section->values[source]);
	if (password && *password)
		return g_strdup(password);
	section_refuse(section, source, "the variable that it names is empty or not set", error);
	return NULL;
}

/* GLib passes over what is not base64, which would send some other password. */
static char *decode_password(const Section *section, const char *encoded, GError **error)
{
	gsize size;
	g_autofree guchar *bytes = g_base64_decode(encoded, &size);
	g_autofree char *again = g_base64_encode(bytes, size);
	if (g_str_equal(again, encoded) && g_utf8_validate((const char *)bytes, (gssize)size, NULL))
		return g_strndup((const char *)bytes, size);
	section_refuse(section, KEY_DECODE_B64, "the password is not text in base64", error);
	return NULL;
}

static char *encode_credentials(const char *user, const char *password, const char *namespace)
{
	g_autofree char *joined = g_strjoin(":", user, password, namespace, NULL);
	g_autofree char *encoded = g_base64_encode((const guchar *)joined, strlen(joined));
	return g_strconcat(namespace ? "CAMNamespace " : "Basic ", encoded, NULL);
}

static bool use_password(Instance *instance, const Section *section, SectionKey source, GError **error)
{
	const char *user = section_text(section, KEY_USER);
	bool encoded = false;
	if (!user)
		return refuse_lack(section, instance, "user", error);
	if (!section_switch(section, KEY_DECODE_B64, &encoded, error))
		return false;
	g_autofree char *written = read_password(section, source, error);
	g_autofree char *password =
		written && encoded ? decode_password(section, written, error) : g_strdup(written);
	if (password)
		instance->authorization =
			encode_credentials(user, password, section_text(section, KEY_NAMESPACE));
	return password != NULL;
}

/* An empty password is one, unless something else is given. */
static bool choose_secret(const Instance *instance, const Section *section, SectionKey *chosen,
			  GError **error)
{
	static const SectionKey secrets[] = { KEY_PASSWORD,     KEY_PASSWORD_FILE, KEY_PASSWORD_ENV,
					      KEY_CAM_PASSPORT, KEY_API_KEY,       KEY_ACCESS_TOKEN };
	*chosen = KEY_PASSWORD;
	for (size_t i = 1; i < G_N_ELEMENTS(secrets); i++) {
		if (!section_text(section, secrets[i]))
			continue;
		if (section_text(section, *chosen)) {
			g_autofree char *cause =
				g_strdup_printf("give it or %s, not both", section_key_name(*chosen));
			return section_refuse(section, secrets[i], cause, error);
		}
		*chosen = secrets[i];
	}
	return section->values[*chosen] ||
	       refuse_lack(section, instance, "password, password_file or password_env", error);
}

static bool find_authorization(Instance *instance, const Section *section, GError **error)
{
	SectionKey key;
	if (!choose_secret(instance, section, &key, error))
		return false;
	const char *secret = section->values[key];
	if (key == KEY_PASSWORD || key == KEY_PASSWORD_FILE || key == KEY_PASSWORD_ENV)
		return use_password(instance, section, key, error);
	if (!is_token(secret))
		return section_refuse(section, key, "it holds a space, or a character that is not ASCII",
				      error);
	instance->authorization =
		key == KEY_API_KEY
			? encode_credentials("apikey", secret, NULL)
			: g_strconcat(key == KEY_CAM_PASSPORT ? "CAMPassport " : "Bearer ", secret, NULL);
	return true;
}

Instance *instance_load(const Options *options, const char *name, GError **error)
{
	g_autoptr(Section) section = section_find(options, name, error);
	if (!section)
		return NULL;
	const char *label = section_text(section, KEY_SESSION_CONTEXT);
	g_autoptr(Instance) instance = g_new0(Instance, 1);
	instance->name = g_strdup(name);
	instance->origin = g_strdup(section->origin);
	instance->label = g_strdup(label ? label : "partrun");
	if (!find_root(instance, section, error) || !find_certificates(instance, section, error) ||
	    !find_authorization(instance, section, error))
		return NULL;
	return g_steal_pointer(&instance);
}

void instance_free(Instance *instance)
{
	if (!instance)
		return;
	g_free(instance->name);
	g_free(instance->origin);
	g_free(instance->root);
	g_free(instance->authorization);
	g_free(instance->label);
	g_free(instance->cacert);
	g_free(instance->cert);
	g_free(instance);
}
