aicr_module(USES aicr_helm aicr_http aicr_images aicr_version)
