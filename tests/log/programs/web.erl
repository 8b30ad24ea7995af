%% OTP's HTTP server answers its client, over TLS.
-module(web).
-export([main/0, do/1]).

-include_lib("inets/include/httpd.hrl").

main() ->
    {ok, _} = application:ensure_all_started(ssl),
    {ok, _} = application:ensure_all_started(inets),
    Key = [{key, {namedCurve, secp256r1}}, {digest, sha256}],
    Chain = #{root => Key, intermediates => [], peer => Key},
    #{server_config := Server, client_config := Client} =
        public_key:pkix_test_data(#{server_chain => Chain, client_chain => Chain}),
    {ok, _} = inets:start(httpd, [{port, 8443}, {server_name, "web"}, {server_root, "/"},
                                  {document_root, "/"}, {modules, [?MODULE]},
                                  {socket_type, {ssl, Server}}]),
    Trust = [{verify, verify_peer}, {server_name_indication, disable} | Client],
    {ok, {{_, Status, _}, _, Body}} =
        httpc:request(get, {"https://localhost:8443/page", []}, [{ssl, Trust}], []),
    {Status, Body}.

do(#mod{request_uri = Path}) -> {proceed, [{response, {200, "This is " ++ Path}}]}.
