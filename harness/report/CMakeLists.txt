aicr_module(USES aicr_conclude aicr_engine aicr_golden aicr_gpu_host aicr_nccl aicr_pins pugixml::pugixml)
