get_property(modules GLOBAL PROPERTY AICR_MODULES)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(aicr-harness ${sources})
target_link_libraries(aicr-harness PRIVATE ${modules} CLI11::CLI11 spdlog::spdlog $<TARGET_NAME_IF_EXISTS:mimalloc>)
set_source_files_properties(parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS AICR_HARNESS_VERSION="${PROJECT_VERSION}")
