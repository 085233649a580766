// The secrets of one simulated cluster, made afresh for each.
#pragma once

#include "harness/support/base/text.h"

namespace aicr::kwok {

// In PEM.
struct KeyPair {
  std::string certificate;
  std::string private_key;
};

// One P-256 key, which serves for TLS and for signing service account tokens. It is for 127.0.0.1 and these hosts.
KeyPair self_signed_for(const Strings& hosts);
std::string random_token();

}  // namespace aicr::kwok
