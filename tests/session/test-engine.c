#include "test-session.h"

#include "us-engine.h"

#define OPEN_SPIN "open programs/heavy.erl --call 'heavy:spin()'"

static void
keep_reply (JsonObject *reply, gpointer replies)
{
  g_ptr_array_add (replies, json_object_ref (reply));
}

static GPtrArray *
create_replies (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)json_object_unref);
}

static void
post (UsEngine *engine, const char *command, GPtrArray *replies)
{
  us_engine_post (engine, command, NULL, keep_reply, replies, NULL);
}

static void
wait_for (GPtrArray *replies, guint count)
{
  while (replies->len < count)
    g_main_context_iteration (NULL, TRUE);
}

static void
pause_on_progress (UsEngine *engine, JsonObject *progress, gpointer data)
{
  g_assert_cmpint (json_object_get_int_member (progress, "steps"), >, 0);
  us_engine_pause (engine);
}

static void
test_pause_stops_an_endless_run (void)
{
  g_autoptr (UsEngine) engine = us_engine_new ();
  g_autoptr (GPtrArray) replies = create_replies ();

  g_signal_connect (engine, "progress", G_CALLBACK (pause_on_progress), NULL);
  post (engine, OPEN_SPIN, replies);
  post (engine, "continue", replies);
  wait_for (replies, 2);
  g_assert_cmpstr (json_object_get_string_member (replies->pdata[1], "stopped"), ==, "paused");

  /* The pause was for the requests before it. */
  post (engine, "back over 0", replies);
  wait_for (replies, 3);
  g_assert_cmpstr (json_object_get_string_member (replies->pdata[2], "text"), ==,
                   "Went back 1 step");
}

static void
count_call (gpointer counter)
{
  ++*(guint *)counter;
}

static void
refuse_reply (JsonObject *reply, gpointer data)
{
  g_assert_not_reached ();
}

static void
test_cancelled_request_gets_no_reply (void)
{
  g_autoptr (UsEngine) engine = us_engine_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GPtrArray) replies = create_replies ();
  guint n_freed = 0;

  post (engine, OPEN_SPIN, replies);
  us_engine_post (engine, "continue", cancellable, refuse_reply, &n_freed, count_call);
  wait_for (replies, 1);
  g_cancellable_cancel (cancellable);
  post (engine, "show status", replies);
  wait_for (replies, 2);
  g_assert_cmpuint (n_freed, ==, 1);
}

static void
test_dropping_ends_the_run (void)
{
  UsEngine *engine = us_engine_new ();
  g_autoptr (GPtrArray) replies = create_replies ();
  guint n_freed = 0;

  post (engine, OPEN_SPIN, replies);
  for (guint i = 0; i < 3; i++)
    us_engine_post (engine, "continue", NULL, refuse_reply, &n_freed, count_call);
  wait_for (replies, 1);
  g_object_unref (engine);
  g_assert_cmpuint (n_freed, ==, 3);
}

/* Two engines work at once, with pauses and reloads among their requests. Each must answer all of
 * its own, in order. */
static void
test_replies_keep_their_order (void)
{
  static const char *const noise[] = { "continue --count=3", "roll all --count=3", "reload",
                                       "search text again --count=3" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  UsEngine *engines[] = { us_engine_new (), us_engine_new () };
  GPtrArray *replies[] = { create_replies (), create_replies () };
  const guint n_rounds = 60;

  for (guint e = 0; e < 2; e++)
    us_engine_post (engines[e],
                    "open programs/heavy.erl --call 'heavy:chatter()' --max-steps 20000", NULL,
                    NULL, NULL, NULL);
  for (guint i = 0; i < 2 * n_rounds; i++)
    {
      g_autofree char *marker = g_strdup_printf ("step %u", 1000 + i / 2);

      us_engine_post (engines[i % 2], noise[g_rand_int_range (random, 0, G_N_ELEMENTS (noise))],
                      NULL, NULL, NULL, NULL);
      post (engines[i % 2], marker, replies[i % 2]);
      if (g_rand_int_range (random, 0, 5) == 0)
        us_engine_pause (engines[i % 2]);
      wait_for (replies[i % 2], i / 2);
    }
  for (guint e = 0; e < 2; e++)
    {
      wait_for (replies[e], n_rounds);
      for (guint i = 0; i < n_rounds; i++)
        {
          g_autofree char *expected = g_strdup_printf ("There is no process %u.", 1000 + i);

          g_assert_cmpstr (json_object_get_string_member (replies[e]->pdata[i], "error"), ==,
                           expected);
        }
      g_object_unref (engines[e]);
      g_ptr_array_unref (replies[e]);
    }
}

void
add_engine_tests (void)
{
  g_test_add_func ("/session/engine/pause", test_pause_stops_an_endless_run);
  g_test_add_func ("/session/engine/cancel", test_cancelled_request_gets_no_reply);
  g_test_add_func ("/session/engine/drop", test_dropping_ends_the_run);
  g_test_add_func ("/session/engine/order", test_replies_keep_their_order);
}
