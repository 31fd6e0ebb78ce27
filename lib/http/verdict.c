#include "http/verdict.h"

#include "http/status.h"

static EndKind kind_of_status(int status, bool once)
{
	switch (status_meaning(status)) {
	case MEANS_LATER:
		return ENDED_FAILED;
	case MEANS_FAULT:
		return once ? ENDED_REFUSED : ENDED_FAILED;
	case MEANS_LOST_TRACK:
		return once ? ENDED_UNKNOWN : ENDED_FAILED;
	case MEANS_ELSEWHERE:
		return once ? ENDED_UNKNOWN : ENDED_REFUSED;
	case MEANS_NO:
		break;
	}
	return ENDED_REFUSED;
}

static EndKind kind_of(const TransferEnd *end, bool once)
{
	if (end->accepted)
		return ENDED_UNKNOWN;
	switch (end->outcome) {
	case TRANSFER_WHOLE:
		return kind_of_status(end->status, once);
	case TRANSFER_BROKEN:
		return once && status_meaning(end->status) != MEANS_LATER ? ENDED_UNKNOWN : ENDED_FAILED;
	case TRANSFER_REFUSED:
		return ENDED_REFUSED;
	case TRANSFER_NO_ROOM:
		return ENDED_NO_ROOM;
	case TRANSFER_UNSENT:
		break;
	}
	return ENDED_FAILED;
}

static void describe(const TransferEnd *end, EndKind kind, GString *cause)
{
	g_string_assign(cause,
			end->accepted ? "it was carried out, but not the GET that its 303 asked for: " : "");
	if (end->status) {
		const char *name = status_name(end->status);
		g_string_append_printf(cause, "HTTP %d%s%s%s", end->status, name ? " " : "", name ? name : "",
				       end->cause ? ", but " : "");
	}
	if (end->cause)
		g_string_append(cause, end->cause);
	if (kind == ENDED_UNKNOWN && !end->accepted)
		g_string_append_printf(cause,
				       "%sit may have been carried out, so only --safe-retry sends it again",
				       cause->len ? "; " : "");
}

Ending verdict_on(const TransferEnd *end, const CodeSet *ok_status, bool once, GString *cause)
{
	bool whole = end->outcome == TRANSFER_WHOLE;
	if (whole && code_set_has(ok_status, end->status))
		return (Ending){ ENDED_OK, end->status, NULL };
	EndKind kind = kind_of(end, once);
	describe(end, kind, cause);
	return (Ending){ kind, whole ? end->status : NO_EXIT_CODE, cause->str };
}
