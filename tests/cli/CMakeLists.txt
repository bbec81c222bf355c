misa_test(cli_test SOURCES arguments_test.cc PRIVATE misa_cli)
