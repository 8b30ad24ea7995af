#include "us-shape.h"

#include "us-bytecode.h"
#include "us-list.h"
#include "us-node.h"
#include "us-source.h"
#include "us-text.h"
#include "us-token.h"

/* A letter stands for a kind of part. After '*' comes the letter of a list's items, and after '+'
 * that of a list with at least one.
 *
 *   a atom     i integer   r float   t string   n arity   w {Name,Arity}   x anything
 *   g guard    z size      u what a fun holds   1, 2 an operator of that arity
 *   k which record   E, P an e or a p, or a list of them   I an i or {Line,Column}
 *
 * The other letters are the kinds of node below. */
static const struct
{
  char kind;
  const char *tag;
  const char *parts;
} shapes[] = {
  { 'e', "var", "a" },
  { 'e', "atom", "a" },
  { 'e', "integer", "I" },
  { 'e', "char", "i" },
  { 'e', "float", "r" },
  { 'e', "string", "t" },
  { 'e', "nil", "" },
  { 'e', "cons", "ee" },
  { 'e', "tuple", "*e" },
  { 'e', "call", "e*e" },
  { 'e', "remote", "ee" },
  { 'e', "match", "ee" },
  { 'e', "op", "1e" },
  { 'e', "op", "2ee" },
  { 'e', "bin", "*s" },
  { 'e', "map", "*p" },
  { 'e', "map", "e*p" },
  { 'e', "record", "k*f" },
  { 'e', "record", "ek*f" },
  { 'e', "record_field", "ekv" },
  { 'e', "record_index", "av" },
  { 'e', "catch", "e" },
  { 'e', "block", "+e" },
  { 'e', "if", "+c" },
  { 'e', "case", "e+c" },
  { 'e', "receive", "*c" }, /* Elixir allows none */
  { 'e', "receive", "*ce+e" },
  { 'e', "try", "+e*c*c*e" },
  { 'e', "fun", "u" },
  { 'e', "named_fun", "a+c" },
  { 'e', "lc", "E*q" },
  { 'e', "bc", "e*q" },
  { 'e', "mc", "P*q" },
  { 'e', "maybe", "+m" },
  { 'e', "maybe", "+ml" },
  { 'v', "atom", "a" },
  { 'v', "var", "a" },
  { 'c', "clause", "*e*g+e" },
  { 'q', "zip", "+h" },
  { 'h', "generate", "ee" },
  { 'h', "generate_strict", "ee" },
  { 'h', "b_generate", "be" },
  { 'h', "b_generate_strict", "be" },
  { 'h', "m_generate", "pe" },
  { 'h', "m_generate_strict", "pe" },
  { 'b', "bin", "*s" },
  { 's', "bin_element", "ezx" },
  { 'f', "record_field", "ve" },
  { 'p', "map_field_assoc", "ee" },
  { 'p', "map_field_exact", "ee" },
  { 'm', "maybe_match", "ee" },
  { 'l', "else", "+c" },
  { 'd', "record_field", "v" },
  { 'd', "record_field", "ve" },
  { 'o', "function", "an+c" },
  { 'o', "attribute", "ax" },
  { 'o', "eof", "" },
  { 'o', "warning", "" },
};

typedef struct
{
  UsTerm misfit; /* the innermost */
  guint depth;
} Search;

static gboolean fits (Search *search, UsTerm term, char kind);

static gboolean
all_fit (Search *search, UsTerm list, char kind, gssize least)
{
  if (us_list_length (list) < least)
    return FALSE;
  US_FOR_EACH (item, list)
    if (!fits (search, item, kind))
      return FALSE;
  return TRUE;
}

static gboolean
parts_fit (Search *search, const UsTerm *items, const char *parts)
{
  for (; *parts != '\0'; parts++, items++)
    if (*parts == '*' || *parts == '+')
      {
        if (!all_fit (search, *items, parts[1], *parts == '+'))
          return FALSE;
        parts++;
      }
    else if (!fits (search, *items, *parts))
      return FALSE;
  return TRUE;
}

static guint
count_parts (const char *parts)
{
  guint count = 0;

  for (; *parts != '\0'; parts++)
    count += g_ascii_isalnum (*parts);
  return count;
}

/* Returns: (nullable): the parts that @term should have as a node of @kind. */
static const char *
find_shape (UsTerm term, char kind)
{
  if (!us_is_tuple (term) || us_tuple_size (term) < 2 || !us_is_atom (us_node_tag (term)))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (shapes[i].kind == kind && strcmp (shapes[i].tag, us_atom_name (us_node_tag (term))) == 0
        && count_parts (shapes[i].parts) + 2 == us_tuple_size (term))
      return shapes[i].parts;
  return NULL;
}

/* @tag: (nullable): the atom that comes before the parts */
static gboolean
tuple_fits (Search *search, UsTerm term, const char *tag, const char *parts)
{
  guint first = tag != NULL;

  return us_is_tuple_of (term, first + count_parts (parts))
         && (tag == NULL || us_tuple_get (term, 0) == us_atom (tag))
         && parts_fit (search, us_tuple_items (term) + first, parts);
}

static gboolean
attribute_fits (Search *search, UsTerm name, UsTerm value)
{
  if (name == US_ATOM ("module"))
    return us_is_atom (value);
  if (name == US_ATOM ("export"))
    return all_fit (search, value, 'w', 0);
  if (name == US_ATOM ("import"))
    return tuple_fits (search, value, NULL, "a*w");
  if (name == US_ATOM ("record") || us_is_native_record_attribute (name, US_ATOM ("native_record")))
    return tuple_fits (search, value, NULL, "a*d");
  if (us_is_native_record_attribute (name, US_ATOM ("import_record")))
    return tuple_fits (search, value, NULL, "a*a");
  if (us_is_native_record_attribute (name, US_ATOM ("export_record")))
    return all_fit (search, value, 'a', 0);
  return name != US_ATOM ("file") || tuple_fits (search, value, NULL, "ti");
}

/* Returns: how many patterns each clause among the parts of @node must have. */
static gssize
count_patterns (UsTerm node, UsTerm clauses)
{
  UsTerm tag = us_node_tag (node);

  if (tag == US_ATOM ("function"))
    return us_small_value (us_node_part (node, 1));
  if (tag == US_ATOM ("fun") || tag == US_ATOM ("named_fun"))
    return us_list_length (us_node_part (us_head (clauses), 0));
  return tag == US_ATOM ("if") ? 0 : 1;
}

static gboolean
clauses_agree (UsTerm node)
{
  for (guint i = 2; i < us_tuple_size (node); i++)
    {
      UsTerm part = us_tuple_get (node, i);

      if (us_is_record (part, US_ATOM ("clauses"), 2))
        part = us_tuple_get (part, 1);
      US_FOR_EACH (clause, part)
        if (US_IS_NODE (clause, "clause", 3)
            && us_list_length (us_node_part (clause, 0)) != count_patterns (node, part))
          return FALSE;
    }
  return TRUE;
}

static gboolean
node_fits (Search *search, UsTerm term, char kind)
{
  const char *parts;

  for (; kind == 'e' && US_IS_NODE (term, "cons", 2); term = us_node_part (term, 1))
    if (!fits (search, us_node_part (term, 0), 'e'))
      return FALSE;

  parts = find_shape (term, kind);
  if (parts != NULL)
    return parts_fit (search, us_tuple_items (term) + 2, parts)
           && (US_IS_NODE (term, "attribute", 2)
                   ? attribute_fits (search, us_node_part (term, 0), us_node_part (term, 1))
                   : kind == 's' || clauses_agree (term));
  if (kind == 'q')
    return node_fits (search, term, find_shape (term, 'h') != NULL ? 'h' : 'e');
  if (kind == 'd' && us_is_record (term, US_ATOM ("typed_record_field"), 3))
    return find_shape (us_tuple_get (term, 1), 'd') != NULL
           && fits (search, us_tuple_get (term, 1), 'd');
  return kind == 'm' && node_fits (search, term, 'e');
}

static gboolean
is_string (UsTerm term)
{
  g_autofree char *text = us_string_to_utf8 (term);

  return text != NULL;
}

static gboolean
term_fits (Search *search, UsTerm term, char kind)
{
  switch (kind)
    {
    case 'x':
      return TRUE;
    case 'a':
      return us_is_atom (term);
    case 'i':
      return us_is_integer (term);
    case 'I':
      /* Transforms from before OTP 24 take an annotation for a line, and erlc lets that pass. */
      return us_is_integer (term) || tuple_fits (search, term, NULL, "ii");
    case 'r':
      return us_is_float (term);
    case 'n':
      return us_is_small_in (term, 0, US_MAX_ARITY);
    case 't':
      return is_string (term);
    case '1':
    case '2':
      return us_is_atom (term) && us_token_is_operator (term, kind - '0');
    case 'w':
      return tuple_fits (search, term, NULL, "an");
    case 'k':
      return us_is_atom (term)
             || (us_otp_release >= US_FIRST_RELEASE_WITH_NATIVE_RECORDS
                 && (term == US_NIL || tuple_fits (search, term, NULL, "aa")));
    case 'E':
    case 'P':
      return us_is_cons (term) ? all_fit (search, term, g_ascii_tolower (kind), 1)
                               : node_fits (search, term, g_ascii_tolower (kind));
    case 'g':
      return all_fit (search, term, 'e', 1);
    case 'z':
      return term == US_ATOM ("default") || fits (search, term, 'e');
    case 'u':
      return tuple_fits (search, term, "clauses", "+c")
             || tuple_fits (search, term, "function", "an")
             || tuple_fits (search, term, "function", "vve");
    default:
      return node_fits (search, term, kind);
    }
}

static gboolean
fits (Search *search, UsTerm term, char kind)
{
  /* The parser counts a clause, its guard and their expressions as one level. */
  gboolean fitting = ++search->depth <= 3 * US_MAX_NESTING && term_fits (search, term, kind);

  search->depth--;
  if (!fitting && search->misfit == US_NONE && us_is_tuple (term))
    search->misfit = term;
  return fitting;
}

UsTerm
us_shape_find_misfit (UsTerm forms)
{
  Search search = { 0 };

  if (all_fit (&search, forms, 'o', 1))
    return US_NONE;
  return search.misfit != US_NONE ? search.misfit : forms;
}
