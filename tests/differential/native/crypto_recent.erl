%% otp: 26
-module(crypto_recent).
-include("native.hrl").

main() ->
    [?SHOW(crypto:hash_xof(Type, "abc", Bits)) || Type <- [shake128, shake256], Bits <- [8, 1000]],
    kept_keys(list_to_integer(erlang:system_info(otp_release))).

kept_keys(Release) when Release >= 28 ->
    ?SHOW(is_list(crypto:supports(kems))),
    [Out, In] = [crypto:crypto_one_time_aead_init(aes_128_gcm, bytes(16), 16, Flag)
                 || Flag <- [true, false]],
    Secret = crypto:crypto_one_time_aead(Out, bytes(12), "text", "head"),
    ?SHOW(Secret),
    ?SHOW([crypto:crypto_one_time_aead(In, bytes(12), Secret, More) || More <- ["head", "other"]]),
    ?SHOW(crypto:crypto_one_time_aead(atom, bytes(12), Secret, ""));
kept_keys(_Release) ->
    ok.
