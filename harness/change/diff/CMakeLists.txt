aicr_module(USES aicr_expression aicr_scenario)
