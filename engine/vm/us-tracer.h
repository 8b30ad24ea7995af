#pragma once
#include "us-bytecode.h"
#include "us-machine.h"

/* Sees every instruction that a machine runs, not only its steps. It may change nothing. */
typedef struct _UsTracer UsTracer;

struct _UsTracer
{
  /* Before @instruction, after @step steps. It is told again if the machine stopped there. */
  void (*arrive) (UsTracer *self, const UsInstruction *instruction, const UsTerm *slots,
                  guint depth, guint64 step);

  /* The last instruction raised an exception, which is put in three slots from @slot. */
  void (*catch) (UsTracer *self, guint depth, guint32 slot);
};

/* @tracer: (nullable) */
void us_machine_set_tracer (UsMachine *self, UsTracer *tracer);
