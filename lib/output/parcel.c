#include "output/parcel.h"

#include "output/jsonl.h"

Parcel *parcel_new(Parcel contents)
{
	Parcel *parcel = g_new(Parcel, 1);
	*parcel = contents;
	parcel->link.data = parcel;
	return parcel;
}

bool parcel_read(const Parcel *parcel, SpoolVisitor visit, void *context, GError **error)
{
	return parcel->jsonl_head ? jsonl_read(parcel->jsonl_head, parcel->spool, visit, context, error)
				  : spool_read(parcel->spool, visit, context, error);
}

void parcel_free(Parcel *parcel)
{
	spool_free(parcel->spool);
	draft_free(parcel->draft);
	g_free(parcel->jsonl_head);
	g_free(parcel->tag);
	g_free(parcel);
}
