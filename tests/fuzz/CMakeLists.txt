# The reader's fuzzer, built only on request. Seed its corpus with a few small profiles:
#
#   cmake -B build-fuzz -DCMAKE_CXX_COMPILER=clang++-19 \
#     -DCMAKE_CXX_FLAGS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
#   cmake --build build-fuzz --target tally-fuzz-reader
#   mkdir corpus && build-fuzz/bin/tally-fuzz-reader -max_total_time=120 corpus tally.out

add_executable(tally-fuzz-reader EXCLUDE_FROM_ALL reader_fuzzer.cpp)
target_link_libraries(tally-fuzz-reader PRIVATE tally-core)
target_link_options(tally-fuzz-reader PRIVATE -fsanitize=fuzzer)
