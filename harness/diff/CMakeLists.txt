aicr_module(USES aicr_scenario)
target_include_directories(aicr_diff SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
