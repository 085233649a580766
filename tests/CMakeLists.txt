find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
include(GoogleTest)
get_property(modules GLOBAL PROPERTY AICR_MODULES)

file(GLOB support_sources CONFIGURE_DEPENDS helpers/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC ${modules} GTest::gmock)
target_compile_definitions(test_support PRIVATE
  AICR_PROJECT_ROOT="${PROJECT_SOURCE_DIR}" AICR_HARNESS_BINARY="$<TARGET_FILE:aicr-harness>")

add_executable(aicr-test-controller controller/main.cpp)
target_link_libraries(aicr-test-controller PRIVATE aicr_cluster)
target_compile_options(aicr-test-controller PRIVATE -O0)

# A sanitized program is slow to start, so each runs a share of the tests. These leave out the tests that need a
# cluster, a browser or a cap on memory, or that would take minutes. TSan runs only those that use threads.
function(aicr_sanitized_tests suite)
  set(wanted "*")
  if(AICR_SANITIZE STREQUAL "thread")
    set(wanted "*Parallel*:*Memo*:*Process*:*Daemon*:*Finder*:*Matrix*:*Golden*:*Charts*")
  endif()
  set(unwanted "*OnCluster*:*InBrowser*:*Capped*:*Own*:*BumpGuide*:*MergeInGit*:*AnyNumberOfThreads*")
  foreach(share RANGE 11)
    add_test(NAME ${suite}.${share} COMMAND aicr-${suite}-tests --gtest_brief=1 --gtest_filter=${wanted}-${unwanted})
    set_tests_properties(${suite}.${share} PROPERTIES
      TIMEOUT 1200 LABELS ${suite} ENVIRONMENT "GTEST_TOTAL_SHARDS=12;GTEST_SHARD_INDEX=${share}")
  endforeach()
endfunction()

function(aicr_test_suite suite)
  add_executable(aicr-${suite}-tests main.cpp ${ARGN})
  target_link_libraries(aicr-${suite}-tests PRIVATE test_support)
  # Optimising the tests would double the build and gain nothing.
  target_compile_options(aicr-${suite}-tests PRIVATE -O0)
  add_dependencies(aicr-${suite}-tests aicr-harness aicr-test-controller)
  if(AICR_SANITIZE)
    aicr_sanitized_tests(${suite})
  else()
    gtest_discover_tests(aicr-${suite}-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
      PROPERTIES TIMEOUT 600 LABELS ${suite})
  endif()
endfunction()

file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/targets.cpp fuzz/*_target.cpp)
file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/*_test.cpp)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
list(REMOVE_ITEM unit_sources ${e2e_sources})
aicr_test_suite(unit ${unit_sources} ${fuzz_targets})
aicr_test_suite(e2e ${e2e_sources})

add_executable(aicr-replay replay/main.cpp)
target_link_libraries(aicr-replay PRIVATE test_support)
add_dependencies(aicr-replay aicr-harness)

# `make gpu-replay` tries every scenario on every machine. Any further arguments are variables for the stand-ins.
function(aicr_replay_test scenario board gpus)
  add_test(NAME OnClusterReplay.${scenario} COMMAND aicr-replay ${scenario} ${board} ${gpus}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(OnClusterReplay.${scenario} PROPERTIES TIMEOUT 600 LABELS e2e ENVIRONMENT "AICR_BIN=;${ARGN}")
endfunction()
if(NOT AICR_SANITIZE)
  aicr_replay_test(h100-inference h100-sxm 8)
  aicr_replay_test(driver-bump h100-pcie 2 REPLAY_DRIVER=595.71.05 REPLAY_CUDA=13.2)
endif()

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(aicr-bench ${bench_sources})
target_link_libraries(aicr-bench PRIVATE test_support benchmark::benchmark $<TARGET_NAME_IF_EXISTS:mimalloc>)
add_dependencies(aicr-bench aicr-harness)

add_executable(aicr-differential differential/main.cpp differential/generator.cpp)
target_link_libraries(aicr-differential PRIVATE aicr_engine)

add_executable(aicr-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp ${fuzz_targets})
target_link_libraries(aicr-fuzz PRIVATE test_support)
target_link_options(aicr-fuzz PRIVATE -fsanitize=fuzzer)
