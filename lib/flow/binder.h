/* Joins a task's definition to its run: to the run's parameters, its placeholders and its variables. */
#pragma once

#include "flow/definition.h"
#include "tm1/tm1.h"
#include "work/work.h"

typedef struct Binder Binder;

/* Borrows the scope, whose parameters must have been checked by work_new. */
Binder *binder_new(const Scope *scope);
/* Accepts NULL. */
void binder_free(Binder *binder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binder, binder_free)

/* Lets the run's parameters replace the task's of the same names, sets among them. It notes which of the
 * run's the task has any use for, and gives the task the run's date if it depends on that. */
void binder_adapt(Binder *binder, Definition *task);
/* After the last task: refuses a parameter of the run that nothing would take. */
bool binder_check_used(const Binder *binder, GError **error);

/* For a local task. As work_command, with the task's name as its element. */
bool binder_command(const Binder *binder, const Definition *task, const Binding *binding, bool for_display,
		    Command *command, GError **error);
/* For a TM1 task. Fills a call that is all zero, and that does not depend on `task` afterwards. */
bool binder_call(const Binder *binder, const Definition *task, const Binding *binding, bool for_display,
		 Tm1Call *call, GError **error);
