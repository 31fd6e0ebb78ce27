#include "report/report.h"

#include "report/look.h"
#include "store/response.h"

enum {
	NAME_LENGTH = 80,
	SHA256_SIZE = 32,
};

/* The policy admits the one style sheet by its hash, and nothing else of any kind. */
static void write_policy(Page *page)
{
	guint8 digest[SHA256_SIZE];
	gsize size = sizeof digest;
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_checksum_update(checksum, (const guchar *)look_style_sheet, -1);
	g_checksum_get_digest(checksum, digest, &size);
	g_autofree char *hash = g_base64_encode(digest, size);
	page_add(page,
		 "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
		 "'sha256-%s';"
		 " base-uri 'none'; form-action 'none'\">\n",
		 hash);
}

static void write_head(Page *page)
{
	const Run *run = page->timeline->run;
	page_add(page, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n");
	write_policy(page);
	page_add(page, "<meta name=viewport content='width=device-width, initial-scale=1'>\n<title>");
	page_text(page, run->name, NAME_LENGTH);
	page_add(page, "%srun %" PRId64 ": ", run->name ? ", " : "", run->id);
	page_text(page, json_text_at(page->response, "outcome"), NAME_LENGTH);
	page_add(page, "</title>\n<style>%s</style>\n<body>\n%s", look_style_sheet, look_shapes);
}

/* In the order in which someone who was woken by the run wants to know. */
static void write_page(Page *page)
{
	write_head(page);
	headline_write(page);
	failures_write(page);
	lanes_write(page);
	messages_write(page);
	counters_write(page);
	chain_write(page);
	balance_write(page);
	slowest_write(page);
	trend_write(page);
	page_add(page, "<footer>Written by partrun " PARTRUN_VERSION " at %s.</footer>\n</html>\n",
		 figure_time(store_now()).text);
}

char *report_write(Store *store, int64_t run, GError **error)
{
	g_autoptr(json_t) response = response_read(store, run, error);
	g_autoptr(Timeline) timeline = response ? timeline_read(store, run, error) : NULL;
	if (!timeline)
		return NULL;
	g_autoptr(Course) course = course_new(timeline);
	Page page = { g_string_new(NULL), timeline, course, response, NULL };
	g_autoptr(GPtrArray) chain = chain_find(&page);
	page.chain = chain;
	write_page(&page);
	return g_string_free(page.out, !timeline_check(timeline, error));
}
