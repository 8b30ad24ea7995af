%% Where in a Common Test suite the runner stands.
-record(scope, {suite :: module(),
                name :: module() | unsend_test:name(), % of the suite, or the group
                groups = [] :: [list()],               % the properties of each, the innermost first
                config :: list(),
                folders :: list(),                     % data_dir, priv_dir and tc_logfile
                timetrap = {minutes, 30} :: term(),
                hooks :: [unsend_ct_hooks:hook()],
                settings :: unsend_test:settings()}).
