aicr_module(USES aicr_resolve)
