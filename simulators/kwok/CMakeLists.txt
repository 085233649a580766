aicr_module(USES aicr_charts aicr_cluster aicr_conclude aicr_evidence aicr_health aicr_helm aicr_install aicr_object aicr_operators aicr_order aicr_reach aicr_sandbox
                 aicr_scenario PkgConfig::re2)
