#include "executor/frames.h"

#include "base/strlist.h"
#include "keeper/channel.h"

#include <string.h>

static void append_header(GString *out, FrameType type, size_t size)
{
	FrameHeader header = { type, (uint32_t)size };
	g_string_append_len(out, (const char *)&header, sizeof header);
}

void frames_append(GString *out, FrameType type, const void *payload, size_t size)
{
	append_header(out, type, size);
	g_string_append_len(out, payload, (gssize)size);
}

static uint32_t count_strings(const GString *list)
{
	uint32_t count = 0;
	strlist_foreach (list, at)
		count++;
	return count;
}

void frames_append_start(GString *out, Wiring wiring, const Command *command, const char *input)
{
	if (!input)
		input = "";
	FrameStart start = { wiring, count_strings(command->arguments), count_strings(command->variables) };
	size_t input_size = strlen(input) + 1;
	append_header(out, FRAME_START,
		      sizeof start + input_size + command->arguments->len + command->variables->len);
	g_string_append_len(out, (const char *)&start, sizeof start);
	g_string_append_len(out, input, (gssize)input_size);
	g_string_append_len(out, command->arguments->str, (gssize)command->arguments->len);
	g_string_append_len(out, command->variables->str, (gssize)command->variables->len);
}

static bool holds_task_bytes(const FrameHeader *header)
{
	return header->type >= FRAME_OUTPUT && header->type <= FRAME_REPORTS;
}

static bool is_sound(const FrameHeader *header)
{
	switch (header->type) {
	case FRAME_EXIT:
		return header->size == sizeof(FrameExit);
	case FRAME_BEAT:
		return header->size == sizeof(FrameBeat) + 1;
	case FRAME_PARK:
	case FRAME_LEAVING:
		return header->size == 0;
	default:
		return holds_task_bytes(header) && header->size > 0 && header->size < CHANNEL_OUTBOX;
	}
}

/* Takes the next bytes of the part that lies between these offsets in the frame, and copies them to `part`
 * unless that is NULL. Returns how many. */
static size_t take(FrameReader *reader, const char **bytes, size_t *size, void *part, size_t from, size_t to)
{
	size_t count = MIN(*size, to - reader->received);
	if (part)
		memcpy((char *)part + reader->received - from, *bytes, count);
	reader->received += count;
	*bytes += count;
	*size -= count;
	return count;
}

bool frame_reader_next(FrameReader *reader, const char **bytes, size_t *size, Frame *frame)
{
	FrameHeader *header = &reader->header;
	if (reader->received < sizeof *header)
		take(reader, bytes, size, header, 0, sizeof *header);
	if (reader->received < sizeof *header)
		return false;
	reader->is_garbled = !is_sound(header);
	if (reader->is_garbled)
		return false;

	bool streams = holds_task_bytes(header);
	size_t end = sizeof *header + header->size;
	*frame = (Frame){ .type = (FrameType)header->type, .bytes = *bytes, .payload = &reader->payload };
	frame->size = take(reader, bytes, size, streams ? NULL : &reader->payload, sizeof *header, end);
	if (reader->received < end)
		return streams && frame->size > 0;
	reader->received = 0;
	return true;
}
