#include "test-session.h"

#include <string.h>

/* Sends seeded random requests, sensible or not, and pauses some of them. With -m slow it sends
 * thirty times as many, and UNSEND_MONKEY_SEED picks other ones. */

#define N_REQUESTS 1200

static const char *const programs[] = {
  "programs/shop.erl",
  "programs/steps.erl",
  "programs/race.erl",
  "programs/shop.erl --call '{shop:failing(), shop:patient(), shop:asking(), shop:stock()}'",
  "programs/shop.erl --call '{shop:remote(), shop:picky()}'",
  "programs/heavy.erl --call 'heavy:chatter()' --max-steps 3000",
  "../../data/examples/airline/airline.erl --log ../../data/examples/airline/trace",
  "../../data/examples/pool/pool.erl",
};

/* In these, P is a process, N a small number, E an event, W a word and X an expression. */
static const char *const moves[] = {
  "roll all",         "replay all",    "roll send N",    "replay send N",     "roll receive N",
  "replay receive N", "roll spawn P",  "replay spawn P", "roll register W",   "replay unregister W",
  "roll start W",     "roll event E",  "replay event E", "roll variable P W", "replay variable P W",
  "roll crash P",     "replay roll N", "seek E",         "back P N",          "back into P",
  "back over P",      "back out P",    "goto P E",       "backtrack N",       "backtrack to E",
};

static const char *const travels[] = {
  "continue",
  "reverse",
  "tick",
  "tick",
  "step P",
  "step P E",
  "step P E",
  "step into P",
  "step over P",
  "step out P",
  "take P N",
  "take P N",
  "timeout P",
  "fire E",
  "deliver E",
  "fault kill P",
  "fault write",
  "show faults",
  "undo",
  "redo",
  "bookmark go N",
  "edit P W X",
  "take race E",
  "why open 1",
  "branch go N",
  "explore --runs=5",
  "run to shop.erl E",
  "back to shop.erl E",
};

static const char *const queries[] = {
  "show processes --tree",
  "show process P",
  "show code P",
  "show code P --frame=N",
  "show stack P",
  "show variables P",
  "show bindings P",
  "show mailbox",
  "show mailbox P",
  "show map",
  "show rolls",
  "show console",
  "show nodes",
  "show tables",
  "show timers",
  "show signals",
  "show event E",
  "show events P --fold --find=E",
  "show folded E",
  "show future P",
  "show trace --from=E",
  "show term event:E/N",
  "show text held:E",
  "show term table:N",
  "search text W",
  "search pattern X",
  "eval P X",
  "show hits N",
  "show bookmarks",
  "bookmark add W",
  "bookmark delete N",
  "break crash",
  "break line shop.erl E",
  "break line shop.erl E X",
  "break message X",
  "break variable W",
  "break name W",
  "break key X",
  "delete N",
  "delete E",
  "input W",
  "eof",
  "set seed E",
  "set library on",
  "set library off",
  "show diagram",
  "show races",
  "show races --each --find=E",
  "why --time=0.01",
  "why E --time=0.01",
  "show branches",
  "branch compare N",
  "branch delete N",
  "origin P W",
  "origin P W/N --frame=N",
  "origin event E",
  "origin event E N",
  "W X",
  "show W",
};

static const char *const words[] = {
  "keeper", "pool", "worker_1",    "Sold", "N", "State",
  "Worker", "A",    "branch@host", "'",    "é", "\xff",
};

static const char *const expressions[] = {
  "_",
  "1",
  "self()",
  "{_, _}",
  "N + 1",
  "tea",
  "N > 1",
  "{",
  "exit(no)",
  "[X || X <- [1]]",
  "receive X -> X end",
};

typedef struct
{
  UsSession *session;
  GRand *random;
  int patience;
} Monkey;

#define PICK(self, table) ((table)[g_rand_int_range ((self)->random, 0, G_N_ELEMENTS (table))])

static char *
fill_in (Monkey *self, const char *template)
{
  int n_events = (int)us_world_get_history (self->session->world)->n_events;
  int n_processes = (int)us_world_get_n_processes (self->session->world);
  GString *command = g_string_new (NULL);

  for (const char *c = template; *c != '\0'; c++)
    if (*c == 'P')
      g_string_append_printf (command, "%u",
                              us_world_get_process (self->session->world,
                                                    g_rand_int_range (self->random, 0, n_processes))
                                  ->number);
    else if (*c == 'N' || *c == 'E')
      g_string_append_printf (command, "%d",
                              g_rand_int_range (self->random, 0, *c == 'N' ? 8 : n_events + 20));
    else if (*c == 'W' || *c == 'X')
      g_string_append (command, *c == 'W' ? PICK (self, words) : PICK (self, expressions));
    else
      g_string_append_c (command, *c);
  return g_string_free (g_string_append (command, " --count=12"), FALSE);
}

static JsonObject *
ask (Monkey *self, const char *command)
{
  g_autofree char *printable = g_strescape (command, NULL);
  g_autofree char *text = NULL;
  JsonObject *reply;

  if (g_test_verbose ())
    g_test_message ("> %s", printable);
  reply = us_dispatch (self->session, command);
  text = format_reply (reply);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_true (json_object_get_boolean_member (reply, "ok")
                 != json_object_has_member (reply, "error"));
  self->patience = -1;
  return reply;
}

static gboolean
succeeds (Monkey *self, const char *command)
{
  g_autoptr (JsonObject) reply = ask (self, command);

  return json_object_get_boolean_member (reply, "ok");
}

/* The cut: which events are done, and how far each process is. */
static char *
describe_cut (Monkey *self)
{
  const UsHistory *history = us_world_get_history (self->session->world);
  GString *cut = g_string_new (NULL);

  for (UsEventId id = 0; id < history->n_events; id++)
    g_string_append_c (cut, us_event_is_done (us_history_event (history, id)) ? '#' : '.');
  for (guint i = 0; i < history->tracks->len; i++)
    if (us_history_track (history, i)->step > us_history_track (history, i)->first_step)
      g_string_append_printf (cut, " %u:%" G_GUINT64_FORMAT, i,
                              us_history_track (history, i)->step);
  return g_string_free (cut, FALSE);
}

static void
assert_cut_is (Monkey *self, const char *expected)
{
  g_autofree char *cut = describe_cut (self);

  g_assert_cmpstr (cut, ==, expected);
}

/* A move does what its preview said, and `undo` takes it back. */
static void
check_move (Monkey *self, const char *before)
{
  g_autofree char *command = fill_in (self, PICK (self, moves));
  g_autofree char *question = g_strconcat ("preview ", command, NULL);
  g_autoptr (JsonObject) preview = ask (self, question);
  g_autoptr (JsonObject) reply = NULL;
  g_autofree char *after = NULL;

  assert_cut_is (self, before);
  reply = ask (self, command);
  g_assert_cmpint (json_object_get_int_member_with_default (reply, "count", -1), ==,
                   json_object_get_int_member_with_default (preview, "count", -1));
  after = describe_cut (self);
  if (g_str_equal (before, after) || g_str_has_prefix (command, "seek")
      || g_str_has_prefix (command, "goto"))
    return;
  g_assert_true (succeeds (self, "undo"));
  assert_cut_is (self, before);
  g_assert_true (succeeds (self, "redo"));
  assert_cut_is (self, after);
}

/* The slider and the trace count events in different ways. */
static void
check_counts (Monkey *self)
{
  g_autoptr (JsonObject) status = ask (self, "show status");
  g_autoptr (JsonObject) trace = ask (self, "show trace --count=0");

  g_assert_cmpint (json_object_get_int_member (status, "done"), ==,
                   json_object_get_int_member (trace, "now"));
  g_assert_cmpint (json_object_get_int_member (status, "events"), ==,
                   json_object_get_int_member (trace, "total"));
}

static void
act (Monkey *self)
{
  g_autofree char *before = describe_cut (self);
  g_autofree char *command = NULL;
  int choice = g_rand_int_range (self->random, 0, 4);

  if (choice == 0)
    {
      check_move (self, before);
      return;
    }
  command = fill_in (self, choice == 1 ? PICK (self, travels) : PICK (self, queries));
  self->patience = g_rand_int_range (self->random, -30, 6);
  if (!succeeds (self, command) || choice != 1)
    assert_cut_is (self, before);
  if (choice == 1)
    check_counts (self);
}

static void
test_monkey (gconstpointer program)
{
  const char *seed = g_getenv ("UNSEND_MONKEY_SEED");
  g_autoptr (GRand) random =
      g_rand_new_with_seed (g_str_hash (program) + g_str_hash (seed != NULL ? seed : ""));
  g_autofree char *open = g_strconcat ("open ", program, NULL);
  Monkey self = { .random = random, .patience = -1 };
  g_autoptr (UsSession) session = create_session (&self.patience);

  self.session = session;
  g_assert_true (succeeds (&self, open));
  for (guint i = 1; i <= (g_test_slow () ? 30 : 1) * N_REQUESTS; i++)
    {
      act (&self);
      if (i % 100 == 0)
        g_assert_true (
            succeeds (&self, g_rand_boolean (random) ? "set system on" : "set system off"));
      if (i % 500 == 0)
        g_assert_true (succeeds (&self, g_rand_boolean (random) ? "reload" : open));
    }
}

void
add_monkey_tests (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (programs); i++)
    {
      g_autofree char *test = g_strdup_printf ("/session/monkey/%u", i);

      g_test_add_data_func (test, programs[i], test_monkey);
    }
}
