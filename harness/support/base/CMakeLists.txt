aicr_module(USES fmt::fmt OpenSSL::Crypto TBB::tbb)

file(GLOB_RECURSE builtin_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/ci/*.yaml
  ${PROJECT_SOURCE_DIR}/harness/*.yaml
  ${PROJECT_SOURCE_DIR}/harness/*.tmpl
  ${PROJECT_SOURCE_DIR}/scenarios/*.yaml
  ${PROJECT_SOURCE_DIR}/simulators/*.sh
  ${PROJECT_SOURCE_DIR}/simulators/*.yaml)
list(TRANSFORM builtin_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE builtin_paths)
add_custom_command(OUTPUT builtin_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${builtin_files}" -DOUTPUT=builtin_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${builtin_paths} embed.cmake
  COMMENT "Embedding the data files"
  VERBATIM)
target_sources(aicr_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin_files.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/builtin_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
