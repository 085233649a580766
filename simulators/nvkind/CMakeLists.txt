aicr_module(USES aicr_gpu aicr_process aicr_scenario)
