aicr_module(USES aicr_diff aicr_gpu aicr_nccl aicr_pins)
