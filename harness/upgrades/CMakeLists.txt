aicr_module(USES aicr_catalog)
