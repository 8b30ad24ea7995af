#include "us-row.h"

#include "us-link.h"
#include "us-process-chip.h"
#include "us-replies.h"
#include "us-run-actions.h"
#include "us-widgets.h"

#include <glib/gi18n-lib.h>

#define N_BUTTONS 2
#define MAX_LINK_ACTIONS 3
#define INDENT 14
#define LEAST_REASON_CHARS 22

typedef struct
{
  const char *icon; /* NULL: not a button */
  const char *name;
  const char *key;
} ActionKind;

static const ActionKind kinds[] = {
  [US_ROW_ROLL] = { "edit-undo-symbolic", "run.move", "BackSpace" },
  [US_ROW_ROLL_FURTHER] = { "go-first-symbolic", "run.move", "<Shift>BackSpace" },
  [US_ROW_BACKTRACK] = { NULL, "run.move", "<Control>BackSpace" },
  [US_ROW_REPLAY] = { "edit-redo-symbolic", "run.move", "space" },
  [US_ROW_TAKE] = { "us-take-symbolic", "run.move", "space" },
  [US_ROW_BRANCH] = { "us-branch-symbolic", "run.move", "r" },
  [US_ROW_FIRE] = { "alarm-symbolic", "run.move", "t" },
  [US_ROW_INJECT] = { "us-fault-symbolic", "run.move", "i" },
  [US_ROW_KILL] = { NULL, "run.move", "k" },
  [US_ROW_RUN_TEST] = { "us-continue-symbolic", "tests.run", "space" },
  [US_ROW_EXPLORE_TEST] = { "us-branch-symbolic", "tests.explore", "e" },
  [US_ROW_DEBUG_TEST] = { NULL, "tests.debug", "Return" },
  [US_ROW_GO] = { "go-jump-symbolic", "run.move", "Return" },
  [US_ROW_REMOVE] = { "edit-delete-symbolic", "run.move", "Delete" },
  [US_ROW_TOGGLE] = { "action-unavailable-symbolic", "run.move", "space" },
  [US_ROW_UNWATCH] = { "edit-delete-symbolic", "evaluate.unwatch", "Delete" },
  [US_ROW_SHOW] = { NULL, "win.show-place", "l" },
  [US_ROW_WATCH] = { NULL, "run.move", "b" },
  [US_ROW_ONLY] = { NULL, "run.move", "c" },
  [US_ROW_WHY] = { NULL, "win.ask", "y" },
  [US_ROW_ORIGIN] = { NULL, "win.ask", "o" },
  [US_ROW_TERM_ORIGIN] = { "edit-find-symbolic", "win.ask", "o" },
  [US_ROW_PROCESS] = { NULL, "run.select-process", "p" },
  [US_ROW_EDIT] = { "document-edit-symbolic", "run.prompt", "F2" },
  [US_ROW_FOLLOW] = { NULL, "run.select-event", "g" },
  [US_ROW_COPY] = { NULL, "run.copy", "<Control>c" },
  [US_ROW_COPY_TEXT] = { NULL, "run.copy-text", "<Control>c" },
};

static const struct
{
  UsRowFlags flag;
  const char *css_class;
} flag_classes[] = {
  { US_ROW_SELECTED, "chosen" },
  { US_ROW_DIMMED, "dimmed" },
  { US_ROW_PREVIEWED, "previewed" },
  { US_ROW_FAILED, "failed" },
  { US_ROW_NOW, "now" },
  { US_ROW_HEADING, "section" },
  { US_ROW_CONTINUED, "continued" },
  { US_ROW_DECIDES, "decides" },
};

typedef struct
{
  const ActionKind *kind;
  char *label;
  GVariant *target;
  int start, end; /* of a link, in the row's text */
} Action;

/* A pid in the text, in bytes. */
typedef struct
{
  guint start, end;
  gint64 process;
} Link;

struct _UsRow
{
  GtkWidget parent_instance;
  GtkWidget *box, *arrow, *icon, *chip, *label, *reason_label, *note_label;
  GtkWidget *buttons[N_BUTTONS];

  GString *text, *note, *detail;
  gsize reason_start; /* in the text; 0 if it has none */
  PangoAttrList *attributes;
  GArray *actions;
  GArray *links;
  UsLabelTable *labels; /* (nullable): while it is described */
  UsRowFlags flags;
  guint depth;
  gint64 process;
  const char *icon_name, *icon_meaning; /* interned */
};

G_DEFINE_FINAL_TYPE (UsRow, us_row, GTK_TYPE_WIDGET)

static void
clear_action (gpointer data)
{
  Action *action = data;

  g_free (action->label);
  g_variant_unref (action->target);
}

void
us_row_begin (UsRow *self)
{
  g_string_truncate (self->text, 0);
  g_string_truncate (self->note, 0);
  g_string_truncate (self->detail, 0);
  g_clear_pointer (&self->attributes, pango_attr_list_unref);
  self->attributes = pango_attr_list_new ();
  g_array_set_size (self->actions, 0);
  g_array_set_size (self->links, 0);
  self->reason_start = 0;
  self->flags = 0;
  self->depth = 0;
  self->process = US_ABSENT;
  self->icon_name = NULL;
}

void
us_row_use_labels (UsRow *self, UsLabelTable *labels)
{
  self->labels = labels;
}

void
us_row_add_flags (UsRow *self, UsRowFlags flags)
{
  self->flags |= flags;
}

void
us_row_set_depth (UsRow *self, guint depth)
{
  self->depth = depth;
}

void
us_row_set_icon (UsRow *self, const char *icon_name, const char *meaning)
{
  self->icon_name = g_intern_string (icon_name);
  self->icon_meaning = g_intern_string (meaning);
}

void
us_row_set_process (UsRow *self, gint64 process)
{
  self->process = process;
}

static PangoAttribute *
new_attribute (UsTextStyle style)
{
  switch (style)
    {
    case US_TEXT_STRONG:
    case US_TEXT_SENTENCE:
      return pango_attr_weight_new (PANGO_WEIGHT_BOLD);
    case US_TEXT_TERM:
      return pango_attr_family_new ("monospace");
    case US_TEXT_ASIDE:
    case US_TEXT_REASON:
      return pango_attr_style_new (PANGO_STYLE_ITALIC);
    case US_TEXT_DIM:
      return pango_attr_foreground_alpha_new (G_MAXUINT16 * 2 / 3);
    default:
      return pango_attr_weight_new (PANGO_WEIGHT_NORMAL);
    }
}

static void
link_places (UsRow *self, int from)
{
  int start, end = from;

  for (char *place; (place = us_link_find (self->text->str, &start, &end)) != NULL;)
    {
      PangoAttribute *underline = pango_attr_underline_new (PANGO_UNDERLINE_SINGLE);
      Action link = { &kinds[US_ROW_SHOW], g_strdup_printf (_ ("Show %s"), place),
                      g_variant_ref_sink (g_variant_new_take_string (place)), start, end };

      underline->start_index = start;
      underline->end_index = end;
      pango_attr_list_insert (self->attributes, underline);
      g_array_append_val (self->actions, link);
    }
}

void
us_row_add_text (UsRow *self, UsTextStyle style, const char *format, ...)
{
  US_FORMAT (text, format);
  PangoAttribute *attribute;

  if (*text == '\0')
    return;

  if (style == US_TEXT_REASON)
    self->reason_start = self->text->len;
  if (self->text->len > 0)
    g_string_append_c (self->text, ' ');
  attribute = new_attribute (style);
  attribute->start_index = self->text->len;
  attribute->end_index = self->text->len + strcspn (text, style == US_TEXT_SENTENCE ? " (," : "");
  g_string_append (self->text, text);
  pango_attr_list_insert (self->attributes, attribute);
  if (style == US_TEXT_TERM || style == US_TEXT_PLAIN)
    link_places (self, (int)(self->text->len - strlen (text)));
}

void
us_row_set_note (UsRow *self, const char *format, ...)
{
  US_FORMAT (text, format);

  g_string_assign (self->note, text);
}

void
us_row_add_detail (UsRow *self, const char *format, ...)
{
  US_FORMAT (text, format);

  if (self->detail->len > 0 && *text != '\0')
    g_string_append_c (self->detail, '\n');
  g_string_append (self->detail, text);
}

static void
append_action (UsRow *self, UsRowAction action, const char *label, GVariant *target)
{
  Action added = { &kinds[action], g_strdup (label), g_variant_ref_sink (target) };

  g_array_append_val (self->actions, added);
}

void
us_row_add_action (UsRow *self, UsRowAction action, const char *label, UsCommandLine command)
{
  append_action (self, action, label, us_command_to_variant (command));
}

void
us_row_add_target (UsRow *self, UsRowAction action, const char *label, const char *format, ...)
{
  US_FORMAT (target, format);

  append_action (self, action, label, g_variant_new_string (target));
}

void
us_row_add_prompt (UsRow *self, const char *label, UsCommandLine command, const char *text)
{
  append_action (self, US_ROW_EDIT, label,
                 g_variant_new ("(@ss)", us_command_to_variant (command), text));
}

const char *
us_row_get_move (UsRow *self)
{
  for (guint i = 0; i < self->actions->len; i++)
    {
      const Action *action = &g_array_index (self->actions, Action, i);

      if (action->kind == &kinds[US_ROW_ROLL] || action->kind == &kinds[US_ROW_REPLAY])
        return g_variant_get_string (action->target, NULL);
    }
  return NULL;
}

static void
show_buttons (UsRow *self)
{
  guint used = 0;

  for (guint i = 0; i < self->actions->len && used < N_BUTTONS; i++)
    {
      const Action *action = &g_array_index (self->actions, Action, i);
      GtkWidget *button = self->buttons[used];

      if (action->kind->icon == NULL)
        continue;
      gtk_button_set_icon_name (GTK_BUTTON (button), action->kind->icon);
      us_actionable_set (button, action->kind->name, action->target);
      us_widget_set_label (button, action->label);
      used++;
    }
  for (guint i = 0; i < N_BUTTONS; i++)
    gtk_widget_set_visible (self->buttons[i], i < used);
}

static void
show_flags (UsRow *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (flag_classes); i++)
    us_widget_set_css_class (GTK_WIDGET (self), flag_classes[i].css_class,
                             (self->flags & flag_classes[i].flag) != 0);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_SELECTED,
                               (self->flags & US_ROW_SELECTED) != 0, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  self->text->str, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  self->detail->str, -1);
}

static void
add_link (UsRow *self, Link link, const char *label)
{
  PangoAttribute *underline = pango_attr_underline_new (PANGO_UNDERLINE_SINGLE);
  g_autofree char *wording = g_strdup_printf (_ ("Go to %s"), label);

  underline->start_index = link.start + 1;
  underline->end_index = link.end - 1;
  pango_attr_list_insert (self->attributes, underline);
  g_array_append_val (self->links, link);
  if (self->links->len <= MAX_LINK_ACTIONS)
    us_row_add_target (self, US_ROW_PROCESS, wording, US_ID, link.process);
}

/* What is in quotes is the program's own text. */
static void
find_links (UsRow *self)
{
  const char *text = self->text->str;
  gboolean is_quoted = FALSE;

  for (const char *c = text; *c != '\0'; c += *c == '\\' && c[1] != '\0' ? 2 : 1)
    {
      const char *end = *c == '<' && !is_quoted ? strchr (c, '>') : NULL;
      g_autofree char *label = end != NULL ? g_strndup (c + 1, end - c - 1) : NULL;
      gint64 process = end != NULL ? us_label_table_find (self->labels, label) : US_ABSENT;

      is_quoted ^= *c == '"';
      if (process != US_ABSENT)
        add_link (self, (Link){ c - text, end + 1 - text, process }, label);
    }
}

/* A row that starts with the label has the number in its chip. So has the rest of a crash's report,
 * to line up with that. */
static void
show_process (UsRow *self)
{
  const char *label = self->labels != NULL ? us_label_table_get (self->labels, self->process) : "";
  gboolean is_in_report = (self->flags & US_ROW_FAILED) && (self->flags & US_ROW_CONTINUED);

  us_process_chip_set_named (GTK_LABEL (self->chip), self->process,
                             is_in_report || g_str_has_prefix (self->text->str, label) ? ""
                                                                                       : label);
}

gboolean
us_row_follow_link (UsRow *self, double x, double y)
{
  GtkLabel *label = GTK_LABEL (self->label);
  int left, top, index;

  gtk_widget_translate_coordinates (GTK_WIDGET (self), self->label, x, y, &x, &y);
  gtk_label_get_layout_offsets (label, &left, &top);
  if (!pango_layout_xy_to_index (gtk_label_get_layout (label), (int)(x - left) * PANGO_SCALE,
                                 (int)(y - top) * PANGO_SCALE, &index, NULL))
    return FALSE;
  for (guint i = 0; i < self->links->len; i++)
    {
      const Link *link = &g_array_index (self->links, Link, i);
      g_autofree char *number = g_strdup_printf (US_ID, link->process);

      if ((guint)index >= link->start && (guint)index < link->end)
        return gtk_widget_activate_action (GTK_WIDGET (self), "run.select-process", "s", number);
    }
  for (guint i = 0; i < self->actions->len; i++)
    {
      const Action *action = &g_array_index (self->actions, Action, i);

      if (action->start <= index && index < action->end)
        return gtk_widget_activate_action_variant (GTK_WIDGET (self), action->kind->name,
                                                   action->target);
    }
  return FALSE;
}

/* A box that is short of room takes it from its widest labels first. */
static void
show_text (UsRow *self)
{
  gboolean has_reason = self->reason_start > 0;
  g_autofree char *text =
      g_strndup (self->text->str, has_reason ? self->reason_start : self->text->len);

  gtk_label_set_text (GTK_LABEL (self->label), text);
  gtk_label_set_text (GTK_LABEL (self->reason_label), self->text->str + strlen (text));
  gtk_label_set_width_chars (
      GTK_LABEL (self->reason_label),
      (int)MIN (g_utf8_strlen (self->text->str + strlen (text), -1), LEAST_REASON_CHARS));
  gtk_widget_set_visible (self->reason_label, has_reason);
  gtk_widget_set_hexpand (self->label, !has_reason);
}

void
us_row_end (UsRow *self)
{
  gboolean has_arrow = (self->flags & (US_ROW_FOLDED | US_ROW_UNFOLDED)) != 0;

  if (self->labels != NULL)
    find_links (self);
  gtk_widget_set_visible (self->arrow, has_arrow || (self->flags & US_ROW_LEAF));
  gtk_widget_set_opacity (self->arrow, has_arrow ? 0.7 : 0);
  gtk_image_set_from_icon_name (GTK_IMAGE (self->arrow), self->flags & US_ROW_UNFOLDED
                                                             ? "pan-down-symbolic"
                                                             : "pan-end-symbolic");
  gtk_widget_set_visible (self->icon, self->icon_name != NULL);
  if (self->icon_name != NULL)
    {
      gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), self->icon_name);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->icon), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      self->icon_meaning, -1);
    }
  show_process (self);
  self->labels = NULL;
  show_text (self);
  gtk_label_set_attributes (GTK_LABEL (self->label), self->attributes);
  gtk_label_set_text (GTK_LABEL (self->note_label), self->note->str);
  gtk_widget_set_visible (self->note_label, self->note->len > 0);
  show_buttons (self);
  show_flags (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

GMenuModel *
us_row_build_menu (UsRow *self)
{
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < self->actions->len; i++)
    {
      const Action *action = &g_array_index (self->actions, Action, i);
      g_autoptr (GMenuItem) item =
          us_menu_item_new (action->label, action->kind->name, action->target);

      g_menu_item_set_attribute (item, "accel", "s", action->kind->key);
      g_menu_append_item (menu, item);
    }
  return G_MENU_MODEL (menu);
}

gboolean
us_row_press_key (UsRow *self, guint keyval, GdkModifierType modifiers)
{
  for (guint i = 0; i < self->actions->len; i++)
    {
      const Action *action = &g_array_index (self->actions, Action, i);
      GdkModifierType wanted_modifiers;
      guint wanted;

      gtk_accelerator_parse (action->kind->key, &wanted, &wanted_modifiers);
      if (keyval == wanted && modifiers == wanted_modifiers)
        return gtk_widget_activate_action_variant (GTK_WIDGET (self), action->kind->name,
                                                   action->target);
    }
  return FALSE;
}

gboolean
us_row_is_folded (UsRow *self)
{
  return (self->flags & US_ROW_FOLDED) != 0;
}

gboolean
us_row_is_arrow (UsRow *self, GtkWidget *child)
{
  return child == self->arrow;
}

static gboolean
us_row_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  UsRow *self = US_ROW (widget);
  g_autoptr (GString) text = g_string_new (self->detail->str);

  if (pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (self->label)))
      || pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (self->reason_label))))
    g_string_prepend (g_string_prepend (text, text->len > 0 ? "\n" : ""), self->text->str);
  gtk_tooltip_set_text (tooltip, text->str);
  return text->len > 0;
}

/* The style sheet alone gives the height, so that all rows have the same whatever they hold. */
static void
us_row_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                int *natural, int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    gtk_widget_measure (US_ROW (widget)->box, orientation, -1, minimum, natural, NULL, NULL);
}

static void
us_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  int indent = MIN ((int)US_ROW (widget)->depth * INDENT, width / 2);
  GtkAllocation room = { .x = indent };

  gtk_widget_measure (US_ROW (widget)->box, GTK_ORIENTATION_HORIZONTAL, -1, &room.width, NULL, NULL,
                      NULL);
  room.width = MAX (room.width, width - indent);

  gtk_widget_measure (US_ROW (widget)->box, GTK_ORIENTATION_VERTICAL, -1, &room.height, NULL, NULL,
                      NULL);
  room.height = MAX (room.height, height);
  room.y = (height - room.height) / 2;
  gtk_widget_size_allocate (US_ROW (widget)->box, &room, -1);
}

static void
us_row_dispose (GObject *object)
{
  g_clear_pointer (&US_ROW (object)->box, gtk_widget_unparent);
  G_OBJECT_CLASS (us_row_parent_class)->dispose (object);
}

static void
us_row_finalize (GObject *object)
{
  UsRow *self = US_ROW (object);

  g_string_free (self->text, TRUE);
  g_string_free (self->note, TRUE);
  g_string_free (self->detail, TRUE);
  pango_attr_list_unref (self->attributes);
  g_array_unref (self->actions);
  g_array_unref (self->links);
  G_OBJECT_CLASS (us_row_parent_class)->finalize (object);
}

static void
us_row_class_init (UsRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = us_row_dispose;
  G_OBJECT_CLASS (klass)->finalize = us_row_finalize;
  widget_class->measure = us_row_measure;
  widget_class->size_allocate = us_row_size_allocate;
  widget_class->query_tooltip = us_row_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "line");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST_ITEM);
}

static GtkWidget *
append (UsRow *self, GtkWidget *child, const char *css_class)
{
  gtk_widget_add_css_class (child, css_class);
  gtk_box_append (GTK_BOX (self->box), child);
  return child;
}

static void
us_row_init (UsRow *self)
{
  self->text = g_string_new (NULL);
  self->note = g_string_new (NULL);
  self->detail = g_string_new (NULL);
  self->attributes = pango_attr_list_new ();
  self->actions = g_array_new (FALSE, FALSE, sizeof (Action));
  g_array_set_clear_func (self->actions, clear_action);
  self->links = g_array_new (FALSE, FALSE, sizeof (Link));

  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  self->box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_set_parent (self->box, GTK_WIDGET (self));
  self->arrow = append (self, gtk_image_new (), "arrow");
  self->icon = append (self, gtk_image_new (), "state");
  self->chip = append (self, gtk_label_new (NULL), "chip");
  self->label = append (self, gtk_label_new (NULL), "text");
  self->reason_label = append (self, gtk_label_new (NULL), "reason");
  g_object_set (self->reason_label, "hexpand", TRUE, "halign", GTK_ALIGN_START, "xalign", 0.0,
                "single-line-mode", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->note_label = append (self, gtk_label_new (NULL), "note");
  gtk_widget_set_valign (self->chip, GTK_ALIGN_CENTER);
  g_object_set (self->label, "hexpand", TRUE, "halign", GTK_ALIGN_START, "single-line-mode", TRUE,
                "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  g_object_set (self->note_label, "single-line-mode", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  for (guint i = 0; i < N_BUTTONS; i++)
    {
      /* The row has the focus, and a key for each button. */
      self->buttons[i] =
          g_object_new (GTK_TYPE_BUTTON, "focusable", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
      append (self, self->buttons[i], "flat");
      us_run_actions_preview_on_hover (self->buttons[i]);
    }
}
