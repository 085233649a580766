aicr_module(USES aicr_base yaml-cpp nlohmann_json::nlohmann_json)
