/* The pipeline that this process is a part of. */
#pragma once

#include <stdbool.h>

/* Whether the descriptor leads to another process, as a pipe or a socket does. */
bool pipeline_is_joined(int fd);

/* Whether standard output passes only through commands that read it as their standard input, to end in a
 * file, as in `| gzip > out`. False if that cannot be seen. It looks through /proc, which takes a while. */
bool pipeline_ends_in_file(void);
