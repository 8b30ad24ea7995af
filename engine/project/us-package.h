

/* The unit in which a project's sources are found and configured. */

/* Sources that are compiled alike, such as an application or its tests. A program's packages are
 * its layout: all that the rules of its build tool decided. A saved session keeps that, and so
 * needs neither those rules nor the files that they read. */
#pragma once
#include "us-files.h"
#include "us-term.h"

typedef enum
{
  US_PACKAGE_USER,
  US_PACKAGE_DEPENDENCY, /* of the user's project, or from ERL_LIBS */
  US_PACKAGE_LIBRARY,    /* OTP's or Unsend's own */
} UsPackageKind;

/* A module is taken from the first rank that has it. The string names the rank in a saved file. If
 * the rank is ordered, its first package with the module wins; if not, two are an error. */
#define US_RANKS(X)                                                                                \
  X (NEIGHBOUR, "neighbour", FALSE) /* beside a named file */                                      \
  X (TEST, "test", FALSE)           /* rebar3's tests and extra_src_dirs */                        \
  X (PROJECT, "project", FALSE)                                                                    \
  X (SUBFOLDER, "subfolder", FALSE) /* of a plain folder; erlang.mk's tests */                     \
  X (DEPENDENCY, "dependency", FALSE)                                                              \
  X (PATH, "path", TRUE) /* ERL_LIBS */                                                            \
  X (UNSEND, "unsend", TRUE)                                                                       \
  X (OTP_CORE, "otp_core", TRUE)                                                                   \
  X (OTP, "otp", TRUE)                                                                             \
  X (UNBUILT, "unbuilt", FALSE) /* the project's, but left out by this build */                    \
  X (UNUSED, "unused", FALSE)   /* fetched, but not a dependency of this build */

#define AS_ENUM(name, saved_name, is_ordered) US_RANK_##name,
typedef enum
{
  US_RANKS (AS_ENUM) US_N_RANKS
} UsRank;
#undef AS_ENUM

gboolean us_rank_is_ordered (UsRank rank);

typedef struct
{
  UsPackageKind kind;
  UsRank rank;
  char *name; /* of the application, without a version */
  char *root;
  GPtrArray *sources; /* .erl, .yrl and .xrl files. A library's are listed on demand */
  GPtrArray *folders; /* that hold them; the last place to look for an include */
  GPtrArray *include_dirs;
  GPtrArray *defines; /* "NAME" or "NAME=VALUE"; the first of a name counts */
  UsTerm options;     /* the list that the compiler would be given */
  UsTerm yecc_options;
  UsTerm leex_options;
  UsTerm application; /* {application, Name, Keys}; a string that says why not; or [] */
  UsTerm compiled;    /* #{Module => {Source, ObjectCode}}, from Elixir. A source may be empty */
  UsTerm testing;     /* of a project's root: [{Key, Value}] as in rebar.config. It is not saved */
  char *fault;        /* (nullable): why its modules cannot be compiled */
} UsPackage;

/* It has no sources yet. @name: may end in a version */
UsPackage *us_package_new (UsPackageKind kind, UsRank rank, const char *root, const char *name);
void us_package_free (UsPackage *self);

/* Returns: one that is compiled like @self, with no sources and no application. */
UsPackage *us_package_new_like (const UsPackage *self, UsRank rank);

/* Adds the folder @name, relative to the root, to @list, one of the package's own. */
void us_package_add (UsPackage *self, GPtrArray *list, const char *name);

/* Appends to the options, and takes the macros that they define. */
void us_package_add_options (UsPackage *self, UsTerm options);

typedef enum
{
  US_SCAN_FOLDER,     /* its own files */
  US_SCAN_TREE,       /* and those of all its subfolders */
  US_SCAN_LIKELY,     /* and those of the subfolders that are likely to hold code */
  US_SCAN_SUBFOLDERS, /* the same, without its own */
} UsScan;

/* Adds the sources in @folder. Of a grammar and the module made from it, the newer stays. */
void us_package_scan (UsPackage *self, UsFiles *files, const char *folder, UsScan scan);

/* Adds a module that Elixir has compiled, unless the terms are not an atom and a binary. */
void us_package_add_compiled (UsPackage *self, UsTerm module, const char *source, UsTerm code);

/* Returns: whether @path was among the sources. */
gboolean us_package_remove_source (UsPackage *self, const char *path);

/* Returns: (transfer full): the module that the file at @path is named after. */
char *us_source_path_get_module (const char *path);
gboolean us_source_path_is_grammar (const char *path);

/* Returns: (transfer full): a map with a key for each field. Paths and defines are binaries. */
UsTerm us_package_to_term (const UsPackage *self);

/* Returns: (nullable): NULL unless @term is such a map, of a package that is no library. */
UsPackage *us_package_new_from_term (UsTerm term);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (UsPackage, us_package_free)
