#include "base/fd.h"
#include "flow/expansion.h"
#include "flow/result.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/mman.h>

#include <cmocka.h>

static void append_all(GString *out, const char *before, const GPtrArray *texts)
{
	for (guint i = 0; i < texts->len; i++)
		g_string_append_printf(out, " %s<%s>", before, (const char *)texts->pdata[i]);
}

/* What a run would get back from the task's record, as a line. */
static bool describe(const Definition *written, void *out, GError **error G_GNUC_UNUSED)
{
	g_autoptr(GString) record = g_string_new(NULL);
	definition_encode(written, record);
	g_auto(Definition) task = definition_decode(record->str);
	g_string_append_printf(out, "%s: %s", task.name,
			       task.kind == KIND_NOTHING ? "nothing"
			       : task.target             ? task.target
							 : "run");
	append_all(out, "", task.words);
	append_all(out, "after", task.predecessors);
	for (guint i = 0; task.kind != KIND_NOTHING && i < task.parameters->len; i++)
		g_string_append_printf(out, " %s=<%s>", definition_parameter(&task, i)->name,
				       definition_parameter(&task, i)->value);
	const struct {
		const char *name;
		int64_t value;
	} numbers[] = { { "wave", task.wave },
			{ "flags", task.flags },
			{ "ms", task.timeout_ms },
			{ "rank", task.stage_rank },
			{ "limit", task.stage_limit } };
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		if (numbers[i].value)
			g_string_append_printf(out, " %s%d", numbers[i].name, (int)numbers[i].value);
	g_string_append_c(out, '\n');
	return true;
}

/* Here a set is its members' letters. */
static GPtrArray *list_letters(const char *instance G_GNUC_UNUSED, const char *mdx,
			       void *context G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
	GPtrArray *members = g_ptr_array_new_with_free_func(g_free);
	for (; *mdx; mdx++)
		if (g_ascii_isalpha(*mdx))
			g_ptr_array_add(members, g_strndup(mdx, 1));
	return members;
}

/* The tasks, or the error. In JSON, ` stands for a double quote. */
static char *outcome_of(const char *written)
{
	g_autofree char *text = g_strdelimit(g_strdup(written), "`", '"');
	GString *out = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	g_autoptr(Flow) flow = flow_parse(text, "f", &error);
	g_autoptr(Expansion) expansion = expansion_new(&(ExpansionSetup){ list_letters, describe, out });
	for (guint i = 0; !error && i < flow->tasks->len; i++)
		expansion_add(expansion, flow_task(flow, i), &error);
	if (error)
		g_string_assign(out, error->message);
	return g_string_free(out, false);
}

static void assert_reads(const char *text, const char *expected)
{
	g_autofree char *outcome = outcome_of(text);
	assert_string_equal(outcome, expected);
}

static void assert_refused(const char *text, const char *beginning)
{
	g_autofree char *outcome = outcome_of(text);
	if (!g_str_has_prefix(outcome, beginning))
		assert_string_equal(outcome, beginning);
}

static void text_has_shell_quoting_with_a_literal_backslash(void **state G_GNUC_UNUSED)
{
	assert_reads("INSTANCE=a Process='Load it' pDir=`F:\\in\\` pShare='\\\\host' pName=O`'`Hara pSum=1=1 "
		     "pNo= pHash=a#b",
		     "1: Load it pDir=<F:\\in\\> pShare=<\\\\host> pName=<O'Hara> pSum=<1=1> pNo=<> "
		     "pHash=<a#b>\n");
	assert_reads("command=`printf '%s|' '' '>' 3:a,`", "1: run <printf> <%s|> <> <>> <3:a,> flags1\n");
}

static void comments_blank_lines_and_idle_waits_change_nothing(void **state G_GNUC_UNUSED)
{
	assert_reads("wait\n# it's\r\n\r\n  instance=a chore=One # it's\r WAIT \nwait\n\tinstance=a "
		     "chore=Two\nwait",
		     "1: One\n2: Two wave1\n");
}

static void zero_is_no_predecessor_unless_it_is_an_id(void **state G_GNUC_UNUSED)
{
	assert_reads("id=1 predecessors=0 shell=a\nid=2 predecessors=` 1 ,` shell=b",
		     "1: a flags1\n2: b after<1> flags1\n");
	assert_reads("id=0 predecessors=0 shell=a\nid=1 predecessors=0 shell=b",
		     "0: a flags1\n1: b after<0> flags1\n");
}

static void only_local_tasks_need_success_unless_they_say_otherwise(void **state G_GNUC_UNUSED)
{
	assert_reads(
		"shell=a require_predecessor_success=No\nshell=b require_predecessor_success=\n"
		"instance=a process=c Require_Predecessor_Success=T succeed_on_minor_errors=y safe_retry=1\n"
		"instance=a process=d chore= timeout=90 cancel_at_timeout=true",
		"1: a\n2: b flags1\n3: c flags7\n4: d ms90000\n");
}

static void json_takes_numbers_for_ids_and_values_and_keeps_notes(void **state G_GNUC_UNUSED)
{
	assert_reads("{`metadata`: {`tasks`: [1], `x`: `\\`tasks\\` [`}, `tasks`: [{`id`: 7, `instance`: "
		     "`a`, `process`: `P`,"
		     "`owner`: `me`, `comment`: ``, `stage`: null, `timeout`: 0, `parameters`: {`a`: 0.1, "
		     "`b`: 20, `c`: 3.0}},"
		     "{`ID`: `x,y`, `command`: [`sleep`, 1], `predecessors`: [7], `safe_retry`: false}], "
		     "`version`: [2]}",
		     "7: P a=<0.1> b=<20> c=<3>\nx,y: run <sleep> <1> after<7> flags1\n");
}

static void a_stage_with_no_task_does_not_break_the_order(void **state G_GNUC_UNUSED)
{
	assert_reads(
		"{`settings`: {`stage_order`: [`a`, `b`, `c`], `stage_workers`: {`C`: 2}}, `tasks`: ["
		"{`shell`: `1`, `stage`: `c`}, {`shell`: `2`, `stage`: `A`}, {`shell`: `3`, `stage`: `z`}]}",
		"1: 1 flags1 rank2 limit2\n2: 2 flags1 rank1\n3: 3 flags1\n");
}

static void sets_are_crossed_and_an_empty_one_keeps_its_place(void **state G_GNUC_UNUSED)
{
	assert_reads("id=t instance=i process=P x*=*`{a,b}` k=1 y*=*`{c,d}`\nid=u predecessors=t instance=i "
		     "process=P x*=*{}",
		     "t[a,c]: P x=<a> k=<1> y=<c>\nt[a,d]: P x=<a> k=<1> y=<d>\nt[b,c]: P x=<b> k=<1> y=<c>\n"
		     "t[b,d]: P x=<b> k=<1> y=<d>\nu[]: nothing after<t>\n");
	g_autoptr(GString) huge = g_string_new("instance=i process=P");
	for (int i = 0; i < 70; i++)
		g_string_append_printf(huge, " p%d*=*ab", i);
	assert_refused(huge->str, "with its sets expanded, a flow can have at most");
}

static void bad_text_is_refused_with_its_line(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "# only\nwait\n", "f: it has no tasks" },
		{ "\r\nshell=`a", "f:2: a quote (\") is not closed" },
		{ "instance=a process=Load it", "f:1: \"it\" is not KEY=VALUE" },
		{ "process=P", "f:1: the task needs an instance" },
		{ "instance=a", "f:1: the task needs a process" },
		{ "instance=a process=P chore=C", "f:1: chore: a task has only one of" },
		{ "instance=a chore=C p=1", "f:1: p: a chore takes no parameters" },
		{ "shell=a id=1 ID=2", "f:1: id: it is given twice" },
		{ "shell=a p=1 P=2", "f:1: P: it is given twice" },
		{ "shell=a safe_retry=ja", "f:1: safe_retry: it must be true or false" },
		{ "shell=a timeout=soon", "f:1: timeout: " },
		{ "shell=a predecesors=1",
		  "f:1: predecesors: it would be a parameter; did you mean predecessors?" },
		{ "shell=a x*=*{a}", "f:1: x: an MDX set needs an instance" },
		{ "command='a | b'", "f:1: command: it runs with no shell, so | would be" },
		{ "id=2 shell=a\nshell=b", "f:2: the task needs an id" },
		{ "shell=a\nshell=b predecessors=1,9", "f:2: unknown predecessor \"9\"" },
		{ "id=x predecessors=a shell=s\nid=a predecessors=b shell=s\nid=b predecessors=a shell=s",
		  "f:2: a cycle, in which each task waits for the next: a -> b -> a" },
		{ "id=a predecessors=b shell=s\nwait\nid=b shell=s",
		  "f:1: a cycle, in which each task waits for the next: a -> b -> (its stage or a wait) -> "
		  "a" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
}

static void bad_json_is_refused_with_its_line(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "[{`shell`: `a`}]", "f: a JSON task file is an object with a list" },
		{ "{`tasks`: [\n{`shell`:\n`a`},\n{\n`shell` `b`}]}", "f:5: not valid JSON" },
		{ "{`tasks`: [\n{`shell`:\n`a`}\n{`shell`: `b`}]}", "f:4: not valid JSON" },
		{ "{`tasks`: [{`shell`: `a`}", "f:1: not valid JSON" },
		{ "{`tasks`: [{`shell`: `a`, `shell`: `b`}]}", "f:1: not valid JSON: duplicate" },
		{ "{`tasks`: [\n5]}", "f:2: a task must be an object" },
		{ "{`tasks`: [\n{`id`: 1, `shell`: `a`},\n{`id`: `1`, `shell`: `b`}]}",
		  "f:3: the id \"1\" is already that of the task on line 2" },
		{ "{`tasks`: [\n\n{`shell`: `a`, `predecessors`: [2]}]}", "f:3: unknown predecessor \"2\"" },
		{ "{`tasks`: [{`shell`: `a`, `depends_on`: []}]}",
		  "f:1: unknown key \"depends_on\"; did you mean pred" },
		{ "{`tasks`: [{`shell`: `a`, `timout`: 1}]}",
		  "f:1: unknown key \"timout\"; did you mean timeout" },
		{ "{`tasks`: [{`shell`: `a`, `parameters`: {`p`: null}}]}", "f:1: a parameter is null" },
		{ "{`tasks`: [{`shell`: [`a`]}]}", "f:1: shell: it must be a single value" },
		{ "{`tasks`: [{`command`: [[`a`]]}]}", "f:1: command: it must hold only strings" },
		{ "{`tasks`: [{`shell`: `a`}], `settings`: {`stage_oder`: []}}",
		  "f: unknown key \"stage_oder\"" },
		{ "{`tasks`: [{`shell`: `a`}], `settings`: {`stage_order`: `a,b`}}",
		  "f: stage_order must be a list" },
		{ "{`tasks`: [{`shell`: `a`}], `settings`: {`stage_workers`: {`s`: 0}}}",
		  "f: stage_workers: \"s\"" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
}

static void what_was_meant_to_have_an_effect_is_refused(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "shell=a depends_on=b",
		  "f:1: depends_on: it would be a parameter; did you mean predecessors?" },
		{ "after=b command=a", "f:1: after: it would be" },
		{ "shell=a Needs=b", "f:1: Needs: it would be" },
		{ "shell=a timeot=0.1", "f:1: timeot: it would be a parameter; did you mean timeout?" },
		{ "instance=i process=P predecesors=1", "f:1: predecesors: it would be" },
		{ "command='echo x >out.txt'",
		  "f:1: command: it runs with no shell, so >out.txt would be an argument: write shell=" },
		{ "command='a 2>/dev/null'", "f:1: command: it runs with no shell" },
		{ "command='a |b'", "f:1: command: it runs with no shell" },
		{ "{`tasks`: [{`shell`: `a`, `predecessor_ids`: []}]}",
		  "f:1: unknown key \"predecessor_ids\"" },
		{ "{`tasks`: [{`shell`: `a`, `waitFor`: []}]}", "f:1: unknown key \"waitFor\"" },
		{ "{`tasks`: [{`shell`: `a`, `parameter`: {}}]}", "f:1: unknown key \"parameter\"" },
		{ "{`tasks`: [{`shell`: `a`}], `stage_order`: []}", "f: stage_order belongs within" },
		{ "{`tasks`: [{`shell`: `a`}], `settings`: {`deadline`: `1s`}}", "f: deadline is not read" },
		{ "{`tasks`: [{`shell`: `a`, `stage`: `load`}, {`shell`: `a`, `stage`: `laod`}], `settings`: "
		  "{`stage_order`: [`load`]}}",
		  "f: a task has the stage \"laod\", and stage_order has \"load\"" },
		{ "{`tasks`: [{`shell`: `a`, `stage`: `load`}], `settings`: {`stage_order`: [`load`], "
		  "`stage_workers`: {`laod`: 1}}}",
		  "f: a task has the stage \"load\", and stage_workers has \"laod\"" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
}

static void names_of_the_users_own_are_no_slips(void **state G_GNUC_UNUSED)
{
	assert_reads("instance=i process=P after=1 timeouts=2", "1: P after=<1> timeouts=<2>\n");
	assert_reads("shell=a state=1 env=2 pTimeout=3", "1: a state=<1> env=<2> pTimeout=<3> flags1\n");
	assert_reads("command='a {after}' after=1\nshell=$PARTRUN_PARAM_NEEDS needs=2",
		     "1: run <a> <{after}> after=<1> flags1\n2: $PARTRUN_PARAM_NEEDS needs=<2> flags1\n");
	assert_reads("{`tasks`: [{`shell`: `a`, `parameters`: {`after`: 1, `timeout`: 2}}]}",
		     "1: a after=<1> timeout=<2> flags1\n");
	assert_reads("{`settings`: {`stage_workers`: {`load`: 1, `load_a`: 2}}, `tasks`: [{`shell`: `1`, "
		     "`stage`: `load2`},"
		     "{`shell`: `2`, `stage`: `load_b`}, {`shell`: `3`, `stage`: `reload`}]}",
		     "1: 1 flags1\n2: 2 flags1\n3: 3 flags1\n");
}

static void a_record_that_is_cut_short_gives_what_came_before(void **state G_GNUC_UNUSED)
{
	g_auto(Definition) task = definition_decode("name\0i2:id,t9:cut");
	assert_string_equal(task.id, "id");
	assert_null(task.target);
}

static void the_result_has_local_times_and_counts_days(void **state G_GNUC_UNUSED)
{
	g_setenv("TZ", "CET-1", true);
	AUTO_FD int file = memfd_create("result", MFD_CLOEXEC);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
	assert_true(result_write(&(Result){ 42, 6, 1, 5, G_TIME_SPAN_DAY + 61000012, false }, path, NULL));
	g_autofree char *text = NULL;
	assert_true(g_file_get_contents(path, &text, NULL, NULL));
	assert_string_equal(strchr(text, '\n'), "\n42|6|1|1970-01-01 01:00:00.000005|1970-01-02 "
						"01:01:01.000012|1 day, 0:01:01.000007|False\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_has_shell_quoting_with_a_literal_backslash),
		cmocka_unit_test(comments_blank_lines_and_idle_waits_change_nothing),
		cmocka_unit_test(zero_is_no_predecessor_unless_it_is_an_id),
		cmocka_unit_test(only_local_tasks_need_success_unless_they_say_otherwise),
		cmocka_unit_test(json_takes_numbers_for_ids_and_values_and_keeps_notes),
		cmocka_unit_test(a_stage_with_no_task_does_not_break_the_order),
		cmocka_unit_test(sets_are_crossed_and_an_empty_one_keeps_its_place),
		cmocka_unit_test(bad_text_is_refused_with_its_line),
		cmocka_unit_test(bad_json_is_refused_with_its_line),
		cmocka_unit_test(what_was_meant_to_have_an_effect_is_refused),
		cmocka_unit_test(names_of_the_users_own_are_no_slips),
		cmocka_unit_test(a_record_that_is_cut_short_gives_what_came_before),
		cmocka_unit_test(the_result_has_local_times_and_counts_days),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
