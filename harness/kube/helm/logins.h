// What `helm repo add` and `helm registry login` have left in the user's files. They are only read.
#pragma once

#include <string>

#include "harness/support/yaml/value.h"

namespace aicr::helm {

// The entry of repositories.yaml for that address, with its password and certificates; absent if there is none.
// Throws Error if the file is damaged.
Value added_repository(const std::string& source);

// "user:password" in base64, from Helm's registry file or else Docker's. Empty if there is none, or if a credential
// helper keeps it, which only helm itself asks.
std::string registry_login(const std::string& host);

}  // namespace aicr::helm
