aicr_module(USES aicr_catalog aicr_process)
