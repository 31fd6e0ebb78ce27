#include "../base/sandbox.h"
#include "base/fd.h"
#include "output/spool.h"

#include <fcntl.h>

enum {
	SPOOLS = 24,
	STEPS = 1500,
	LARGE = 700000,
};

typedef struct {
	Spool *spool;
	GString *copy;
} Pair;

static bool collect(void *out, const char *bytes, size_t size, GError **error G_GNUC_UNUSED)
{
	g_string_append_len(out, bytes, (gssize)size);
	return true;
}

static void assert_part(const Spool *spool, const char *whole, int from, int to)
{
	g_autoptr(GString) got = g_string_new(NULL);
	assert_true(spool_read_part(spool, from, to, collect, got, NULL));
	assert_int_equal(got->len, to - from);
	assert_true(memcmp(got->str, whole + from, got->len) == 0);
}

static void check_and_free(Pair *pair, GRand *dice)
{
	int size = (int)pair->copy->len;
	int from = g_rand_int_range(dice, 0, size + 1);
	assert_int_equal(spool_size(pair->spool), size);
	assert_part(pair->spool, pair->copy->str, 0, size);
	assert_part(pair->spool, pair->copy->str, from, g_rand_int_range(dice, from, size + 1));
	g_clear_pointer(&pair->spool, spool_free);
	g_string_free(pair->copy, true);
}

static void append_some(Pair *pair, const char *noise, GRand *dice)
{
	static const int sizes[] = { 2, 100, 20000, 20000, 200000, LARGE };
	int size = g_rand_int_range(dice, 1, sizes[g_rand_int_range(dice, 0, G_N_ELEMENTS(sizes))]);
	const char *bytes = noise + g_rand_int_range(dice, 0, LARGE - size);
	assert_true(spool_append(pair->spool, bytes, (size_t)size, NULL));
	g_string_append_len(pair->copy, bytes, size);
}

static void spools_that_share_a_file_each_keep_their_own_bytes(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) dice = g_rand_new_with_seed(1);
	g_autofree char *noise = g_malloc(LARGE);
	for (int i = 0; i < LARGE; i++)
		noise[i] = (char)g_rand_int(dice);
	Scratch *scratch = scratch_new("scratch");
	SpoolSpace *space = spool_space_new(scratch);
	Pair pairs[SPOOLS] = { 0 };
	for (int step = 0; step < STEPS; step++) {
		Pair *pair = &pairs[g_rand_int_range(dice, 0, SPOOLS)];
		if (!pair->spool)
			*pair = (Pair){ spool_new(space), g_string_new(NULL) };
		else if (step % 11 == 0)
			check_and_free(pair, dice);
		else if (step % 7 == 0)
			assert_true(spool_rest(pair->spool, NULL));
		else
			append_some(pair, noise, dice);
	}
	for (Pair *pair = pairs; pair < pairs + SPOOLS; pair++)
		if (pair->spool)
			check_and_free(pair, dice);
	spool_space_free(space);
	assert_int_equal(rmdir("scratch"), 0);
	scratch_free(scratch);
}

static void only_large_output_needs_the_disk_and_a_failure_names_the_folder(void **state G_GNUC_UNUSED)
{
	g_autofree char *large = g_malloc0(LARGE);
	g_autoptr(GError) error = NULL;
	Scratch *scratch = scratch_new("missing/scratch");
	SpoolSpace *space = spool_space_new(scratch);
	Spool *spool = spool_new(space);
	assert_true(spool_append(spool, "small", 5, NULL) && spool_rest(spool, NULL));
	assert_false(spool_append(spool, large, LARGE, &error));
	assert_true(error && error->code == ERROR_SYSTEM && strstr(error->message, "missing/scratch"));
	assert_int_equal(spool_size(spool), 5);
	assert_part(spool, "small", 0, 5);
	spool_free(spool);
	spool_space_free(space);
	scratch_free(scratch);
}

static void a_part_of_a_file_reads_back_and_one_cut_short_is_an_error(void **state G_GNUC_UNUSED)
{
	sandbox_write("saved", "0123456789");
	AUTO_FD int fd = open("saved", O_RDONLY | O_CLOEXEC);
	g_autoptr(Spool) whole = spool_of_file(fd, "saved", 2, 8);
	g_autoptr(Spool) cut = spool_of_file(fd, "saved", 2, 9);
	g_autoptr(GString) got = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	assert_part(whole, "23456789", 1, 8);
	assert_false(spool_read(cut, collect, got, &error));
	assert_true(error && strstr(error->message, "saved"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sandbox_test(spools_that_share_a_file_each_keep_their_own_bytes),
		sandbox_test(only_large_output_needs_the_disk_and_a_failure_names_the_folder),
		sandbox_test(a_part_of_a_file_reads_back_and_one_cut_short_is_an_error),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
