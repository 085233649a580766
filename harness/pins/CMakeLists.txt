aicr_module(USES aicr_diff aicr_policy aicr_releases aicr_upgrades)
