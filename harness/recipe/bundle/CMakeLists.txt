aicr_module(USES aicr_resolve aicr_expression aicr_gotemplate aicr_records PkgConfig::re2)
