aicr_module(USES aicr_codes aicr_reach)
