#include "us-row-view.h"

#include "us-callbacks.h"
#include "us-replies.h"

typedef struct
{
  int width, height, row_height;
} Sizes;

struct _UsRowView
{
  GtkWidget parent_instance;
  GtkAdjustment *adjustment; /* in pixels */
  GtkAdjustment *sideways;
  GPtrArray *rows; /* from the top of the view; the last ones may be spare */
  GtkWidget *menu;
  guint size;
  guint first, n_shown;
  guint cursor;
  int width, height, row_height;
  Sizes fitted; /* those at the last update */
  int widest;   /* of the rows shown since the list last shrank */
  gboolean scrolls_sideways;
  gboolean is_update_due, has_tick;
  gint64 to_reveal;
  gint64 revealed; /* stays in view through a resize, until the user scrolls */
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (UsRowView, us_row_view, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static GtkWidget *
row_at (UsRowView *self, guint position)
{
  guint slot = position - self->first;

  return slot < self->n_shown ? g_ptr_array_index (self->rows, slot) : NULL;
}

static void
add_row (UsRowView *self)
{
  GtkWidget *row = g_object_new (US_TYPE_ROW, NULL);

  gtk_widget_insert_before (row, GTK_WIDGET (self), self->menu);
  g_ptr_array_add (self->rows, row);
}

/* The focus follows the cursor from widget to widget, and stays in the list when it is out of view.
 */
static void
place_focus (UsRowView *self)
{
  GtkWidget *row = row_at (self, self->cursor);
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self));

  if (!US_IS_ROW (focus))
    return;
  if (row == NULL)
    row = g_ptr_array_index (self->rows, 0);
  if (row != focus)
    gtk_widget_grab_focus (row);
}

static void
fit_sideways (UsRowView *self)
{
  for (guint i = 0; i < self->n_shown; i++)
    {
      int natural;

      gtk_widget_measure (g_ptr_array_index (self->rows, i), GTK_ORIENTATION_HORIZONTAL, -1, NULL,
                          &natural, NULL, NULL);
      self->widest = MAX (self->widest, natural);
    }
  gtk_adjustment_configure (self->sideways, gtk_adjustment_get_value (self->sideways), 0,
                            MAX (self->widest, self->width), self->row_height, self->width * 0.9,
                            self->width);
}

static void
describe_rows (UsRowView *self)
{
  guint room = (guint)gtk_adjustment_get_page_size (self->adjustment) / self->row_height + 2;

  self->first = (guint)(gtk_adjustment_get_value (self->adjustment) / self->row_height);
  self->n_shown = MIN (room, self->size - MIN (self->first, self->size));
  while (self->rows->len < self->n_shown)
    add_row (self);
  for (guint i = 0; i < self->n_shown; i++)
    {
      UsRow *row = g_ptr_array_index (self->rows, i);

      gtk_widget_set_child_visible (GTK_WIDGET (row), TRUE);
      us_row_begin (row);
      g_signal_emit_by_name (self, "describe", row, self->first + i);
      us_row_end (row);
    }
  place_focus (self);
  for (guint i = self->n_shown; i < self->rows->len; i++)
    gtk_widget_set_child_visible (g_ptr_array_index (self->rows, i), FALSE);
  if (self->scrolls_sideways)
    fit_sideways (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
scrolled (UsRowView *self)
{
  self->revealed = US_ABSENT;
  describe_rows (self);
}

static double
choose_offset (UsRowView *self)
{
  double offset = gtk_adjustment_get_value (self->adjustment);
  double top = (double)self->to_reveal * self->row_height;
  double slack = MAX (self->height - self->row_height, 0);
  double margin = MIN (self->row_height, slack / 2);

  if (self->to_reveal == US_ABSENT)
    return offset;
  if (top < offset - self->row_height || top > offset + self->height + self->row_height)
    return top - slack / 2;
  return CLAMP (offset, top - slack + margin, top - margin);
}

static void
update (UsRowView *self)
{
  if (self->height == 0)
    return;
  g_signal_handlers_block_by_func (self->adjustment, scrolled, self);
  gtk_adjustment_configure (self->adjustment, choose_offset (self), 0,
                            MAX ((double)self->size * self->row_height, self->height),
                            self->row_height, self->height * 0.9, self->height);
  g_signal_handlers_unblock_by_func (self->adjustment, scrolled, self);
  self->to_reveal = US_ABSENT;
  self->fitted = (Sizes){ self->width, self->height, self->row_height };
  describe_rows (self);
}

static gboolean
was_resized (const UsRowView *self)
{
  return self->height != self->fitted.height || self->row_height != self->fitted.row_height
         || (self->scrolls_sideways && self->width != self->fitted.width);
}

static gboolean
update_before_frame (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  UsRowView *self = US_ROW_VIEW (widget);
  gboolean is_due = self->is_update_due || was_resized (self);

  if (was_resized (self))
    self->to_reveal = self->revealed;
  self->is_update_due = self->has_tick = FALSE;
  if (is_due)
    update (self);
  return G_SOURCE_REMOVE;
}

static void
await_frame (UsRowView *self)
{
  if (!self->has_tick)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), update_before_frame, NULL, NULL);
  self->has_tick = TRUE;
}

/* Rows change once a frame, however many replies come, and never during layout, as GTK requires. */
static void
queue_update (UsRowView *self)
{
  self->is_update_due = TRUE;
  await_frame (self);
}

void
us_row_view_update (UsRowView *self, guint size)
{
  if (size < self->size)
    self->widest = 0;
  self->size = size;
  self->cursor = MIN (self->cursor, MAX (size, 1) - 1);
  queue_update (self);
}

void
us_row_view_reveal (UsRowView *self, guint position)
{
  self->to_reveal = self->revealed = position;
  queue_update (self);
}

void
us_row_view_scroll_sideways (UsRowView *self)
{
  self->scrolls_sideways = TRUE;
}

static void
us_row_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  UsRowView *self = US_ROW_VIEW (widget);
  double top = (double)self->first * self->row_height - gtk_adjustment_get_value (self->adjustment);
  int shift = (int)gtk_adjustment_get_value (self->sideways);
  int row_height;

  gtk_widget_measure (g_ptr_array_index (self->rows, 0), GTK_ORIENTATION_VERTICAL, -1, &row_height,
                      NULL, NULL, NULL);
  self->width = width;
  self->height = height;
  self->row_height = row_height;

  /* A scrolled window tries sizes without its scrollbars first. Only the last one counts, or each
   * update would lead to another. */
  if (was_resized (self))
    await_frame (self);
  for (guint i = 0; i < self->n_shown; i++)
    {
      GtkWidget *row = g_ptr_array_index (self->rows, i);
      GtkAllocation room = { -shift, (int)top + (int)i * row_height, 0, row_height };

      gtk_widget_measure (row, GTK_ORIENTATION_HORIZONTAL, -1, &room.width, NULL, NULL, NULL);
      room.width = MAX (room.width, width + shift); /* its buttons stay at the right edge */
      gtk_widget_size_allocate (row, &room, -1);
    }
  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));
}

static void
menu_closed (UsRowView *self)
{
  if (row_at (self, self->cursor) != NULL)
    gtk_widget_grab_focus (row_at (self, self->cursor));
}

static void
show_menu (UsRowView *self, UsRow *row, int x, int y)
{
  g_autoptr (GMenuModel) model = us_row_build_menu (row);

  if (g_menu_model_get_n_items (model) == 0)
    return;
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = gtk_popover_menu_new_from_model (model);
  g_object_set (self->menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, "pointing-to",
                &(GdkRectangle){ x, y, 1, 1 }, NULL);
  us_connect (self->menu, "closed", menu_closed, self);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
toggle (UsRowView *self, UsRow *row)
{
  g_signal_emit_by_name (self, "unfold", self->cursor, us_row_is_folded (row));
}

static void
pressed (UsRowView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GtkWidget *target = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GtkWidget *row = target != NULL ? gtk_widget_get_ancestor (target, US_TYPE_ROW) : NULL;
  gboolean wants_menu = gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY;
  guint slot;

  if (!g_ptr_array_find (self->rows, row, &slot))
    return;
  self->cursor = self->first + slot;
  gtk_widget_grab_focus (row);
  if (wants_menu)
    show_menu (self, US_ROW (row), (int)x, (int)y);
  else if (gtk_widget_get_ancestor (target, GTK_TYPE_BUTTON) != NULL)
    return;
  else if (n_presses == 2 || us_row_is_arrow (US_ROW (row), target))
    toggle (self, US_ROW (row));
  else if (!gtk_widget_translate_coordinates (GTK_WIDGET (self), row, x, y, &x, &y)
           || !us_row_follow_link (US_ROW (row), x, y))
    g_signal_emit_by_name (self, "select", self->cursor);
}

static gboolean
move_cursor (UsRowView *self, gint64 distance)
{
  GtkWidget *row;

  self->cursor = CLAMP (self->cursor + distance, 0, (gint64)self->size - 1);
  /* At once, since the next key may come before the next frame. */
  self->to_reveal = self->revealed = self->cursor;
  update (self);
  row = row_at (self, self->cursor);
  g_signal_emit_by_name (self, "select", self->cursor);
  g_signal_emit_by_name (self, "point", row != NULL ? us_row_get_move (US_ROW (row)) : NULL);
  return TRUE;
}

static gboolean
press_row_key (UsRowView *self, UsRow *row, guint keyval, GdkModifierType modifiers)
{
  graphene_rect_t bounds;

  if (us_row_press_key (row, keyval, modifiers))
    return TRUE;
  if (keyval == GDK_KEY_Left || keyval == GDK_KEY_Right)
    g_signal_emit_by_name (self, "unfold", self->cursor, keyval == GDK_KEY_Right);
  else if (keyval == GDK_KEY_Return)
    toggle (self, row);
  else if ((keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
           && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self), &bounds))
    show_menu (self, row, self->row_height, (int)bounds.origin.y + self->row_height);
  else
    return FALSE;
  return TRUE;
}

static gboolean
key_pressed (UsRowView *self, guint keyval, guint keycode, GdkModifierType state)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self));
  gint64 page = self->height / self->row_height;
  guint slot;

  if (self->size == 0 || !g_ptr_array_find (self->rows, focus, &slot))
    return FALSE;
  switch (keyval)
    {
    case GDK_KEY_Up:
      return move_cursor (self, -1);
    case GDK_KEY_Down:
      return move_cursor (self, 1);
    case GDK_KEY_Page_Up:
      return move_cursor (self, -page);
    case GDK_KEY_Page_Down:
      return move_cursor (self, page);
    case GDK_KEY_Home:
      return move_cursor (self, -(gint64)self->size);
    case GDK_KEY_End:
      return move_cursor (self, self->size);
    default:
      self->cursor = self->first + slot;
      return press_row_key (self, US_ROW (focus), keyval,
                            state & gtk_accelerator_get_default_mod_mask ());
    }
}

static void
focus_left (UsRowView *self)
{
  g_signal_emit_by_name (self, "point", NULL);
}

/* The whole list is one stop of the Tab key. */
static gboolean
us_row_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  UsRowView *self = US_ROW_VIEW (widget);
  GtkWidget *focus = gtk_widget_get_focus_child (widget);

  if (focus != NULL && focus == self->menu)
    return gtk_widget_child_focus (self->menu, direction);
  if (focus != NULL || self->n_shown == 0)
    return FALSE;
  if (row_at (self, self->cursor) == NULL)
    self->cursor = self->first;
  return gtk_widget_grab_focus (row_at (self, self->cursor));
}

static void
us_row_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  UsRowView *self = US_ROW_VIEW (object);

  if (id == PROP_VADJUSTMENT || id == PROP_HADJUSTMENT)
    g_value_set_object (value, id == PROP_VADJUSTMENT ? self->adjustment : self->sideways);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
us_row_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  UsRowView *self = US_ROW_VIEW (object);

  if (id == PROP_HADJUSTMENT && g_value_get_object (value) != NULL)
    {
      g_set_object (&self->sideways, g_value_get_object (value));
      us_connect (self->sideways, "value-changed", gtk_widget_queue_allocate, self);
    }
  else if (id == PROP_VADJUSTMENT && g_value_get_object (value) != NULL)
    {
      g_set_object (&self->adjustment, g_value_get_object (value));
      us_connect (self->adjustment, "value-changed", scrolled, self);
    }
}

static void
us_row_view_dispose (GObject *object)
{
  UsRowView *self = US_ROW_VIEW (object);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_clear_pointer (&self->rows, g_ptr_array_unref);
  g_clear_object (&self->adjustment);
  g_clear_object (&self->sideways);
  G_OBJECT_CLASS (us_row_view_parent_class)->dispose (object);
}

static void
us_row_view_class_init (UsRowViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = us_row_view_get_property;
  object_class->set_property = us_row_view_set_property;
  object_class->dispose = us_row_view_dispose;
  widget_class->size_allocate = us_row_view_size_allocate;
  widget_class->focus = us_row_view_focus;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "lines");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
  US_ADD_SIGNAL (klass, "describe", 2, US_TYPE_ROW, G_TYPE_UINT);
  US_ADD_SIGNAL (klass, "select", 1, G_TYPE_UINT);
  US_ADD_SIGNAL (klass, "unfold", 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
  US_ADD_SIGNAL (klass, "point", 1, G_TYPE_STRING);
}

static void
us_row_view_init (UsRowView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify)gtk_widget_unparent);
  self->row_height = 1;
  self->to_reveal = self->revealed = US_ABSENT;
  add_row (self); /* to measure */
  gtk_widget_set_child_visible (g_ptr_array_index (self->rows, 0), FALSE);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  us_connect (click, "pressed", pressed, self);
  us_connect (keys, "key-pressed", key_pressed, self);
  us_connect (focus, "leave", focus_left, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}
