misa_test(movebank_test SOURCES movebank_test.cc PRIVATE misa_movebank)
