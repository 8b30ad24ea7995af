-module(asn1_certificates).
-include("native.hrl").

main() ->
    [?SHOW({Bytes, asn1rt_nif:decode_ber_tlv(Bytes)})
     || Bytes <- [<<2, 1, 5, 9>>, <<48, 5, 2, 1, 5, 5, 0>>, <<16#a1, 128, 4, 1, 7, 0, 0, 3>>,
                  <<16#5f, 33, 0>>, <<16#df, 129, 2, 1, 8>>, <<4, 129, 2, 1, 2>>, <<>>, <<2>>,
                  <<2, 5, 1>>, <<4, 130, 1>>, <<4, 129, 9, 1>>, <<4, 128, 0, 0>>, <<48, 128, 5, 0>>,
                  <<31, 129, 129, 1, 0>>, <<48, 3, 2, 5, 1>>, <<31, 1>>, [<<5>>, 0]]],
    [?SHOW(asn1rt_nif:encode_ber_tlv(Tree))
     || Tree <- [{2, <<5>>}, {16, [{5, <<>>}, {131073, []}]}, {65569, bytes(200)}, {300, <<1>>}]],

    Key = {key, {namedCurve, secp256r1}},
    Chain = #{root => [Key], intermediates => [[Key]], peer => [Key]},
    #{server_config := Server, client_config := Client} =
        public_key:pkix_test_data(#{server_chain => Chain, client_chain => Chain}),
    Certificate = proplists:get_value(cert, Server),
    Decoded = public_key:pkix_decode_cert(Certificate, otp),
    ?SHOW(public_key:pkix_encode('OTPCertificate', Decoded, otp) =:= Certificate),
    Issuers = lists:usort(proplists:get_value(cacerts, Server) ++ proplists:get_value(cacerts, Client)),
    ?SHOW(lists:sort([element(1, public_key:pkix_path_validation(Issuer, [Certificate], []))
                      || Issuer <- Issuers])).
