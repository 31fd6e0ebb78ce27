/* What the end of a transfer means for its attempt. */
#pragma once

#include "engine/engine.h"
#include "http/client.h"

/* `once` says that the request must not be carried out twice. Unless it ended well, the cause is written to
 * `cause`, and the ending points there. Only a whole answer gives an exit code: its status. */
Ending verdict_on(const TransferEnd *end, const CodeSet *ok_status, bool once, GString *cause);
