<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/unsend/recorder">
    <file>unsend_applications.erl</file>
    <file>unsend_code.erl</file>
    <file>unsend_digest.erl</file>
    <file>unsend_effects.erl</file>
    <file>unsend_elixir.erl</file>
    <file>unsend_elixir_host.erl</file>
    <file>unsend_funs.erl</file>
    <file>unsend_instrument.erl</file>
    <file>unsend_links.erl</file>
    <file>unsend_memory.erl</file>
    <file>unsend_mirrors.erl</file>
    <file>unsend_outside.erl</file>
    <file>unsend_probe.erl</file>
    <file>unsend_recorder.erl</file>
    <file>unsend_ring.erl</file>
    <file>unsend_routes.erl</file>
    <file>unsend_signals.erl</file>
    <file>unsend_sources.erl</file>
    <file>unsend_terminal.erl</file>
    <file>unsend_terms.erl</file>
    <file>unsend_trace.erl</file>
    <file>unsend_tracers.erl</file>
    <file>unsend_probe.hrl</file>
  </gresource>
</gresources>
