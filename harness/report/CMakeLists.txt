aicr_module(USES aicr_nccl aicr_diff aicr_pins)
