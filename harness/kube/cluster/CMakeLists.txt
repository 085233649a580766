aicr_module(USES aicr_object aicr_process httplib::httplib OpenSSL::SSL)
