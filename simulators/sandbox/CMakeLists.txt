aicr_module(USES aicr_archive aicr_cache aicr_cluster aicr_images aicr_object aicr_tools httplib::httplib
                 PkgConfig::re2)
