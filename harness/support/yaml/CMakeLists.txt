aicr_module(USES aicr_base Boost::headers PkgConfig::libyaml yaml-cpp nlohmann_json::nlohmann_json)
