aicr_module(USES aicr_baseline aicr_reach aicr_version)
