aicr_module(USES aicr_cluster aicr_charts aicr_scenario)
