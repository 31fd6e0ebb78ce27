/* Takes a request's credentials, and the value of every {env:NAME}, out of its answer. Servers quote a token
 * that they refuse, and a failed answer goes to the log. */
#pragma once

#include "work/request.h"

typedef struct Censor Censor;
typedef void (*CensorOutput)(void *context, const char *bytes, size_t size);

/* The element is no credential, and nor is a value of fewer than 8 bytes, which any text might hold. */
Censor *censor_new(const Request *request, const char *element, CensorOutput output, void *context);
void censor_write(Censor *censor, const char *bytes, size_t size);
/* Passes on what it has held back. */
void censor_close(Censor *censor);

/* A whole text without the value of any {env:NAME}. The caller frees it. */
char *censor_text(const char *text);
