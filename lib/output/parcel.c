#include "output/parcel.h"

Parcel *parcel_new(Parcel contents)
{
	Parcel *parcel = g_new(Parcel, 1);
	*parcel = contents;
	parcel->link.data = parcel;
	return parcel;
}

void parcel_free(Parcel *parcel)
{
	spool_free(parcel->spool);
	draft_free(parcel->draft);
	g_free(parcel->tag);
	g_free(parcel);
}
