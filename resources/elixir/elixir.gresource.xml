<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/unsend/elixir">
    <file>unsend_elixir.erl</file>
    <file>unsend_elixir_dependencies.erl</file>
    <file>unsend_elixir_object.erl</file>
    <file>unsend_elixir_required.erl</file>
    <file>unsend_exunit.erl</file>
    <file>unsend_patch_Elixir.Logger.BackendSupervisor.erl</file>
    <file>unsend_patch_Elixir.Logger.Backends.Console.erl</file>
    <file>unsend_patch_Elixir.Logger.Config.erl</file>
    <file>unsend_patch_Elixir.Logger.Handler.erl</file>
    <file>unsend_patch_Elixir.Mix.Local.erl</file>
    <file>unsend_patch_Elixir.Mix.Task.erl</file>
    <file>unsend_patch_elixir_erl_compiler.erl</file>
  </gresource>
  <gresource prefix="/org/unsend/elixir-build">
    <file alias="unsend_elixir_build.erl">build/unsend_elixir_build.erl</file>
    <file alias="unsend_elixir_library.erl">build/unsend_elixir_library.erl</file>
    <file alias="unsend_elixir_places.erl">build/unsend_elixir_places.erl</file>
    <file alias="unsend_elixir_script.erl">build/unsend_elixir_script.erl</file>
    <file alias="unsend_elixir_spans.erl">build/unsend_elixir_spans.erl</file>
    <file alias="unsend_elixir_typed.erl">build/unsend_elixir_typed.erl</file>
    <file alias="unsend_mix.erl">build/unsend_mix.erl</file>
    <file alias="unsend_patch_Elixir.Module.ParallelChecker.erl">build/unsend_patch_Elixir.Module.ParallelChecker.erl</file>
    <file alias="unsend_patch_elixir_compiler.erl">build/unsend_patch_elixir_compiler.erl</file>
    <file alias="unsend_patch_elixir_erl.erl">build/unsend_patch_elixir_erl.erl</file>
    <file alias="unsend_patch_elixir_erl_pass.erl">build/unsend_patch_elixir_erl_pass.erl</file>
  </gresource>
</gresources>
