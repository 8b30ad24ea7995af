<?xml version="1.0" encoding="UTF-8"?>
<!-- Darker or lighter than Adwaita's, so that code can be read on a projector and under a mark. -->
<style-scheme id="unsend" name="Unsend" parent-scheme="Adwaita" version="1.0">
  <style name="text" foreground="#2e2e33" background="#ffffff"/>
  <style name="line-numbers" foreground="#85848b" background="#ffffff"/>
  <style name="def:comment" foreground="#6b6a71" italic="true"/>
  <style name="def:string" foreground="#1a7f4b"/>
  <style name="def:special-char" foreground="#b35300"/>
  <style name="def:number" foreground="#b35300"/>
  <style name="def:boolean" foreground="#b35300"/>
  <style name="def:statement" foreground="#813d9c" bold="true"/>
  <style name="def:preprocessor" foreground="#a51d2d"/>
  <style name="def:type" foreground="#0e7482" bold="true"/>
  <style name="def:function" foreground="#1a5fb4"/>
  <style name="def:constant" foreground="#0e7482"/>
</style-scheme>
