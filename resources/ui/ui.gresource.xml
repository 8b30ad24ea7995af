<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/unsend/Unsend">
    <file alias="icons/scalable/apps/org.unsend.Unsend.svg">../../data/desktop/org.unsend.Unsend.svg</file>
    <file>gtk/help-overlay.ui</file>
    <file>gtk/menus.ui</file>
    <file>icons/scalable/actions/us-back-into-symbolic.svg</file>
    <file>icons/scalable/actions/us-back-out-symbolic.svg</file>
    <file>icons/scalable/actions/us-back-over-symbolic.svg</file>
    <file>icons/scalable/actions/us-breakpoint-symbolic.svg</file>
    <file>icons/scalable/actions/us-continue-back-symbolic.svg</file>
    <file>icons/scalable/actions/us-continue-symbolic.svg</file>
    <file>icons/scalable/actions/us-filter-symbolic.svg</file>
    <file>icons/scalable/actions/us-step-into-symbolic.svg</file>
    <file>icons/scalable/actions/us-step-out-symbolic.svg</file>
    <file>icons/scalable/actions/us-step-over-symbolic.svg</file>
    <file>icons/scalable/actions/us-take-symbolic.svg</file>
    <file>icons/scalable/actions/us-tree-symbolic.svg</file>
    <file>style.css</file>
    <file>us-banner.ui</file>
    <file>us-call-dialog.ui</file>
    <file>us-code-pane.ui</file>
    <file>us-code-search.ui</file>
    <file>us-diagram-pane.ui</file>
    <file>us-pane-group.ui</file>
    <file>us-player.ui</file>
    <file>us-preferences.ui</file>
    <file>us-problem.ui</file>
    <file>us-prompt.ui</file>
    <file>us-status-bar.ui</file>
    <file>us-welcome.ui</file>
    <file>us-window.ui</file>
    <file>us-workspace.ui</file>
  </gresource>
</gresources>
