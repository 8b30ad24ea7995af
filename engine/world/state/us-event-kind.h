#pragma once
#include <glib.h>

/* What an event is, and what its fields hold.
 *
 * Most are calls of a BIF: they are US_EVENT_DETAILED, @detail is {Module, Function, Arg1, ...} and
 * @value is the result. The others say so below. A message's @number is a user's or, from
 * US_SYSTEM_BASE, a system one.
 *
 * A row has the kind; its name; its letter in a saved run (us-decisions.h); its shape in the
 * diagram (us-vocabulary.h); and how its text is made (us-event-text.c). A plain call needs only a
 * row with ACTION and CALL. */
#define US_EVENT_KINDS(X)                                                                          \
  /* @target is the child, @value the call's result. */                                            \
  X (SPAWN, "spawn", SPAWN, SPAWN, SPAWN)                                                          \
  /* @value is the message, with @number, for @target, which is US_NO_TRACK if it went nowhere.    \
   * One to an alias does not post: its delivery does, under the same number. */                   \
  X (SEND, "send", SEND, SEND, POSTING)                                                            \
  /* @value and @number are those of the message that @peer posted. */                             \
  X (RECEIVE, "receive", RECEIVE, RECEIVE, RECEIVE)                                                \
  /* The after of a receive; @value is its time in ms. */                                          \
  X (TIMEOUT, "timeout", TIME_OUT, CLOCK, TIMEOUT)                                                 \
  /* @value is the reason that links see. @detail is {return, Value}, {Class, Reason, Stack}, or   \
   * {signal, Reason, FromPid} when it is the fatal delivery of a signal. */                       \
  X (EXIT, "exit", EXIT, EXIT, EXIT)                                                               \
  /* Of no track: a signal reaches @target. If it posts, @value is the message, with @number;      \
   * if not, it had no effect. us_world_get_signal() says more. */                                 \
  X (DELIVER, "deliver", DELIVER, OTHER, POSTING)                                                  \
  /* Of no track: a timer fires. @value is its message, for @target as in a send. */               \
  X (FIRE, "fire", FIRE, OTHER, POSTING)                                                           \
  /* Stepless: the event after it, of another process, reads this one's state. */                  \
  X (INSPECTED, "inspected", BE_INSPECTED, OTHER, CALL)                                            \
  /* Stepless: the user sets a variable to @value. @detail is {Frame, Name}. */                    \
  X (EDIT, "edit", EDIT, OTHER, EDIT)                                                              \
  /* @detail is the text, a UTF-8 binary. */                                                       \
  X (OUTPUT, "output", OUTPUT, OUTPUT, OUTPUT)                                                     \
  /* Any call that raised; @value is the reason. */                                                \
  X (FAILED, "failed", ACTION, FAILURE, CALL)                                                      \
  X (REGISTER, "register", ACTION, NAME_WRITE, CALL)                                               \
  X (UNREGISTER, "unregister", ACTION, NAME_WRITE, CALL)                                           \
  X (WHEREIS, "whereis", ACTION, NAME_READ, CALL)                                                  \
  X (REGISTERED, "registered", ACTION, NAME_READ, CALL)                                            \
  X (LINK, "link", ACTION, OTHER, CALL)                                                            \
  X (UNLINK, "unlink", ACTION, OTHER, CALL)                                                        \
  X (MONITOR, "monitor", ACTION, OTHER, CALL)                                                      \
  X (DEMONITOR, "demonitor", ACTION, OTHER, CALL)                                                  \
  X (ALIAS, "alias", ACTION, OTHER, CALL)                                                          \
  X (UNALIAS, "unalias", ACTION, OTHER, CALL)                                                      \
  X (SIGNAL, "signal", ACTION, SEND, CALL)                                                         \
  X (WAKE, "wake", ACTION, OTHER, CALL)                                                            \
  X (FLAG, "flag", ACTION, OTHER, CALL)                                                            \
  X (INSPECT, "inspect", ACTION, OTHER, CALL)                                                      \
  X (TIMER, "timer", ACTION, CLOCK, CALL)                                                          \
  X (CANCEL, "cancel", ACTION, OTHER, CALL)                                                        \
  /* ETS, persistent_term, atomics, and the while-language's variables. */                         \
  X (READ, "read", ACTION, TABLE_READ, CALL)                                                       \
  X (WRITE, "write", ACTION, TABLE_WRITE, CALL)                                                    \
  /* Calls on the disk. One that may change it is a write, even if it fails. */                    \
  X (FILE_READ, "file_read", ACTION, TABLE_READ, CALL)                                             \
  X (FILE_WRITE, "file_write", ACTION, TABLE_WRITE, CALL)                                          \
  /* A port is opened, closed or changed; a socket sends or connects; one reads or accepts. */     \
  X (PORT, "port", ACTION, OTHER, CALL)                                                            \
  X (TRANSMIT, "transmit", ACTION, SEND, CALL)                                                     \
  X (RECV, "recv", ACTION, RECEIVE, CALL)                                                          \
  /* A step of the while-language that touches no variable. */                                     \
  X (CONTROL, "control", ACTION, OTHER, CALL)                                                      \
  X (START, "start", ACTION, OTHER, CALL)                                                          \
  X (STOP, "stop", ACTION, OTHER, CALL)                                                            \
  X (NODES, "nodes", ACTION, OTHER, CALL)                                                          \
  /* The connection between the two nodes that the call names is lost. The second may be `all`. */ \
  X (DISCONNECT, "disconnect", ACTION, FAILURE, CALL)                                              \
  /* Of no track: @value is a fault (us-faults.h), and @target the process that carries it out. */ \
  X (FAULT, "fault", FAULT, FAILURE, FAULT)                                                        \
  /* A module's code is loaded, deleted or purged. */                                              \
  X (LOAD, "load", ACTION, OTHER, LOAD)                                                            \
  /* A call of a shared module. @value is the code that it finds; see us-linkage.h. */             \
  X (LOOKUP, "lookup", LOOKUP, OTHER, LOOKUP)                                                      \
  /* Clocks, variables, the user's typing: all that comes from outside. */                         \
  X (INPUT, "input", INPUT, OTHER, CALL)                                                           \
  /* A test begins, fails or ends; see us-test-report.h. */                                        \
  X (TEST, "test", ACTION, OTHER, TEST)                                                            \
  X (HALT, "halt", ACTION, OTHER, CALL)

#define AS_ENUM(kind, name, letter, shape, text) US_KIND_##kind,
typedef enum
{
  US_EVENT_KINDS (AS_ENUM) US_N_KINDS
} UsEventKind;
#undef AS_ENUM

/* As JSON and saved files spell it. */
const char *us_event_kind_name (UsEventKind kind);
