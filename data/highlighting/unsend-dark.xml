<?xml version="1.0" encoding="UTF-8"?>
<!-- Darker or lighter than Adwaita-dark's, so that code can be read on a projector and under a mark. -->
<style-scheme id="unsend-dark" name="Unsend Dark" parent-scheme="Adwaita-dark" version="1.0">
  <style name="text" foreground="#eeeeec" background="#1e1e1e"/>
  <style name="line-numbers" foreground="#85848b" background="#1e1e1e"/>
  <style name="def:comment" foreground="#9a9996" italic="true"/>
  <style name="def:string" foreground="#8ff0a4"/>
  <style name="def:special-char" foreground="#ffbe6f"/>
  <style name="def:number" foreground="#ffbe6f"/>
  <style name="def:boolean" foreground="#ffbe6f"/>
  <style name="def:statement" foreground="#dc8add" bold="true"/>
  <style name="def:preprocessor" foreground="#ff938c"/>
  <style name="def:type" foreground="#7fd6e2" bold="true"/>
  <style name="def:function" foreground="#99c1f1"/>
  <style name="def:constant" foreground="#7fd6e2"/>
</style-scheme>
