aicr_module(USES aicr_cache aicr_tree aicr_yaml)
