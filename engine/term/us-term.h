#pragma once
#include <glib.h>

/* An immutable Erlang value in one tagged word. Equal words are equal terms.
 *
 *   ..001 boxed (UsBox)   ..011 cons (UsCons)   ...10 small integer
 *   .0100 atom            .1000 pid             .1100 [] or port      0 no term
 *
 * Ownership, throughout this layer: constructors (us_cons, *_new) consume their term arguments,
 * accessors borrow, and all other functions borrow their arguments and return an owned term.
 * Terms with bit 0 clear need no counting. A counted term belongs to the thread that made it. */
typedef guint64 UsTerm;

G_STATIC_ASSERT (sizeof (gpointer) == sizeof (UsTerm));

#define US_TAG_BOX 1U
#define US_TAG_CONS 3U
#define US_TAG_SMALL 2U
#define US_TAG_ATOM 4U
#define US_TAG_PID 8U
#define US_TAG_PORT 28U

#define US_NONE ((UsTerm)0)
#define US_NIL ((UsTerm)12)
#define US_FALSE ((UsTerm)0x04)
#define US_TRUE ((UsTerm)0x14)

#define US_SMALL_MAX ((G_GINT64_CONSTANT (1) << 61) - 1)
#define US_SMALL_MIN (-US_SMALL_MAX - 1)
#define US_MAX_TUPLE_SIZE 0xffffffU
#define US_MAX_ATOM_CHARS 255
#define US_MAX_ATOMS (1U << 20)

/* Pids numbered from here are system processes, printed <0.N.1>. */
#define US_SYSTEM_BASE (1U << 30)

typedef enum
{
  US_BOX_TUPLE,
  US_BOX_FLOAT,
  US_BOX_BIG,
  US_BOX_REFERENCE,
  US_BOX_FUN,
  US_BOX_MAP,
  US_BOX_BITS,
  US_BOX_NATIVE_RECORD,
  US_BOX_BUFFER, /* the bytes behind bitstrings; never a value */
} UsBoxKind;

/* In Erlang's order of types, with the numbers first. */
typedef enum
{
  US_TYPE_INTEGER,
  US_TYPE_FLOAT,
  US_TYPE_ATOM,
  US_TYPE_REFERENCE,
  US_TYPE_FUN,
  US_TYPE_PORT,
  US_TYPE_PID,
  US_TYPE_TUPLE,
  US_TYPE_NATIVE_RECORD,
  US_TYPE_MAP,
  US_TYPE_NIL,
  US_TYPE_CONS,
  US_TYPE_BITS,
} UsType;

typedef struct
{
  guint32 refs;
  guint32 shape; /* size << 8 | UsBoxKind */
} UsBox;

typedef struct
{
  UsBox box; /* only refs is used */
  UsTerm head;
  UsTerm tail;
} UsCons;

typedef struct
{
  UsBox box;
  UsTerm items[];
} UsTuple;

typedef struct
{
  UsBox box;
  double value;
} UsFloat;

typedef struct
{
  UsBox box;
  UsTerm creator; /* a pid */
  guint64 serial;
} UsReference;

/* An external fun has no code, and is known by module, name and arity. A closure is known by
 * module, index and captured terms; the box's size is their number. */
typedef struct
{
  UsBox box;
  gconstpointer code;
  UsTerm module;
  UsTerm name;
  guint32 arity;
  guint32 index;
  UsTerm captured[];
} UsFun;

/* The OTP release that this thread imitates where releases differ (from 27, 0.0 =/= -0.0).
 * Whoever finds OTP sets it; until then it is 25. */
extern _Thread_local guint us_otp_release;

/* The same for the order of large maps, in which a saved session may follow an earlier one. */
extern _Thread_local guint us_map_order_release;

/* Memory */

#define US_HEAP_MAX_POOLED_WORDS 40

typedef struct
{
  gpointer free_cells[US_HEAP_MAX_POOLED_WORDS + 1]; /* by size in words; empty under ASan */
  gsize live_bytes;
} UsHeap;

extern _Thread_local UsHeap us_heap;

gpointer us_heap_alloc_fresh (gsize words);

/* For sizes that a program chooses. Returns: NULL if there is not that much memory. */
gpointer us_heap_try_alloc (gsize words);
void us_heap_free (gpointer memory, gsize words);
void us_term_destroy (UsTerm term);

static inline gpointer
us_heap_alloc (gsize words)
{
  gpointer *cell = words <= US_HEAP_MAX_POOLED_WORDS ? us_heap.free_cells[words] : NULL;

  us_heap.live_bytes += words * sizeof (UsTerm);
  if (G_UNLIKELY (cell == NULL))
    return us_heap_alloc_fresh (words);
  us_heap.free_cells[words] = *cell;
  return cell;
}

/* What this thread's terms occupy now. */
static inline gsize
us_term_live_bytes (void)
{
  return us_heap.live_bytes;
}

static inline gboolean
us_is_counted (UsTerm term)
{
  return (term & 1) != 0;
}

static inline gpointer
us_untag (UsTerm term, guint tag)
{
  return (gpointer)(term - tag); /* NOLINT(performance-no-int-to-ptr): terms are tagged words */
}

static inline UsBox *
us_box (UsTerm counted)
{
  return us_untag (counted, counted & 3);
}

/* Both take any term, and US_NONE. */
static inline UsTerm
us_term_ref (UsTerm term)
{
  if (us_is_counted (term))
    us_box (term)->refs++;
  return term;
}

static inline void
us_term_unref (UsTerm term)
{
  if (us_is_counted (term) && --us_box (term)->refs == 0)
    us_term_destroy (term);
}

static inline UsTerm
us_term_steal (UsTerm *place)
{
  UsTerm term = *place;

  *place = US_NONE;
  return term;
}

/* Consumes @term, and releases what @place held. */
static inline void
us_term_replace (UsTerm *place, UsTerm term)
{
  UsTerm old = *place;

  *place = term;
  us_term_unref (old);
}

static inline void
us_term_clear (UsTerm *place)
{
  us_term_replace (place, US_NONE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (UsTerm, us_term_clear)

/* Returns: a GArray of UsTerm that owns its elements. */
GArray *us_term_array_new (void);

/* Consumes @term. */
static inline void
us_term_array_add (GArray *array, UsTerm term)
{
  g_array_append_val (array, term);
}

static inline UsTerm
us_box_new (UsBoxKind kind, guint size, gsize words)
{
  UsBox *box = us_heap_alloc (words);

  *box = (UsBox){ 1, size << 8 | kind };
  return (UsTerm)box + US_TAG_BOX;
}

static inline gpointer
us_unbox (UsTerm boxed)
{
  return us_untag (boxed, US_TAG_BOX);
}

static inline guint
us_box_size (UsTerm boxed)
{
  return ((UsBox *)us_unbox (boxed))->shape >> 8;
}

static inline UsBoxKind
us_box_kind (UsTerm boxed)
{
  return ((UsBox *)us_unbox (boxed))->shape & 0xff;
}

static inline gboolean
us_is_box (UsTerm term, UsBoxKind kind)
{
  return (term & 3) == US_TAG_BOX && us_box_kind (term) == kind;
}

UsType us_term_type (UsTerm term);

/* Numbers; the rest is in us-number.h */

static inline gboolean
us_is_small (UsTerm term)
{
  return (term & 3) == US_TAG_SMALL;
}

static inline gboolean
us_fits_small (gint64 value)
{
  return value >= US_SMALL_MIN && value <= US_SMALL_MAX;
}

#define US_SMALL(value) ((UsTerm)(gint64)(value) << 2 | US_TAG_SMALL)

static inline UsTerm
us_small (gint64 value)
{
  return US_SMALL (value);
}

static inline gint64
us_small_value (UsTerm small)
{
  return (gint64)small >> 2;
}

static inline gboolean
us_is_small_in (UsTerm term, gint64 min, gint64 max)
{
  return us_is_small (term) && us_small_value (term) >= min && us_small_value (term) <= max;
}

/* An integer that fits a small one is never boxed. */
static inline gboolean
us_is_integer (UsTerm term)
{
  return us_is_small (term) || us_is_box (term, US_BOX_BIG);
}

static inline gboolean
us_is_float (UsTerm term)
{
  return us_is_box (term, US_BOX_FLOAT);
}

static inline gboolean
us_is_number (UsTerm term)
{
  return us_is_integer (term) || us_is_float (term);
}

/* @value is finite. */
static inline UsTerm
us_float_new (double value)
{
  UsTerm term = us_box_new (US_BOX_FLOAT, 0, 2);

  ((UsFloat *)us_unbox (term))->value = value;
  return term;
}

static inline double
us_float_value (UsTerm term)
{
  return ((UsFloat *)us_unbox (term))->value;
}

/* Atoms: one table for all threads, never emptied */

static inline gboolean
us_is_atom (UsTerm term)
{
  return (term & 15) == US_TAG_ATOM;
}

static inline gboolean
us_is_boolean (UsTerm term)
{
  return term == US_TRUE || term == US_FALSE;
}

static inline UsTerm
us_boolean (gboolean value)
{
  return value ? US_TRUE : US_FALSE;
}

/* For names of our own, which the limits do not refuse. */
UsTerm us_atom (const char *name);

/* For names from input, in valid UTF-8.
 * Returns: US_NONE past US_MAX_ATOM_CHARS or US_MAX_ATOMS. */
UsTerm us_atom_try (const char *name, gsize length);

/* Returns: US_NONE if no thread has made this atom. */
UsTerm us_atom_find (const char *name, gsize length);

/* UTF-8 that ends in a NUL and may hold others; the length is in bytes. */
const char *us_atom_name (UsTerm atom);
gsize us_atom_length (UsTerm atom);

/* Of the name, so the same in every run. It is the one that erlang:phash2/1 needs. */
guint32 us_atom_hash (UsTerm atom);

/* Looks a literal name up once for each place of use. */
#define US_ATOM(name)                                                                              \
  (__extension__({                                                                                 \
    static UsTerm us_atom_cache;                                                                   \
    us_atom_cached (&us_atom_cache, "" name);                                                      \
  }))

static inline UsTerm
us_atom_cached (UsTerm *cache, const char *name)
{
  UsTerm atom = __atomic_load_n (cache, __ATOMIC_ACQUIRE);

  if (G_UNLIKELY (atom == US_NONE))
    {
      atom = us_atom (name);
      __atomic_store_n (cache, atom, __ATOMIC_RELEASE);
    }
  return atom;
}

/* Lists; the rest is in us-list.h */

static inline gboolean
us_is_cons (UsTerm term)
{
  return (term & 3) == US_TAG_CONS;
}

static inline gboolean
us_is_list (UsTerm term)
{
  return us_is_cons (term) || term == US_NIL;
}

static inline UsTerm
us_cons (UsTerm head, UsTerm tail)
{
  UsCons *cell = us_heap_alloc (sizeof (UsCons) / sizeof (UsTerm));

  *cell = (UsCons){ { 1, 0 }, head, tail };
  return (UsTerm)cell + US_TAG_CONS;
}

static inline UsCons *
us_cons_cell (UsTerm cons)
{
  return us_untag (cons, US_TAG_CONS);
}

static inline UsTerm
us_head (UsTerm cons)
{
  return us_cons_cell (cons)->head;
}

static inline UsTerm
us_tail (UsTerm cons)
{
  return us_cons_cell (cons)->tail;
}

/* Tuples, indexed from 0 */

#define US_COUNT_TERMS(...) (sizeof ((UsTerm[]){ __VA_ARGS__ }) / sizeof (UsTerm))

/* US_TUPLE (US_ATOM ("ok"), value) consumes its elements. */
#define US_TUPLE(...) us_tuple_new (US_COUNT_TERMS (__VA_ARGS__), (UsTerm[]){ __VA_ARGS__ })

static inline gboolean
us_is_tuple (UsTerm term)
{
  return us_is_box (term, US_BOX_TUPLE);
}

static inline gboolean
us_is_tuple_of (UsTerm term, guint size)
{
  return (term & 3) == US_TAG_BOX && us_box (term)->shape == (size << 8 | US_BOX_TUPLE);
}

static inline guint
us_tuple_size (UsTerm tuple)
{
  return us_box_size (tuple);
}

static inline UsTerm *
us_tuple_items (UsTerm tuple)
{
  return ((UsTuple *)us_unbox (tuple))->items;
}

static inline UsTerm
us_tuple_get (UsTerm tuple, guint index)
{
  return us_tuple_items (tuple)[index];
}

/* Is it a tuple of @size elements, the first being the atom @tag? */
static inline gboolean
us_is_record (UsTerm term, UsTerm tag, guint size)
{
  return us_is_tuple_of (term, size) && us_tuple_get (term, 0) == tag;
}

/* The caller fills every one of us_tuple_items() before any other use. */
static inline UsTerm
us_tuple_alloc (guint size)
{
  return us_box_new (US_BOX_TUPLE, size, 1 + (gsize)size);
}

static inline UsTerm
us_tuple_new (guint size, const UsTerm *items)
{
  UsTerm tuple = us_tuple_alloc (size);

  for (guint i = 0; i < size; i++)
    us_tuple_items (tuple)[i] = items[i];
  return tuple;
}

/* Returns: a copy with one element changed. */
UsTerm us_tuple_with (UsTerm tuple, guint index, UsTerm value);

/* Pids, ports and references */

static inline gboolean
us_is_pid (UsTerm term)
{
  return (term & 15) == US_TAG_PID;
}

static inline UsTerm
us_pid_new (UsTerm node, guint32 number)
{
  return (UsTerm)number << 32 | (node - US_TAG_ATOM) | US_TAG_PID;
}

static inline guint32
us_pid_number (UsTerm pid)
{
  return pid >> 32;
}

static inline UsTerm
us_pid_node (UsTerm pid)
{
  return (pid & 0xfffffff0U) | US_TAG_ATOM;
}

static inline gboolean
us_is_port (UsTerm term)
{
  return (term & 31) == US_TAG_PORT;
}

static inline UsTerm
us_port_new (UsTerm node, guint32 number)
{
  return (UsTerm)number << 32 | (node - US_TAG_ATOM) << 1 | US_TAG_PORT;
}

static inline UsTerm
us_port_node (UsTerm port)
{
  return (port & 0xffffffe0U) >> 1 | US_TAG_ATOM;
}

static inline guint32
us_port_number (UsTerm port)
{
  return port >> 32;
}

static inline gboolean
us_is_reference (UsTerm term)
{
  return us_is_box (term, US_BOX_REFERENCE);
}

static inline const UsReference *
us_reference (UsTerm term)
{
  return us_unbox (term);
}

UsTerm us_reference_new (UsTerm creator, guint64 serial);

/* Funs */

static inline gboolean
us_is_fun (UsTerm term)
{
  return us_is_box (term, US_BOX_FUN);
}

static inline const UsFun *
us_fun (UsTerm term)
{
  return us_unbox (term);
}

static inline guint
us_fun_n_captured (UsTerm fun)
{
  return us_box_size (fun);
}

UsTerm us_external_fun_new (UsTerm module, UsTerm name, guint arity);

/* @code: not NULL, and opaque here
 * @index: tells this fun from the others of its module, whatever was loaded first */
UsTerm us_closure_new (gconstpointer code, UsTerm module, UsTerm name, guint arity, guint32 index,
                       guint n_captured, const UsTerm *captured);
