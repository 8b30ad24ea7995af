#pragma once

/* What the diagram draws, as "show diagram" spells it. */

#define US_SHAPES(X)                                                                               \
  X (OTHER, "other")                                                                               \
  X (SEND, "send")                                                                                 \
  X (RECEIVE, "receive")                                                                           \
  X (SPAWN, "spawn")                                                                               \
  X (NAME_READ, "name-read")                                                                       \
  X (NAME_WRITE, "name-write")                                                                     \
  X (TABLE_READ, "table-read")                                                                     \
  X (TABLE_WRITE, "table-write")                                                                   \
  X (OUTPUT, "output")                                                                             \
  X (CLOCK, "clock")                                                                               \
  X (FAILURE, "failure")                                                                           \
  X (EXIT, "exit")                                                                                 \
  X (CRASH, "crash")

#define US_ARROW_KINDS(X)                                                                          \
  X (MESSAGE, "message")                                                                           \
  /* A call, and its reply back. */                                                                \
  X (EXCHANGE, "exchange")                                                                         \
  /* Through a socket: bytes, a datagram, a new connection or its end. */                          \
  X (TRAFFIC, "traffic")                                                                           \
  X (SPAWN, "spawn")                                                                               \
  X (SIGNAL, "signal")                                                                             \
  X (TIMER, "timer")                                                                               \
  /* From an access to a name, key or variable to a later one that conflicts with it. */           \
  X (CONFLICT, "conflict")

#define US_ARROW_ENDS(X)                                                                           \
  X (ARRIVES, "arrives")                                                                           \
  /* Its receiver lives on, but is not known to take it. */                                        \
  X (WAITS, "waits")                                                                               \
  X (LOST, "lost")

#define AS_SHAPE(name, text) US_SHAPE_##name,
#define AS_KIND(name, text) US_ARROW_##name,
#define AS_END(name, text) US_END_##name,
typedef enum
{
  US_SHAPES (AS_SHAPE)
} UsShape;

typedef enum
{
  US_ARROW_KINDS (AS_KIND)
} UsArrowKind;

typedef enum
{
  US_ARROW_ENDS (AS_END)
} UsArrowEnd;
#undef AS_SHAPE
#undef AS_KIND
#undef AS_END

/* Each ends with NULL. */
extern const char *const us_shape_names[];
extern const char *const us_arrow_kind_names[];
extern const char *const us_arrow_end_names[];
