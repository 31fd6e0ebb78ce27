/* Splits a plain list into elements as its bytes arrive, in memory bounded by the longest element. */
#pragma once

#include "base/error.h"
#include "dimension/spec.h"

typedef struct ElementStream ElementStream;

/* `element` has no NUL in it, is not NUL-terminated, and is valid only during the call. */
typedef void (*ElementSink)(const char *element, size_t length, void *context);

/* `origin` names the input in errors. It and `spec` must outlive the stream. */
ElementStream *element_stream_new(const DimensionSpec *spec, const char *origin, ElementSink sink,
				  void *context);
/* Passes on every element that these bytes complete. After a failure the stream can only be freed. */
bool element_stream_feed(ElementStream *stream, const char *bytes, size_t size, GError **error);
/* The input is over: passes on a last element that has no separator after it. */
bool element_stream_end(ElementStream *stream, GError **error);

/* Accepts NULL. */
void element_stream_free(ElementStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElementStream, element_stream_free)
