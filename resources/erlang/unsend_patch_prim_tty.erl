%% It is among the loaded modules, so a program may look into it. Its NIFs are never needed.
-module(unsend_patch_prim_tty).

-unsend_without_on_load(true).
