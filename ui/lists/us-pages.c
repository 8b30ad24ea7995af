#include "us-pages.h"

#include "us-callbacks.h"

#define PAGE_SIZE 64
#define N_PAGES 4 /* more rows than any screen shows */

typedef struct
{
  GPtrArray *items;
  guint number;
  guint generation;
} Page;

struct _UsPages
{
  GObject parent_instance;
  UsDebugger *debugger; /* owned */
  GType item_type;
  UsUnfoldFunc unfold;
  gboolean starts_unfolded;
  char *command;
  UsPageReply *reply;
  guint total;
  gint64 now;
  guint n_announced; /* the size that the model last told of */

  Page pages[N_PAGES];
  guint generation, reply_generation; /* each load is a new generation */
  Page awaited;                       /* one request at a time: scrolling leaves no queue */
  gboolean is_waiting;

  GPtrArray *children; /* the unfolded items' lists, by index */
  GHashTable *toggled; /* the paths of the whole tree's items that the user has turned over */
  char *path;
  guint index; /* in the parent's list */
};

static void us_pages_list_model_init (GListModelInterface *iface);
static guint count_rows (UsPages *self);

G_DEFINE_FINAL_TYPE_WITH_CODE (UsPages, us_pages, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, us_pages_list_model_init))

static void
emit_changed (UsPages *self)
{
  guint before = self->n_announced;

  self->n_announced = count_rows (self);
  g_list_model_items_changed (G_LIST_MODEL (self), 0, before, self->n_announced);
}

static UsPages *
new_list (UsDebugger *debugger, GType item_type, UsUnfoldFunc unfold, GHashTable *toggled,
          const char *path)
{
  UsPages *self = g_object_new (US_TYPE_PAGES, NULL);

  self->debugger = g_object_ref (debugger);
  self->item_type = item_type;
  self->unfold = unfold;
  self->toggled = g_hash_table_ref (toggled);
  self->path = g_strdup (path);
  return self;
}

UsPages *
us_pages_new (UsDebugger *debugger, GType item_type, UsUnfoldFunc unfold, gboolean starts_unfolded)
{
  g_autoptr (GHashTable) toggled = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  UsPages *self = new_list (debugger, item_type, unfold, toggled, "");

  self->starts_unfolded = starts_unfolded;
  return self;
}

static UsPages *
child_at (UsPages *self, guint i)
{
  return g_ptr_array_index (self->children, i);
}

static UsPages *
find_child (UsPages *self, guint index)
{
  for (guint i = 0; i < self->children->len; i++)
    if (child_at (self, i)->index == index)
      return child_at (self, i);
  return NULL;
}

static int
compare_children (gconstpointer a, gconstpointer b)
{
  return (*(UsPages *const *)a)->index < (*(UsPages *const *)b)->index ? -1 : 1;
}

static char *
get_item_path (UsPages *self, UsReply *item)
{
  return g_strdup_printf ("%s\n%s " US_ID, self->path, item->name, item->id);
}

/* Gives item @index a list of its own if it is unfolded, and none if it is not. */
static void
update_child (UsPages *self, guint index, UsReply *item)
{
  g_autofree char *path = get_item_path (self, item);
  gboolean is_unfolded = g_hash_table_contains (self->toggled, path) != self->starts_unfolded;
  g_autofree char *command = is_unfolded ? self->unfold (item) : NULL;
  UsPages *child = find_child (self, index);

  if (child != NULL && (command == NULL || !g_str_equal (child->path, path)))
    g_ptr_array_remove (self->children, g_steal_pointer (&child));
  if (command == NULL)
    return;
  if (child == NULL)
    {
      child = new_list (self->debugger, self->item_type, self->unfold, self->toggled, path);
      child->index = index;
      us_connect (child, "items-changed", emit_changed, self);
      g_ptr_array_add (self->children, child);
      g_ptr_array_sort (self->children, compare_children);
    }
  us_pages_load (child, command);
}

static void
store_page (UsPages *self, Page page)
{
  Page *slot = &self->pages[page.number % N_PAGES];
  guint length = page.items != NULL ? page.items->len : 0;

  if (page.items != NULL)
    g_ptr_array_ref (page.items);
  g_clear_pointer (&slot->items, g_ptr_array_unref);
  *slot = page;
  self->reply_generation = page.generation;

  while (self->children->len > 0 && child_at (self, self->children->len - 1)->index >= self->total)
    g_ptr_array_remove_index (self->children, self->children->len - 1);
  for (guint i = 0; i < length && self->unfold != NULL; i++)
    update_child (self, page.number * PAGE_SIZE + i, g_ptr_array_index (page.items, i));
}

static void fetch (UsPages *self, guint number);

static void
page_fetched (gpointer owner, UsPageReply *reply)
{
  UsPages *self = owner;
  Page page = self->awaited;
  g_autoptr (GPtrArray) items = NULL;

  self->is_waiting = FALSE;
  if (self->command == NULL)
    return;

  g_set_object (&self->reply, reply);
  self->total = reply->total;
  self->now = *self->path == '\0' && self->total > 0 ? reply->now : US_ABSENT;
  items = us_reply_read_page (&reply->reply, self->item_type);
  page.items = items;
  store_page (self, page);
  if (page.generation != self->generation)
    fetch (self, page.number);
  emit_changed (self);
}

static void
fetch (UsPages *self, guint number)
{
  if (self->is_waiting || self->command == NULL)
    return;
  self->is_waiting = TRUE;
  self->awaited = (Page){ .number = number, .generation = self->generation };
  us_debugger_ask (
      self->debugger, self, page_fetched,
      us_command_add_page (us_command_as_given (self->command), number * PAGE_SIZE, PAGE_SIZE));
}

void
us_pages_load_items (UsPages *self, GPtrArray *items)
{
  g_clear_pointer (&self->command, g_free);
  g_clear_object (&self->reply);
  self->total = items != NULL ? items->len : 0;
  self->now = US_ABSENT;
  store_page (self, (Page){ .items = items, .generation = ++self->generation });
  emit_changed (self);
}

void
us_pages_load (UsPages *self, const char *command)
{
  if (command == NULL)
    {
      us_pages_load_items (self, NULL);
      return;
    }
  g_free (self->command);
  self->command = g_strdup (command);
  self->generation++;
  fetch (self, self->awaited.number);
}

gboolean
us_pages_is_current (UsPages *self)
{
  return self->reply_generation == self->generation;
}

UsPageReply *
us_pages_get_reply (UsPages *self)
{
  return self->reply;
}

/* The rows that the items before @index take, with what they unfold into. */
static guint
count_rows_before (UsPages *self, guint index)
{
  guint rows = index;

  for (guint i = 0; i < self->children->len && child_at (self, i)->index < index; i++)
    rows += count_rows (child_at (self, i));
  return rows;
}

static guint
count_rows (UsPages *self)
{
  return us_pages_locate (self, self->total);
}

guint
us_pages_locate (UsPages *self, guint index)
{
  return count_rows_before (self, index) + (self->now != US_ABSENT && self->now <= index);
}

gint64
us_pages_locate_now (UsPages *self)
{
  return self->now != US_ABSENT ? (gint64)count_rows_before (self, self->now) : US_ABSENT;
}

/* Returns: the list that holds the row at @position, whose index and depth go into @place-> */
static UsPages *
descend (UsPages *self, guint position, UsRowPlace *place)
{
  for (guint i = 0; i < self->children->len && child_at (self, i)->index < position; i++)
    {
      UsPages *child = child_at (self, i);
      guint size = count_rows (child);

      if (position <= child->index + size)
        {
          place->depth++;
          return descend (child, position - child->index - 1, place);
        }
      position -= size;
    }
  place->index = position;
  return self;
}

static UsReply *
get_item (UsPages *self, guint index)
{
  guint number = self->command != NULL ? index / PAGE_SIZE : 0; /* given items are one long page */
  guint offset = index - number * PAGE_SIZE;
  const Page *page = &self->pages[number % N_PAGES];

  if (page->number != number || page->generation != self->generation)
    fetch (self, number);
  if (page->number != number || page->items == NULL || offset >= page->items->len)
    return NULL;
  return g_ptr_array_index (page->items, offset);
}

static UsPages *
find_place (UsPages *self, guint position, UsRowPlace *place)
{
  gint64 now = us_pages_locate_now (self);
  UsPages *list;

  place->is_now = position == now;
  if (place->is_now || position >= count_rows (self))
    return self;
  list = descend (self, position - (now != US_ABSENT && now < position), place);
  g_set_object (&place->item, get_item (list, place->index));
  if (place->index > 0)
    g_set_object (&place->previous, get_item (list, place->index - 1));
  return list;
}

/* Also asks for the row's page, if it is missing or old. */
static gpointer
us_pages_get_item (GListModel *model, guint position)
{
  UsPages *self = US_PAGES (model);
  g_autoptr (UsRowPlace) place = g_object_new (US_TYPE_ROW_PLACE, NULL);
  UsPages *list = find_place (self, position, place);

  if (place->item != NULL && self->unfold != NULL)
    {
      g_autofree char *command = self->unfold (place->item);

      place->can_unfold = command != NULL;
      place->is_unfolded = find_child (list, place->index) != NULL;
    }
  return position < count_rows (self) ? g_steal_pointer (&place) : NULL;
}

void
us_pages_set_unfolded (UsPages *self, guint position, gboolean unfolded)
{
  g_autoptr (UsRowPlace) place = g_object_new (US_TYPE_ROW_PLACE, NULL);
  UsPages *list = find_place (self, position, place);
  g_autofree char *path = NULL;

  if (place->item == NULL || self->unfold == NULL)
    return;
  path = get_item_path (list, place->item);
  if (unfolded != list->starts_unfolded)
    g_hash_table_add (self->toggled, g_steal_pointer (&path));
  else
    g_hash_table_remove (self->toggled, path);
  update_child (list, place->index, place->item);
  emit_changed (self);
}

static GType
us_pages_get_item_type (GListModel *model)
{
  return US_TYPE_ROW_PLACE;
}

static guint
us_pages_get_n_items (GListModel *model)
{
  return count_rows (US_PAGES (model));
}

static void
us_pages_list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = us_pages_get_item_type;
  iface->get_n_items = us_pages_get_n_items;
  iface->get_item = us_pages_get_item;
}

static void
us_pages_finalize (GObject *object)
{
  UsPages *self = US_PAGES (object);

  for (guint i = 0; i < N_PAGES; i++)
    g_clear_pointer (&self->pages[i].items, g_ptr_array_unref);
  g_clear_object (&self->reply);
  g_ptr_array_unref (self->children);
  g_hash_table_unref (self->toggled);
  g_object_unref (self->debugger);
  g_free (self->command);
  g_free (self->path);
  G_OBJECT_CLASS (us_pages_parent_class)->finalize (object);
}

static void
us_pages_class_init (UsPagesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = us_pages_finalize;
}

static void
us_pages_init (UsPages *self)
{
  self->now = US_ABSENT;
  self->children = g_ptr_array_new_with_free_func (g_object_unref);
}
