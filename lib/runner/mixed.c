#include "runner/graph.h"
