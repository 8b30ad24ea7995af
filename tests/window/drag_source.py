"""Stands in for a file manager: a small window from which the given file can be dragged.

It prints "dragging" when a drag begins, and "accepted" once a window has agreed to take the file.
"""

import sys

import gi

gi.require_versions({"Gdk": "4.0", "Gtk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402


def begun(source, drag):
    print("dragging", flush=True)
    drag.connect("notify::selected-action", lambda *_: print("accepted", flush=True))


uri = Gio.File.new_for_path(sys.argv[1]).get_uri()
content = Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(f"{uri}\r\n".encode()))
window = Gtk.Window(title="drag source", decorated=False, default_width=100, default_height=100)
source = Gtk.DragSource(content=content)
source.connect("drag-begin", begun)
window.add_controller(source)
window.present()
GLib.MainLoop().run()
