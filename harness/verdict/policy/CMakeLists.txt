aicr_module(USES aicr_codes aicr_tree aicr_constraint aicr_resolve)
