#include "runner/progress.h"

LiveProgress *progress_open(Phase *phase G_GNUC_UNUSED)
{
	return NULL;
}

void progress_close(LiveProgress *progress G_GNUC_UNUSED)
{
}
