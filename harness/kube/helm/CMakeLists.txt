aicr_module(USES aicr_archive aicr_bundle aicr_cache aicr_http aicr_object aicr_tools)
