aicr_module(USES aicr_nccl pugixml::pugixml)
