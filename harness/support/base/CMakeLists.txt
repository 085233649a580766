find_path(UTFCPP_INCLUDE_DIR utf8.h REQUIRED)
aicr_module(USES fmt::fmt OpenSSL::Crypto TBB::tbb)
target_include_directories(aicr_base SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})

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

# The table of codes as a header, which is touched only if a code is added or removed.
file(GLOB code_tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/harness/verdict/codes/data/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${code_tables})
set(codes "")
foreach(path IN LISTS code_tables)
  file(STRINGS ${path} keys REGEX "^[a-z0-9-]+:$")
  list(APPEND codes ${keys})
endforeach()
list(TRANSFORM codes REPLACE ":" "")
list(SORT codes)
list(JOIN codes "\",\n    \"" items)
file(CONFIGURE OUTPUT include/known_codes.h CONTENT "#pragma once
#include <string_view>
namespace aicr {
inline constexpr std::string_view known_codes[] = {
    \"${items}\"};
}
")
target_include_directories(aicr_base SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
