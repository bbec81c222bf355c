misa_test(gateway_test SOURCES gateway_test.cc PRIVATE misa_gateway)
