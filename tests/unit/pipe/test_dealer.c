/* The dealer on real descriptors: the test writes its input and reads every chute, a little at a time. */
#include "pipe/dealer.h"

#include "base/fd.h"
#include "sample.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
	const Sample *sample;
	uint32_t count;
	Chutes *chutes;
	Dealer *dealer;
	int source;
	int feed; /* -1 once all is written */
	size_t fed;
	int most_moved; /* in one read or write */
	GString **received;
	bool *has_ended;
} Table;

static void open_input(Table *table)
{
	const GString *text = table->sample->text;
	if (chance(table->sample, 40)) {
		table->source = memfd_create("rows", MFD_CLOEXEC);
		assert_true(fd_write_at(table->source, text->str, text->len, 0));
		return;
	}
	int ends[2];
	assert_int_equal(pipe2(ends, O_CLOEXEC | O_NONBLOCK), 0);
	table->source = ends[0];
	table->feed = ends[1];
}

static size_t some(const Table *table)
{
	return (size_t)g_rand_int_range(table->sample->random, 1, table->most_moved);
}

static void feed_some(Table *table)
{
	const GString *text = table->sample->text;
	size_t size = some(table);
	ssize_t written = write(table->feed, text->str + table->fed, MIN(size, text->len - table->fed));
	table->fed += (size_t)MAX(written, 0);
	if (table->fed == text->len)
		fd_close(&table->feed);
}

static void receive_some(Table *table, uint32_t chute)
{
	static char bytes[1 << 17];
	ssize_t size = read(chute_outlet(table->chutes, chute), bytes, some(table));
	assert_true(size >= 0);
	g_string_append_len(table->received[chute], bytes, size);
	table->has_ended[chute] = size == 0;
}

/* Returns whether there is more to do. */
static bool turn(Table *table)
{
	eventfd_read(chutes_news(table->chutes), &(eventfd_t){ 0 });
	const DealerOutcome *outcome = dealer_outcome(table->dealer);
	if (outcome && outcome->error)
		fail_msg("%s", outcome->error->message);
	g_autofree struct pollfd *watches = g_new(struct pollfd, table->count + 2);
	bool is_over = outcome != NULL;
	for (uint32_t chute = 0; chute < table->count; chute++) {
		watches[chute] =
			(struct pollfd){ table->has_ended[chute] ? -1 : chute_outlet(table->chutes, chute),
					 POLLIN, 0 };
		is_over &= watches[chute].fd < 0;
	}
	watches[table->count] = (struct pollfd){ table->feed, POLLOUT, 0 };
	watches[table->count + 1] = (struct pollfd){ chutes_news(table->chutes), POLLIN, 0 };
	if (is_over)
		return false;
	poll(watches, table->count + 2, -1);
	if (watches[table->count].revents)
		feed_some(table);
	for (uint32_t chute = 0; chute < table->count; chute++)
		if (watches[chute].revents && chance(table->sample, chute % 2 ? 20 : 100))
			receive_some(table, chute);
	return true;
}

/* Each row begins with its number, so only one chute can have it next. */
static uint32_t claim_row(const Table *table, Span row, size_t *checked)
{
	for (uint32_t chute = 0; chute < table->count; chute++) {
		const GString *text = table->received[chute];
		if (checked[chute] + row.length <= text->len &&
		    memcmp(text->str + checked[chute], row.text, row.length) == 0) {
			checked[chute] += row.length;
			return chute;
		}
	}
	fail_msg("no chute has this row next: %.20s", row.text);
	return 0;
}

static void check_arrivals(const Table *table)
{
	const Sample *sample = table->sample;
	g_autofree size_t *checked = g_new0(size_t, table->count);
	g_autofree int64_t *rows = g_new0(int64_t, table->count);
	for (uint32_t chute = 0; chute < table->count; chute++) {
		checked[chute] = table->has_ended[chute] ? sample->header_size : 0;
		assert_true(memcmp(table->received[chute]->str, sample->text->str, checked[chute]) == 0);
	}
	uint32_t owners[SAMPLE_KEYS] = { 0 };
	for (size_t i = 0; i < sample->rows->len; i++) {
		uint32_t chute = claim_row(table, sample_row(sample, i), checked);
		uint32_t *owner = &owners[sample_key(sample, i)];
		assert_true(!sample->layout.column || !*owner || *owner == chute + 1);
		*owner = chute + 1;
		rows[chute]++;
	}
	for (uint32_t chute = 0; chute < table->count; chute++) {
		ChuteTotals totals = chute_totals(table->chutes, chute);
		assert_int_equal(checked[chute], table->received[chute]->len);
		assert_int_equal(table->has_ended[chute], rows[chute] > 0);
		assert_int_equal(totals.rows, rows[chute]);
		assert_int_equal(totals.bytes, rows[chute] ? checked[chute] - sample->header_size : 0);
	}
}

/* Puts a column with the row's number before the others. */
static void number_rows(Sample *sample)
{
	GString *text = g_string_new(NULL);
	char separator = sample->layout.separator;
	if (sample->header_size)
		g_string_append_len(g_string_append_c(g_string_append(text, "N"), separator),
				    sample->text->str, (gssize)sample->header_size);
	size_t header_size = text->len, start = sample->header_size;
	for (size_t i = 0; i < sample->rows->len; i++) {
		SampleRow *row = &g_array_index(sample->rows, SampleRow, i);
		g_string_append_printf(text, "%zu%c", i, separator);
		for (size_t column = 1; row->key == BLANK_KEY && column <= sample->key_column; column++)
			g_string_append_c(text, separator);
		g_string_append_len(text, sample->text->str + start, (gssize)(row->end - start));
		start = row->end;
		row->end = text->len;
	}
	g_string_free(sample->text, true);
	sample->text = text;
	sample->header_size = header_size;
	sample->layout.column += sample->layout.column > 0;
}

static void deal_sample(const Sample *sample)
{
	uint32_t count = (uint32_t)PICK(sample, 1, 2, 3, 7, 300);
	g_autofree char *shelf = g_strdup_printf("%s/partrun-shelf-%d", g_get_tmp_dir(), getpid());
	Table table = { sample,
			count,
			chutes_new(count, shelf, NULL),
			.feed = -1,
			.received = g_new(GString *, count),
			.has_ended = g_new0(bool, count) };
	table.most_moved = sample->text->len < 1000 ? PICK(sample, 2, 40) : PICK(sample, 9000, 1 << 17);
	for (uint32_t chute = 0; chute < count; chute++) {
		table.received[chute] = g_string_new(NULL);
		chute_set_queued(table.chutes, chute, chance(sample, 50));
	}
	open_input(&table);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", table.source);
	table.dealer = dealer_start(&sample->layout, path, table.chutes, count, NULL);
	assert_non_null(table.dealer);
	while (turn(&table))
		continue;
	dealer_free(table.dealer);
	check_arrivals(&table);

	chutes_free(table.chutes);
	fd_close(&table.source);
	for (uint32_t chute = 0; chute < count; chute++)
		g_string_free(table.received[chute], true);
	g_free(table.received);
	g_free(table.has_ended);
}

static void
every_row_arrives_once_and_unchanged_and_a_key_stays_in_one_chute_in_order(void **state G_GNUC_UNUSED)
{
	for (guint32 seed = 0; seed < 120; seed++) {
		g_autoptr(Sample) sample = sample_new(seed, seed % 30 == 0  ? 4000000
							    : seed % 5 == 0 ? 500000
									    : 20000);
		number_rows(sample);
		deal_sample(sample);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_row_arrives_once_and_unchanged_and_a_key_stays_in_one_chute_in_order),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
