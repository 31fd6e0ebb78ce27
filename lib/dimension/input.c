#include "dimension/input.h"

#include "base/fd.h"
#include "dimension/records.h"
#include "dimension/refusal.h"
#include "dimension/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
	CHUNK_BYTES = 64 * 1024,
};

/* An empty chunk is the end of the input. */
typedef bool (*ChunkSink)(Span chunk, void *context, GError **error);

const char *input_origin(const DimensionSpec *spec)
{
	if (spec_is_from_stdin(spec))
		return "standard input";
	return spec->file ? spec->file : "the output of --from-command";
}

static bool read_descriptor(const Input *input, int fd, ChunkSink sink, void *context, GError **error)
{
	const Providers *providers = input->providers;
	g_autofree char *buffer = g_malloc(CHUNK_BYTES);
	for (ssize_t size = -1; size != 0;) {
		if (providers->await_input && !providers->await_input(fd, providers->context, error))
			return false;
		size = fd_read_some(fd, buffer, CHUNK_BYTES);
		if (size < 0 && errno != EINTR)
			return error_set_errno(error, ERROR_INPUT, "cannot read %s",
					       input_origin(input->spec));
		if (size >= 0 && !sink((Span){ buffer, (size_t)size }, context, error))
			return false;
	}
	return true;
}

static bool read_command(const Input *input, ChunkSink sink, void *context, GError **error)
{
	g_autoptr(GBytes) output =
		input->providers->run_command(input->spec->command, input->providers->context, error);
	if (!output)
		return false;
	gsize size;
	const char *bytes = g_bytes_get_data(output, &size);
	for (size_t at = 0; at < size; at += CHUNK_BYTES)
		if (!sink((Span){ bytes + at, MIN(size - at, CHUNK_BYTES) }, context, error))
			return false;
	return sink(span_of(""), context, error);
}

static bool read_chunks(const Input *input, ChunkSink sink, void *context, GError **error)
{
	const char *origin = input_origin(input->spec);
	if (input->spec->command)
		return read_command(input, sink, context, error);
	if (spec_is_from_stdin(input->spec))
		return read_descriptor(input, STDIN_FILENO, sink, context, error);
	/* Or else the opening of a FIFO would wait for its writer, unheard. */
	int patience = input->providers->await_input ? O_NONBLOCK : 0;
	int fd = open(input->spec->file, O_RDONLY | O_CLOEXEC | O_NOCTTY | patience);
	if (fd < 0)
		return error_set_errno(error, ERROR_INPUT, "cannot open %s", origin);
	bool done = read_descriptor(input, fd, sink, context, error);
	close(fd);
	return done;
}

typedef struct {
	ElementStream *stream;
	ElementList *list;
	GError *overflow;
} ListReading;

static void add_element(const char *element, size_t length, void *context)
{
	ListReading *reading = context;
	if (!reading->overflow)
		records_add(reading->list, &(Span){ element, length }, 0, &reading->overflow);
}

static bool split_chunk(Span chunk, void *context, GError **error)
{
	ListReading *reading = context;
	bool sound = chunk.length > 0 ? element_stream_feed(reading->stream, chunk.text, chunk.length, error)
				      : element_stream_end(reading->stream, error);
	if (!sound || !reading->overflow)
		return sound;
	g_propagate_error(error, g_steal_pointer(&reading->overflow));
	return false;
}

ElementList *input_read_list(const Input *input, GError **error)
{
	const char *origin = input_origin(input->spec);
	g_autoptr(ElementList) list = records_new(input->spec->name, origin, NULL);
	ListReading reading = { .list = list };
	g_autoptr(ElementStream) stream = element_stream_new(input->spec, origin, add_element, &reading);
	reading.stream = stream;
	bool done = read_chunks(input, split_chunk, &reading, error);
	g_clear_error(&reading.overflow);
	return done ? g_steal_pointer(&list) : NULL;
}

typedef struct {
	const char *origin;
	TextDecoder *decoder;
	GString *text;
} TextReading;

static bool decode_chunk(Span chunk, void *context, GError **error)
{
	TextReading *reading = context;
	if (reading->text->len + chunk.length > LIMIT_LIST_BYTES)
		return refuse_long_list(error, reading->origin);
	TextFault fault = text_decoder_feed(reading->decoder, chunk.text, chunk.length, chunk.length == 0,
					    reading->text);
	return fault == TEXT_SOUND ||
	       refuse_text(error, reading->origin, text_last_line(reading->text->str), fault, false);
}

char *input_read_text(const Input *input, GError **error)
{
	g_autoptr(TextDecoder) decoder = text_decoder_new(input->spec->encoding, error);
	if (!decoder)
		return NULL;
	TextReading reading = { input_origin(input->spec), decoder, g_string_new(NULL) };
	bool done = read_chunks(input, decode_chunk, &reading, error);
	return g_string_free(reading.text, !done);
}
