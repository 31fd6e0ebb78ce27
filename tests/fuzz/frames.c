/* Main and a keeper each find the same frames however the bytes are cut into reads. */
#include "support.h"

#include "base/fd.h"
#include "executor/frames.h"
#include "keeper/channel.h"

#include <stdlib.h>
#include <unistd.h>

/* A task's bytes are noted one by one, as they may come in any pieces. */
static void note(GString *transcript, const Frame *frame)
{
	if (frame->type <= FRAME_REPORTS)
		for (size_t i = 0; i < frame->size; i++)
			frames_append(transcript, frame->type, frame->bytes + i, 1);
	else if (frame->type == FRAME_EXIT)
		frames_append(transcript, frame->type, frame->payload, sizeof(FrameExit));
	else
		frames_append(transcript, frame->type, frame->payload,
			      frame->type == FRAME_BEAT ? sizeof(FrameBeat) : 0);
}

static GString *read_as_main(Bytes input, size_t piece_size)
{
	GString *transcript = g_string_new(NULL);
	FrameReader reader = { 0 };
	while (input.size) {
		Bytes piece = take_piece(&input, piece_size);
		for (Frame frame; frame_reader_next(&reader, &piece.bytes, &piece.size, &frame);)
			note(transcript, &frame);
		g_assert_true(piece.size == 0 || reader.is_garbled);
	}
	return g_string_append_c(transcript, reader.is_garbled);
}

/* What the keeper finds, written out again, is all of the input but an unfinished frame. */
static void read_as_keeper(Bytes input, size_t piece_size)
{
	static Channel channel;
	channel.inbox_room = channel.received = channel.taken = 0;
	g_assert_true(dup2(file_of((Bytes){ "", 0 }), STDIN_FILENO) == STDIN_FILENO);
	g_autoptr(GString) found = g_string_new(NULL);
	FrameHeader header;
	for (size_t sent = 0; found->len + channel.received - channel.taken < input.size;) {
		size_t size = MIN(piece_size, input.size - sent);
		g_assert_true(fd_write_at(STDIN_FILENO, input.bytes + sent, size, (int64_t)sent));
		sent += size;
		channel_receive(&channel);
		g_assert_false(channel.closed);
		for (const char *payload; (payload = channel_next(&channel, &header));)
			frames_append(found, header.type, payload, header.size);
	}
	g_clear_pointer(&channel.inbox, free);
	g_assert_true(memcmp(take_piece(&input, found->len).bytes, found->str, found->len) == 0);
	if (input.size >= sizeof header) {
		memcpy(&header, input.bytes, sizeof header);
		g_assert_cmpuint(header.size, >, input.size - sizeof header);
	}
}

void fuzz(Bytes input)
{
	size_t piece_size = take_piece_size(&input);
	g_autoptr(GString) whole = read_as_main(input, SIZE_MAX);
	g_autoptr(GString) cut = read_as_main(input, piece_size);
	g_assert_true(g_string_equal(whole, cut));
	read_as_keeper(input, piece_size);
}
