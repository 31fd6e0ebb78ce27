/* The WORK of `http`: its URL, headers and body, turned into a request for each attempt. */
#pragma once

#include "work/template.h"

typedef struct {
	const char *method;
	GString *url;         /* begins with http:// or https:// */
	GString *headers;     /* each "NAME: VALUE" and a NUL; a body's Content-Type is among them */
	GBytes *body;         /* NULL if there is none */
	bool body_has_secret; /* from {env:NAME} */
} Request;

typedef struct RequestForm RequestForm;

/* The glossary, with its parameters, must outlive the form. */
RequestForm *request_form_new(const Glossary *glossary, GError **error);

/* The request is the form's, and valid until the next call. */
const Request *request_form_fill(RequestForm *form, const Values *values, GError **error);

/* Accepts NULL. */
void request_form_free(RequestForm *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RequestForm, request_form_free)
