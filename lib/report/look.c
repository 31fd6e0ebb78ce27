#include "report/look.h"

// clang-format off
const char look_style_sheet[] =
	":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1b2129;--soft:#5a6472;--line:#dde1e7;"
	"--work:#3672b9;--init:#b5d0ee;--good:#1b7f4b;--bad:#c62f2f;--late:#a85d00;--odd:#7a4fc0;--on:#fff}"
	"@media(prefers-color-scheme:dark){:root{--page:#11151a;--card:#1a2028;--ink:#e4e8ee;--soft:#9aa5b4;"
	"--line:#313a46;--work:#6aa5e8;--init:#33516f;--good:#55c28a;--bad:#ff7b72;--late:#eaab45;"
	"--odd:#b99af0;--on:#11151a}}"

	"*{box-sizing:border-box}"
	"body{margin:0 auto;max-width:76rem;padding:1.25rem;background:var(--page);color:var(--ink);"
	"font:15px/1.45 system-ui,sans-serif;font-variant-numeric:tabular-nums}"
	"header,section{margin:0 0 1rem;padding:1rem 1.25rem;background:var(--card);"
	"border:1px solid var(--line);border-radius:8px}"
	"header{border-left:6px solid var(--tone)}"
	"h1{margin:0;font-size:1.5rem}h1 b{color:var(--tone)}h1 .mark{width:24px;height:24px;vertical-align:-3px}"
	"h2{margin:0 0 .6rem;font-size:1.1rem}h3{margin:0;font-size:1rem}"
	"p{margin:.5rem 0}small,footer,.note{color:var(--soft);font-size:.85rem;font-weight:400}"
	"code,pre{font:.9em ui-monospace,monospace;unicode-bidi:isolate}"
	"h1,h3,p,pre,.text{overflow-wrap:anywhere}"
	"pre{margin:.4rem 0 0;padding:.5rem .75rem;background:var(--page);border-radius:4px;white-space:pre-wrap}"
	"pre.command{user-select:all}"
	"summary{margin-top:.6rem;color:var(--work);cursor:pointer}"
	"article{margin-top:.75rem;padding-top:.75rem;border-top:1px solid var(--line)}article p{margin:.15rem 0}"
	"dl{display:flex;flex-wrap:wrap;gap:.5rem 2.25rem;margin:.9rem 0 0}"
	"dt{color:var(--soft);font-size:.85rem}dd{margin:0;font-size:1.3rem;font-weight:600}"
	".advice{padding:.6rem .8rem;background:var(--page);border-left:3px solid var(--work)}"
	".advice code{white-space:nowrap}"

	"table{width:100%;border-collapse:collapse}"
	"th,td{padding:.3rem .75rem .3rem 0;text-align:left;vertical-align:top}"
	"th:last-child,td:last-child{padding-right:0}"
	"th{color:var(--soft);font-size:.85rem;font-weight:400;white-space:nowrap}"
	"td{border-top:1px solid var(--line)}"
	".n,.word{width:1%;white-space:nowrap}.n{text-align:right}"
	".bar{width:48%;vertical-align:middle}.bar svg{display:block;width:100%;height:12px}"
	"#counters table{width:26rem;max-width:100%}#messages .word{min-width:6.5rem}"

	"#shapes{position:absolute;width:0;height:0}"
	".mark{width:15px;height:15px;margin-right:.35em;vertical-align:-2px}"
	".legend{display:flex;flex-wrap:wrap;gap:.2rem 1.1rem;margin:.6rem 0;padding:0;list-style:none;"
	"font-size:.85rem}"
	".swatch{width:22px;height:12px;margin-right:.35em;vertical-align:-1px}"
	".split{display:block;width:100%;height:20px;border-radius:3px}"
	".lanes th,.lanes td{padding-block:0;border:0;vertical-align:middle;font-size:.8rem;line-height:1}"
	".lanes td>svg{display:block;width:100%;height:28px;overflow:visible}"
	".lanes.many tbody td>svg{height:16px}"
	".lanes tbody tr:hover{background:var(--page)}"
	".chart{display:block;width:100%;height:130px;margin-top:.75rem;overflow:visible}"
	"text{fill:var(--soft);font-size:12px}"
	".stint text{fill:var(--on);font-size:11px;pointer-events:none;paint-order:stroke;stroke-linejoin:round}"
	".stint text:not(.done){stroke:var(--tone);stroke-width:3}"
	".stint text.retried,.stint text.overran{fill:var(--ink);stroke:none}"
	".grid{stroke:var(--line)}.pause{stroke:var(--ink);stroke-dasharray:3 3}"
	".outline{opacity:.7}.edge{stroke:var(--card);stroke-width:2}.critical{fill:none;stroke:var(--ink);stroke-width:5}"

	".done{--tone:var(--good);fill:var(--work)}.live{--tone:var(--work);fill:url(#live-fill)}"
	".warning{--tone:var(--late);fill:var(--work)}"
	".retried,.overran{--tone:var(--late);fill:url(#retried-fill)}"
	".stopped{--tone:var(--soft);fill:url(#stopped-fill)}.unknown{--tone:var(--odd);fill:url(#unknown-fill)}"
	".timeout{--tone:var(--late);fill:url(#timeout-fill)}.failed{--tone:var(--bad);fill:url(#failed-fill)}"
	".init{fill:var(--init)}.idle{fill:var(--line)}.other{fill:var(--soft)}"
	".shape{fill:var(--tone);stroke:var(--card);stroke-width:1.5;paint-order:stroke}"
	".sign{fill:none;stroke:var(--on);stroke-width:1.7;stroke-linecap:round}"
	".ring{fill:var(--card);stroke:var(--tone);stroke-width:2}"
	"pattern rect{fill:var(--tone)}pattern path{stroke:var(--card);stroke-width:1.5;opacity:.4}"
	"#retried-fill rect{opacity:.45}#retried-fill path{opacity:.8}"

	"@media(max-width:40rem){body{padding:.5rem}header,section{padding:.75rem}h1{font-size:1.2rem}"
	"#messages .word{min-width:0}dl{gap:.5rem 1.4rem}.wide,.bar{display:none}th,td{padding-right:.5rem}}";

#define FILL(name, turn, path) \
	"<pattern id=" name "-fill class=" name " width=6 height=6 patternUnits=userSpaceOnUse" \
	" patternTransform=rotate(" turn ")><rect width=6 height=6 /><path d='" path "'/></pattern>"
#define MARK(name, shape, sign) "<g id=" name " class=" name ">" shape "<path class=sign d='" sign "'/></g>"
#define DISC "<circle class=shape r=6.5 />"

const char look_shapes[] =
	"<svg id=shapes aria-hidden=true><defs>"
	FILL("live", "0", "M3 0v6")
	FILL("retried", "-45", "M3 0v6")
	FILL("stopped", "0", "M3 0v6M0 3h6")
	FILL("unknown", "0", "M2 3h2")
	FILL("timeout", "45", "M3 0v6")
	FILL("failed", "45", "M3 0v6M0 3h6")
	MARK("done", DISC, "M-3 0l2 2.4l4-4.6")
	MARK("live", DISC, "M-1.2-3l3 3l-3 3")
	MARK("warning", "<path class=shape d='M0-7l7.5 13h-15z'/>", "M0-2v3M0 3.8v.1")
	MARK("retried", "<circle class=ring r=4.5 />", "")
	MARK("overran", "<path class=ring d='M0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z'/>", "")
	MARK("stopped", "<path class=shape d='M-6-6h12v12h-12z'/>", "M-3 0h6")
	MARK("unknown", DISC, "M-2-2c0-2.4 4-2.4 4 0c0 1.4-2 1.2-2 2.8M0 3.6v.1")
	MARK("timeout", "<path class=shape d='M0-7.5l7.5 7.5l-7.5 7.5l-7.5-7.5z'/>", "M0-3v3h2.6")
	MARK("failed", DISC, "M-2.5-2.5l5 5M2.5-2.5l-5 5")
	"</defs></svg>\n";
// clang-format on

const char *look_name(Look look)
{
	static const char *const names[LOOKS] = {
		[LOOK_DONE] = "done",       [LOOK_LIVE] = "live",       [LOOK_WARNING] = "warning",
		[LOOK_RETRIED] = "retried", [LOOK_STOPPED] = "stopped", [LOOK_UNKNOWN] = "unknown",
		[LOOK_TIMEOUT] = "timeout", [LOOK_FAILED] = "failed",   [LOOK_RETRIED_TIMEOUT] = "overran",
	};
	return names[look];
}

Look look_of_state(TaskState state)
{
	static const Look looks[TASK_STATES] = {
		[TASK_SCHEDULED] = LOOK_LIVE,
		[TASK_INITIATING] = LOOK_LIVE,
		[TASK_RUNNING] = LOOK_LIVE,
		[TASK_COMPLETED] = LOOK_DONE,
		[TASK_FAILED] = LOOK_FAILED,
		[TASK_INITIATION_TIMEOUT] = LOOK_TIMEOUT,
		[TASK_EXECUTION_TIMEOUT] = LOOK_TIMEOUT,
		[TASK_STALLED] = LOOK_TIMEOUT,
		[TASK_CANCELLED] = LOOK_STOPPED,
		[TASK_SKIPPED] = LOOK_STOPPED,
		[TASK_UNKNOWN] = LOOK_UNKNOWN,
	};
	return looks[state];
}

Look look_of_stint(const Stint *stint)
{
	if (!stint->is_retried)
		return look_of_state(stint->state);
	return task_state_is_timeout(stint->state) ? LOOK_RETRIED_TIMEOUT : LOOK_RETRIED;
}

Look look_of_word(const char *word)
{
	static const struct {
		const char *word;
		Look look;
	} words[] = {
		{ "success", LOOK_DONE },    { "running", LOOK_LIVE },    { "waiting", LOOK_LIVE },
		{ "info", LOOK_LIVE },       { "warning", LOOK_WARNING }, { "cancelled", LOOK_STOPPED },
		{ "timeout", LOOK_TIMEOUT }, { "failure", LOOK_FAILED },  { "error", LOOK_FAILED },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (g_strcmp0(word, words[i].word) == 0)
			return words[i].look;
	return LOOK_UNKNOWN;
}

void look_mark(Page *page, Look look)
{
	page_add(page, "<svg class=mark viewBox='-8 -8 16 16' aria-hidden=true><use href=#%s /></svg>",
		 look_name(look));
}

void look_key(Page *page, const char *class, Look mark, const char *label)
{
	page_add(page,
		 "<li><svg class=swatch aria-hidden=true><rect class=%s width=100%% height=100%% /></svg>",
		 class);
	if (mark != NO_MARK)
		look_mark(page, mark);
	page_add(page, "%s", label);
}
