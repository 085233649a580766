get_property(modules GLOBAL PROPERTY AICR_MODULES)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(aicr-harness ${sources})
target_link_libraries(aicr-harness PRIVATE ${modules} CLI11::CLI11 spdlog::spdlog $<TARGET_NAME_IF_EXISTS:mimalloc>)
set_source_files_properties(parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS AICR_HARNESS_VERSION="${PROJECT_VERSION}")

# The workflow that `init` writes is pinned to this commit. `git archive` writes it into ci/commit.txt.
file(STRINGS ${PROJECT_SOURCE_DIR}/ci/commit.txt commit REGEX "^[0-9a-f]+$")
if(NOT commit AND EXISTS ${PROJECT_SOURCE_DIR}/.git)
  execute_process(COMMAND git rev-parse HEAD --path-format=absolute --git-path logs/HEAD
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE answer RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed AND answer MATCHES "^([0-9a-f]+)\n([^\n]+)\n")
    set(commit ${CMAKE_MATCH_1})
    if(EXISTS ${CMAKE_MATCH_2})
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_MATCH_2})
    endif()
  endif()
endif()
set_source_files_properties(init_command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS AICR_HARNESS_COMMIT="${commit}")
