#include "keeper/keeper.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc >= 5 && strcmp(argv[1], PARTRUN_VERSION) != 0) {
		fprintf(stderr, "%s is of version " PARTRUN_VERSION ", and cannot work for partrun %s\n",
			argv[0], argv[1]);
		return 125;
	}
	if (argc != 5 && argc != 7) {
		fputs("partrun-keeper: only partrun " PARTRUN_VERSION " can start this program\n", stderr);
		return 125;
	}
	KeeperSetup setup = {
		.stop_signal = (int)strtol(argv[2], NULL, 10),
		.grace_ms = strtoll(argv[3], NULL, 10),
		.descriptor_limit = strtoull(argv[4], NULL, 10),
		.lease_ms = argc == 7 ? strtoll(argv[5], NULL, 10) : 0,
		.folder = argc == 7 ? argv[6] : NULL,
	};
	/* Main may end it at any moment from here on, which must not catch a leak checker half-way. */
	_exit(keeper_serve(&setup));
}
