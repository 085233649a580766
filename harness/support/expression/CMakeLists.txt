aicr_module(USES aicr_version aicr_yaml)
