test('otp', python, args: files('test_otp.py'), kwargs: cli_test)
