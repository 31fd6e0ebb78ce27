#include "tm1/members.h"
#include "tm1/verdict.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define RESULT "{\"ProcessExecuteStatusCode\":\"CompletedSuccessfully\",\"ErrorLogFile\":null}"
#define TM1_ERROR "{\"error\":{\"code\":\"1\",\"message\":\"no\"}}"

static const Tm1Call process = { .process = "Load" };
static const Tm1Call chore = { .chore = "Nightly" };

/* What a poll's answer with status 200 and this body comes to. */
static EndKind judge(const Tm1Call *call, const char *bytes, size_t size, const char *async_result)
{
	g_autoptr(GString) body = g_string_new_len(bytes, (gssize)size);
	Reply reply = { .status = 200, .body = body, .async_result = async_result };
	reply_unwrap(&reply);
	Verdict verdict = verdict_judge(&reply, &(Subject){ "finance", "work", call });
	verdict_clear(&verdict);
	return verdict.kind;
}

static EndKind judge_text(const Tm1Call *call, const char *text, const char *async_result)
{
	return judge(call, text, strlen(text), async_result);
}

static void the_status_inside_a_result_decides(void **state G_GNUC_UNUSED)
{
	assert_int_equal(judge_text(&process, "HTTP/1.1 201 Created\r\nA: b\r\n\r\n" RESULT, NULL), ENDED_OK);
	assert_int_equal(judge_text(&process, RESULT, "201 Created"), ENDED_OK);
	assert_int_equal(judge_text(&process, "HTTP/1.1 400 Bad\r\n\r\n" TM1_ERROR, NULL), ENDED_FAILED);
	assert_int_equal(judge_text(&process, TM1_ERROR, "500 Error"), ENDED_FAILED);
	assert_int_equal(judge_text(&chore, "HTTP/1.1 204 No Content\r\n\r\n", NULL), ENDED_OK);
	assert_int_equal(judge_text(&chore, "", "204 No Content"), ENDED_OK);
}

static void a_failed_chore_is_retried_only_if_that_is_safe(void **state G_GNUC_UNUSED)
{
	assert_int_equal(judge_text(&chore, TM1_ERROR, "500"), ENDED_REFUSED);
	assert_int_equal(judge_text(&(Tm1Call){ .chore = "Nightly", .safe_retry = true }, TM1_ERROR, "500"),
			 ENDED_FAILED);
}

static void what_cannot_be_read_is_unknown(void **state G_GNUC_UNUSED)
{
	const char *const bodies[] = { "<html>", "HTTP/", "HTTP/1.1 OK\r\n\r\n",
				       "HTTP/1.1 200 OK\r\n\r\n{}" };
	for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
		assert_int_equal(judge_text(&process, bodies[i], NULL), ENDED_UNKNOWN);
		assert_int_equal(judge_text(&chore, bodies[i], NULL), ENDED_UNKNOWN);
	}
	assert_int_equal(judge_text(&process, "", NULL), ENDED_UNKNOWN);
	assert_int_equal(judge_text(&chore, "", "soon"), ENDED_UNKNOWN);
}

static void a_result_that_is_cut_short_never_succeeds(void **state G_GNUC_UNUSED)
{
	g_autofree char *whole = g_strdup_printf(
		"HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n5\r\n%.5s\r\n%zx\r\n%s", RESULT,
		strlen(RESULT) - 5, &RESULT[5]);
	assert_int_equal(judge_text(&process, whole, NULL), ENDED_OK);
	for (size_t size = 0; size < strlen(whole); size++)
		assert_int_equal(judge(&process, whole, size, NULL), ENDED_UNKNOWN);
}

static void only_the_id_is_taken_from_a_location(void **state G_GNUC_UNUSED)
{
	Reply reply = { .status = HTTP_ACCEPTED,
			.location = "https://elsewhere/api/v1/_async('a-_=/../b c')" };
	g_autofree char *path = reply_async_path(&reply);
	assert_string_equal(path, "/_async('a-_=%2F..%2Fb%20c')");
	reply.location = "/api/v1/Processes('Load')";
	assert_null(reply_async_path(&reply));
}

static GPtrArray *leaves_in(const char *bytes, size_t size)
{
	g_autoptr(GString) body = g_string_new_len(bytes, (gssize)size);
	return members_read(&(Tm1Set){ .dimension = "Region" }, &(Reply){ .status = 200, .body = body },
			    "finance", NULL);
}

static void a_list_that_is_cut_short_or_goes_on_elsewhere_is_refused(void **state G_GNUC_UNUSED)
{
	const char whole[] = "{\"n\": 2, \"value\": [{\"Name\": \"a]\"} ,\n{\"Name\": \"b\"}], \"more\": {}}";
	g_autoptr(GPtrArray) leaves = leaves_in(whole, strlen(whole));
	assert_int_equal(leaves->len, 2);
	assert_string_equal(leaves->pdata[0], "a]");
	assert_string_equal(leaves->pdata[1], "b");
	for (size_t size = 0; size < strlen(whole); size++)
		assert_null(leaves_in(whole, size));
	const char page[] = "{\"value\": [{\"Name\": \"a\"}], \"@odata.nextLink\": \"next\"}";
	assert_null(leaves_in(page, strlen(page)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_status_inside_a_result_decides),
		cmocka_unit_test(a_failed_chore_is_retried_only_if_that_is_safe),
		cmocka_unit_test(what_cannot_be_read_is_unknown),
		cmocka_unit_test(a_result_that_is_cut_short_never_succeeds),
		cmocka_unit_test(only_the_id_is_taken_from_a_location),
		cmocka_unit_test(a_list_that_is_cut_short_or_goes_on_elsewhere_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
