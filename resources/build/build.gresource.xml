<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/unsend/build">
    <file>rebar3.erl</file>
    <file>rebar_api.erl</file>
    <file>rebar_utils.erl</file>
    <file>unsend_build.erl</file>
  </gresource>
</gresources>
