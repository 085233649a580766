aicr_module(USES aicr_constraint)
