aicr_module(USES aicr_resolve aicr_gotemplate)
