aicr_module(USES aicr_diff aicr_process)
